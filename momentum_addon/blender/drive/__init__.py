"""Driving in the viewport. It draws with `gpu` and creates no data, so the file is untouched."""
