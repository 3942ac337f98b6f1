"""Errors, input checks, text, files and settings. Nothing here knows a game."""
