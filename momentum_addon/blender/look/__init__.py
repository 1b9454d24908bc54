"""The neon look: palettes, shaders, materials and models."""
