"""All that agents and suites know of each built-in game."""
