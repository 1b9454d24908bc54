"""Occasions other than an edit on which roads must follow their curves."""
