"""The agents of Empire, Admiral, Fleet."""
