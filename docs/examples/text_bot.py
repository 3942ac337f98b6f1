"""A Merchant Prince bot that plays from text alone, and keeps notes on each game.

`reply` takes and gives words, so a language model can stand in for it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from astrozoo import arena, envs

GAME = "merchant_prince"
WANTED = ("jump", "cargo space", "deckhand", "broker")


@dataclass
class Notes:
    lines_read: int = 0
    raids_seen: int = 0
    purchases: tuple[str, ...] = ()


def reply(position: str, news: list[str], moves: list[str], notes: Notes) -> str:
    """Outfit a small trader, and go home with each load. Buy armor once someone raids."""
    notes.raids_seen += sum(" raids " in line for line in news)
    wanted = (*WANTED, "armor") if notes.raids_seen else WANTED
    missing = [card for card in wanted if card not in notes.purchases]
    if missing and (move := first(moves, "swap")):
        return move
    for card in missing:
        if move := first(moves, f"buy {card}"):
            notes.purchases += (card,)
            return move
    spare = [move for move in moves if not any(card in move for card in missing)]
    has_cargo = not re.search(r"\(you\).*no cargo", position)
    order = first(moves, "go home" if has_cargo else "trade") or first(moves, "stay")
    return first(spare, "discard") or order or moves[0]


def first(moves: list[str], word: str) -> str | None:
    return next((move for move in moves if move.startswith(word)), None)


class TextBot:
    """One object plays many games at once, and maybe several seats, so notes are kept by both."""

    def __init__(self) -> None:
        self.notes: defaultdict[tuple[int, int], Notes] = defaultdict(Notes)

    def act(self, decisions: envs.Decisions) -> list[int]:
        return [self.choose(decisions, index) for index in range(len(decisions))]

    def choose(self, decisions: envs.Decisions, index: int) -> int:
        notes = self.notes[int(decisions.game_id[index]), int(decisions.seat[index])]
        news = decisions.log(index)[notes.lines_read :]
        notes.lines_read += len(news)
        actions = {words: action for action, words in decisions.legal_moves(index).items()}
        return actions[reply(decisions.describe(index), news, list(actions), notes)]

    def end(self, game_id: int, seat: int, reward: float) -> None:
        self.notes.pop((game_id, seat), None)


if __name__ == "__main__":
    print(arena.match(GAME, {"text": TextBot(), "homebody": "scripted:homebody"}, games=40))
