"""The panels for what stands around a track."""
