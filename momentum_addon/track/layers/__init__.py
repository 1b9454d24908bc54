"""Everything that is generated along a track."""
