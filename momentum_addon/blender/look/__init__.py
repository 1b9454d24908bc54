"""The neon look: palettes, shaders, the stage and the car."""
