"""Everything but the operators and panels. See docs/architecture.md for the layers."""
