import bpy

car = bpy.context.scene.momentum.car

car.mass = 800.0
car.ride_height = 1.0
car.spring_frequency = 3.0
car.spring_damping = 0.7
car.mass_drop = 0.5
car.adhesion = 4.0
car.thrust = 20.0
car.top_speed = 90.0
car.brake = 28.0
car.reverse_speed = 15.0
car.grip = 7.0
car.turn_rate = 2.6
car.air_brake = 0.4
car.hook_range = 120.0
car.reel_speed = 3.0
car.rope_frequency = 1.5
car.rope_damping = 0.7
car.handling = "ARCADE"
car.coast = 6.0
car.lean_torque = 5.0
car.jump_speed = 6.0
car.slide = 0.35
