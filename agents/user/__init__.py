"""Loads and calls a user's bot."""
