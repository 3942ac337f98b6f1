"""Plays a run's games, and keeps their results."""
