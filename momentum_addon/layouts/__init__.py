"""Curves to start from: circuit files and a ready circuit. Uses numpy and never bpy."""
