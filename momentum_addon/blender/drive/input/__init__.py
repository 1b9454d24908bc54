"""What players hold: the keyboard, the mouse and gamepads."""
