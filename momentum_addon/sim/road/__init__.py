"""The course, and the surface that vehicles ride."""
