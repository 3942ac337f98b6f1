"""Recorded games: reading, checking and stepping through them."""
