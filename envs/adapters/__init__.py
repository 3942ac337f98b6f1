"""PettingZoo's and Gymnasium's interfaces, written once for all games."""
