"""Trains a policy with MaskablePPO, and with imitation of a teacher."""
