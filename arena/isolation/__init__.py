"""Runs a user's bot under a time limit, or in a process of its own."""
