"""Everything but the operators and panels."""
