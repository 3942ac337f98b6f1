"""What every kind of training shares: the loop of segments, the checkpoint and the folder."""
