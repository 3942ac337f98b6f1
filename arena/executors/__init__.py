"""Where a match's chunks are played: in this process, on this machine's cores, or on Ray."""
