"""The frame that Blender itself shows on a curve, for the orientation As the Curve."""
