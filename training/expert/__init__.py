"""Trains `expert`'s value network by TD learning."""
