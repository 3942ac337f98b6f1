"""`make bench`: our games and the fastest peers, measured in turn in one run."""
