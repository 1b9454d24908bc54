"""The race, its laps and the car."""
