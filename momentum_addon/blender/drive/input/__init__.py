"""A drive's input: the keyboard, the mouse and gamepads."""
