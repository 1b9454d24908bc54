"""Vectors, rigid bodies, tuning and inputs."""
