"""Compiled bots: one for each game, and the uniformly random one that serves them all.

A game's bot is in its `Kit`. `habits` adds the benchmark's rivals, which are named like styles.
"""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ...envs.core import Mask, Record, Stream, pick_legal, rule, weight
from ...envs.core.records import States, as_array
from ...envs.engine import Bot, Decisions, find_game
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import as_path
from ...envs.utils.pickling import Picklable, Saved
from ...envs.utils.text import find, listing, printable
from ...envs.utils.validation import Ints, seed_bits
from ..base import Agent
from ..kit import default_bot, kit_of
from ..sources import source_of
from .style_file import read_style


class CompiledAgent(Picklable, Agent):
    """An agent whose `bot` environments can also run inside their own compiled loops."""

    _restored = ("name", "game", "bot")

    def __init__(self, name: str, game: str, bot: Bot) -> None:
        super().__init__(name, game)
        self.bot = bot

    def _save(self) -> Saved:
        return {"name": self.name, "game": self.game, "bot": save_bot(self.bot)}

    def _restore(self, saved: Saved) -> None:
        game = saved["game"]
        CompiledAgent.__init__(self, saved["name"], game, restore_bot(saved["bot"], game))

    @property
    def seed(self) -> int:
        """The seed of its random choices."""
        return self.bot.seed

    def _contents(self) -> Iterator[object]:
        yield from (self.bot.weights, *source_of(self.bot.choose))

    def _act(self, decisions: Decisions) -> Ints:
        return self.bot.act(decisions)


def scripted_agent(
    game: str, seed: int = 0, style: str | None = None, weights: Mapping[str, Any] | None = None
) -> CompiledAgent:
    """A game's scripted bot.

    Args:
        game: The game's name.
        seed: Fixes the bot's luck.
        style: One of `styles(game)` or of `held_out(game)`, or a .json file from `arena.tune`.
        weights: Weights or habits to change, by name.

    Returns:
        The agent. All that have a habit share one compiled bot, and all the others another.
    """
    game, kit = find_game(game).NAME, kit_of(game)
    script, habits, named = kit.bot, kit.habits, {**kit.styles, **kit.held_out}
    if script is None:
        raise AstrozooError(f"{game} has no scripted bot. Give the game's module a BOT member.")
    if style is not None and str(style).lower().endswith(".json"):
        changes: Mapping[str, Any] = read_style(as_path(style, "style"), game)
    else:
        changes = {} if style is None else named[find(style, named, f"{game} style")]
    declared = habits.Habits if habits else script.Weights
    changes = {
        find(name, declared.fields, "weight"): value
        for name, value in {**changes, **(weights or {})}.items()
    }
    if changes.keys() <= script.Weights.fields.keys():
        bot = Bot("scripted", script.choose, _weights(script.Weights, changes), seed_bits(seed))
    else:
        bot = Bot("rival", habits.choose, _weights(declared, changes), seed_bits(seed))
    for name in kit.never_negative:
        if (bot.weights[name] < 0).any():
            raise AstrozooError(f"The weight {name} must be at least 0, not {changes[name]!r}.")
    return CompiledAgent("scripted" if style is None else f"scripted:{style}", game, bot)


def styles(game: str) -> list[str]:
    """The styles of a `game`'s scripted bot that are open for training, as in `scripted:STYLE`."""
    return list(kit_of(game).styles)


def held_out(game: str) -> list[str]:
    """The styles of a `game` that are kept for the benchmark. Training and tuning refuse them."""
    return list(kit_of(game).held_out)


def held_out_habits(game: str) -> set[str]:
    """The habits of a `game` that held-out styles have, and no open one."""
    if (habits := kit_of(game).habits) is None:
        return set()
    held, open_ = (set().union(*styles.values()) for styles in (habits.HELD_OUT, habits.OPEN))
    return set(held - open_ - script_of(game).Weights.fields.keys())


def refuse_held_out(agent: object) -> None:
    """Refuse, as an agent to learn from or against, one that plays as a held-out style does."""
    if not isinstance(agent, CompiledAgent) or agent.bot.name == "random":
        return
    game, own = agent.game, agent.bot.weights
    names = own.dtype.names or ()
    found = [f"the habit {n}" for n in sorted(held_out_habits(game)) if n in names and own[n].any()]
    for style in held_out(game):
        theirs = scripted_agent(game, style=style).bot.weights
        if own.tobytes().rstrip(b"\0") == theirs.tobytes().rstrip(b"\0"):  # habits that are off
            found = [f"the style {style}"]
    if found:
        raise AstrozooError(
            f"{printable(agent.name)} has {found[0]}, which is held out for the benchmark: "
            f"learning against it would spoil the score. These styles are open: "
            f"{listing(styles(game))}."
        )


def random_agent(game: str, seed: int = 0) -> CompiledAgent:
    """The bot that picks uniformly among the legal actions."""
    bot = Bot("random", _choose_any, _weights(_NoWeights, {}), seed_bits(seed))
    return CompiledAgent("random", find_game(game).NAME, bot)


def script_of(game: str) -> Any:
    """The module of a `game`'s scripted bot, with `choose`, `Weights` and `STYLES`; or None."""
    return kit_of(game).bot


def default_agent(game: str, seed: int = 0) -> CompiledAgent:
    """Make the bot that `default_bot` names."""
    return (random_agent if default_bot(game) == "random" else scripted_agent)(game, seed)


def _weights(declared: type[Record], changes: Mapping[str, Any]) -> States:
    values = as_array(declared())
    for name, field in declared.fields.items():
        values[name] = field.default
    for name, value in changes.items():
        values[name] = _weight(name, value, declared.fields[name].shape)
    return values


def _weight(name: str, value: Any, shape: tuple[int, ...]) -> Any:
    """A weight's value as numbers. NaN is refused, since NumPy would read None as that."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        numbers = np.broadcast_to(np.asarray(value, np.float64), (1, *shape))
        if not np.isnan(numbers).any():
            return numbers
    wanted = f"a number or a list of {shape[0]} numbers" if shape else "a number"
    raise AstrozooError(f"The weight {name} must be {wanted}, not {value!r}.")


def save_bot(bot: Bot) -> Saved:
    """Describe a bot for a pickle. A built-in one's rule is left out: its weights tell which."""
    choose = None if bot.choose.__module__.startswith("astrozoo.agents.") else bot.choose
    return {"name": bot.name, "choose": choose, "weights": bot.weights, "seed": bot.seed % 2**64}


def restore_bot(saved: Saved, game: str) -> Bot:
    """Make a bot from what `save_bot` gave. A weight that is new since then takes its default."""
    weights, seed = saved["weights"], saved["seed"]
    if saved["choose"] is not None:
        return Bot(saved["name"], saved["choose"], weights.copy(), seed_bits(seed))
    if saved["name"] == "random":
        return random_agent(game, seed).bot
    by_name = {name: weights[name][0] for name in weights.dtype.names}
    return scripted_agent(game, seed, weights=by_name).bot


class _NoWeights(Record):
    unused: float = weight("a record needs a field", 0.0)


@rule
def _choose_any(view: Record, mask: Mask, weights: _NoWeights, luck: Stream) -> int:
    return pick_legal(luck, mask)
