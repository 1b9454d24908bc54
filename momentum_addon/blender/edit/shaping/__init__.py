"""Reshapes a curve as a whole or in part, and keeps what is on it in place."""
