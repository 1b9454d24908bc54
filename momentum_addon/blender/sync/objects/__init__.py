"""The objects that tracks generate: keeping them equal to the layers, and the user's work safe."""
