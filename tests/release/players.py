"""Users' agents. The stored pickles name these, as `release.players.NAME`."""

import numpy as np


def middle(observation, action_mask):
    """A legal move that varies with the position."""
    legal = np.flatnonzero(action_mask)
    return int(legal[np.count_nonzero(observation) % len(legal)])


class Counter:
    """An agent with memory: its moves depend on its decisions so far and on the results told."""

    def __init__(self):
        self.moves, self.results = {}, {}

    def act(self, decisions):
        actions = []
        keys = zip(decisions.game_id.tolist(), decisions.seat.tolist(), strict=True)
        for key, mask in zip(keys, decisions.action_mask, strict=True):
            self.moves[key] = self.moves.get(key, 0) + 1
            legal = np.flatnonzero(mask)
            actions.append(legal[self.moves[key] % len(legal)] if len(legal) else 0)
        return np.array(actions)

    def end(self, game_id, seat, reward):
        self.results.setdefault((int(game_id), int(seat)), []).append(float(reward))
