"""Each built-in game's `EXPERT`: its features, and its changes to the default `Profile`."""
