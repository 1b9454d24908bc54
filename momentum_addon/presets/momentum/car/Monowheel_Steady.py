import bpy

car = bpy.context.scene.momentum.car

car.mass = 200.0
car.ride_height = 1.0
car.spring_frequency = 3.0
car.spring_damping = 0.7
car.mass_drop = 1.0
car.adhesion = 4.0
car.thrust = 2.0
car.top_speed = 35.0
car.brake = 3.0
car.reverse_speed = 5.0
car.grip = 3.0
car.turn_rate = 2.2
car.air_brake = 0.4
car.hook_range = 120.0
car.reel_speed = 3.0
car.rope_frequency = 1.5
car.rope_damping = 0.7
car.handling = "MONOWHEEL"
car.coast = 2.0
car.lean_torque = 4.0
car.jump_speed = 6.0
car.slide = 0.35
