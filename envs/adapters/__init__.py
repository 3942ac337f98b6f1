"""PettingZoo's and OpenSpiel's interfaces, written once for all games."""
