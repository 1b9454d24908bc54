"""The hard limits of each car setting. A test in Blender holds these to the real properties."""

LIMITS = {
    "mass": (100, 20_000),
    "ride_height": (0.5, 2.5),
    "spring_frequency": (0.5, 8),
    "spring_damping": (0, 2),
    "mass_drop": (0, 1),
    "adhesion": (0, 30),
    "thrust": (1, 200),
    "top_speed": (5, 300),
    "brake": (1, 200),
    "reverse_speed": (1, 60),
    "grip": (0.5, 20),
    "turn_rate": (0.2, 6),
    "air_brake": (0, 1),
    "hook_range": (5, 500),
    "reel_speed": (0, 40),
    "rope_frequency": (0.2, 5),
    "rope_damping": (0, 1.5),
    "coast": (0, 60),
    "lean_torque": (1, 30),
    "jump_speed": (0, 30),
}
