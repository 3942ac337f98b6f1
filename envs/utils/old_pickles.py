"""The one map of old names, through which the pickles of earlier releases load.

An import hook answers for modules that are gone. Their inner classes load as `Old` placeholders,
and `upgrade` turns an object that holds some into what `pickling` would have saved of it.

The paths here lead into every package, since a stored file may be opened by a process that has
imported nothing else. They are followed only while such a file loads.
"""

import importlib.machinery
import pkgutil
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

Fields = dict[str, Any]

# Each module that is gone, and where its lasting classes are now. Other names load as `Old`.
_GONE: dict[str, dict[str, str]] = {
    "agents.neural.blueprint": {},
    "agents.neural.wiring": {},
    "agents.optimal": {"OptimalAgent": "agents.games.empire_admiral_fleet.optimal"},
    "agents.search.table": {
        "_round": "agents.games.galaxy_trucker.expert:period",
        "_trucking_effort": "agents.games.galaxy_trucker:_effort",
        "_joint_turn": "agents.games.merchant_prince.expert:clock",
        "_player_turn": "agents.games.starfarers.expert:clock",
        "_starfaring_effort": "agents.games.starfarers:_effort",
    },
    "agents.users": dict.fromkeys(["FunctionAgent", "ObjectAgent"], "agents.user.wrappers"),
    **{
        f"agents.scripted.{game}": dict.fromkeys(
            ["NEVER_NEGATIVE"] * (game == "starfarers") + ["STYLES", "Weights", "choose"],
            f"agents.games.{game}.bot",
        )
        for game in ("empire_admiral_fleet", "galaxy_trucker", "merchant_prince", "starfarers")
    },
    "arena.intervals": {"Estimate": "arena"},
    "arena.moves": {"RunMoves": "arena.report.moves"},
    "arena.ratings": {"Duels": "arena.report.ratings"},
    "arena.seats": {"Seats": "arena.report.stats:SeatResults"},
    "arena.standings": {"Standing": "arena"},
    "envs.adapters.gym": dict.fromkeys(["SingleSeatEnv", "VectorGame"], "agents.single_seat.gym"),
    "envs.adapters.named_view": {"NamedView": "envs.adapters.base"},
    "envs.adapters.seating": {},
    "envs.adapters.single_agent": {"SingleSeatEnv": "agents.single_seat.gym"},
    "envs.adapters.vector": {"VectorGame": "agents.single_seat.gym"},
    "envs.core.batch": {"Batch": "envs"},
    "envs.core.bots": {},
    "envs.core.engine": {},
    "envs.core.errors": dict.fromkeys(
        [
            "AstrozooError",
            "IllegalActionError",
            "InvariantError",
            "MissingExtraError",
            "ResetNeededError",
        ],
        "envs",
    ),
    "envs.core.history": {},
    "envs.core.rows": {},
    "envs.core.step": {"Step": "envs"},
    "envs.core.terms": {},
}
# Release 0.2.0 pickled these keys in place of classes. When a class moves, change its path.
_KINDS = {
    "aec": "astrozoo.envs.adapters.aec:AECGame",
    "parallel": "astrozoo.envs.adapters.parallel:ParallelGame",
    "batch": "astrozoo.envs.engine.batch:Batch",
    "gymnasium": "astrozoo.agents.single_seat.gym:SingleSeatEnv",
    "vector": "astrozoo.agents.single_seat.gym:VectorGame",
    "sb3": "astrozoo.training.vec_env:GameVecEnv",
    "sb3 self-play": "astrozoo.training.vec_env:SelfPlayVecEnv",
    "compiled agent": "astrozoo.agents.scripted:CompiledAgent",
    "search agent": "astrozoo.agents.search.agent:SearchAgent",
    "expert agent": "astrozoo.agents.expert.agent:ExpertAgent",
    "neural agent": "astrozoo.agents.neural.agent:NeuralAgent",
    "optimal agent": "astrozoo.agents.games.empire_admiral_fleet.optimal:OptimalAgent",
    "function agent": "astrozoo.agents.user.wrappers:FunctionAgent",
    "object agent": "astrozoo.agents.user.wrappers:ObjectAgent",
}
_KIND_AT = {path: kind for kind, path in _KINDS.items()}
_ONE_GAME = ("_engine", "_game", "options")
# The attributes of each kind of env that its constructor works out again.
_DERIVED = {
    "aec": (*_ONE_GAME, "_names", "_seats", "_record", "_no_rewards", "_over", "_paid"),
    "parallel": (*_ONE_GAME, "_names", "_seats", "_wait", "_masks"),
    "gymnasium": _ONE_GAME,
    "vector": (),
    "batch": ("options",),
}


class Old:
    """An inner object of the release: its constructor's `arguments`, and its attributes."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class _GoneModules:
    """The last finder on `sys.meta_path`, and so never in the way of a real module."""

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        package, _dot, rest = name.partition(".")
        found = package == "astrozoo" and rest in _GONE
        return importlib.machinery.ModuleSpec(name, self) if found else None  # type: ignore[arg-type]

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        moved = _GONE[module.__name__.removeprefix("astrozoo.")]

        def find(name: str) -> Any:
            if name in moved:
                path, _, renamed = moved[name].partition(":")
                return pkgutil.resolve_name(f"astrozoo.{path}:{renamed or name}")
            if name[0].isupper() or name == "engine_of":
                return Old
            raise AttributeError(name)

        vars(module).update(__getattr__=find, __all__=list(moved))


sys.meta_path.append(_GoneModules())


def class_of(kind: str) -> type:
    """Import the class that release 0.2.0 pickled under a key."""
    found: type = pkgutil.resolve_name(_KINDS[kind])
    return found


def upgrade(cls: type, state: Fields) -> tuple[Fields, Fields] | None:
    """Split an object of release 0.1.0 into its saved form and its other attributes; else None."""
    paths = (f"{each.__module__}:{each.__qualname__}" for each in cls.__mro__)
    kind, rest = next(filter(None, map(_KIND_AT.get, paths)), ""), dict(state)

    def take(*names: str) -> list[Any]:
        return [rest.pop(name, None) for name in names]

    if isinstance(state.get("_rows"), Old):
        rows, seating, earlier, selected = take("_rows", "_seating", "_earlier", "_selected")
        take(*_DERIVED[kind])
        saved = _single_seat(seating) if seating else {"pool": _pool(rows)}
        trajectories = [vars(story) for story in earlier or ()]
        return saved | {"earlier": trajectories, "agent_selection": selected}, rest
    match kind, state:
        case "sb3", {"tables": [[Old(), _], *_]}:
            tables, lengths, seed, actions = take("tables", "_lengths", "_next_seed", "_actions")
            games = [_single_seat(seating) for seating, _ in tables]
            return {"games": games, "lengths": lengths, "seed": seed, "actions": actions}, rest
        case "compiled agent", {"bot": Old()}:
            saved = {"bot": _bot(*take("bot"))}
        case "search agent", {"rollout_bot": Old()}:
            bot, settings, _ = take("rollout_bot", "settings", "_advisers")
            own = {name: value for name, value in vars(settings).items() if not _is_ours(value)}
            saved = {"bot": _bot(bot), "settings": own}
        case "neural agent", {"logits": logits} if wiring := _wiring_of(logits):
            network = vars(wiring.blueprint)["__dict__"]
            groups = [vars(group)["__dict__"] for group in network["groups"]]
            _, temperature, seed = take("logits", "temperature", "_seed")
            saved = {"network": network | {"groups": groups}, "arrays": logits.__self__.arrays}
            saved |= {"temperature": temperature, "seed": seed % 2**64}
        case "function agent", {"function": _}:
            saved = {"function": rest.pop("function")}
        case "object agent", {"player": _}:
            saved = {"player": rest.pop("player")}
        case "optimal agent", _:
            saved = {}
        case _:
            return None
    return saved | {"name": rest.pop("name"), "game": rest.pop("game")}, rest


def _pool(rows: Old) -> Fields:
    terms = rows.terms
    game, checked = terms.engine.arguments
    settings = {
        "game": game,
        "reward": "score" if terms.by_score else "win",
        "on_illegal": "forfeit" if terms.forfeits else "raise",
        "max_steps": terms.max_steps,
        "checked": checked,
    }
    same = ("started", "warned", "states", "masks", "scores", "rewards", "history")
    return {name: getattr(rows, name) for name in same} | {
        "version": 0,
        "settings": settings | vars(terms.options),
        "keep_log": rows.history.size > 0,
        "infos": rows.ledgers,
        "positions": rows.positions,
        "loaded": rows._origins,
        "loaded_in": rows._origin_starts,
    }


def _single_seat(seating: Old) -> Fields:
    return {
        "pool": _pool(seating.rows),
        "seat": seating._fixed_seat,
        "phases": seating._phases,
        "autopilot": seating._autopilot,
        "skip_forced": seating._skip_forced,
        "opponents": seating._opponents,
        "bounds": seating._bounds,
        "seats": seating.seats,
        "returns": seating.returns,
        "lineups": seating._lineup,
    }


def _bot(bot: Old) -> Fields:
    choose = None if _is_ours(bot.choose) else bot.choose
    return {"name": bot.name, "choose": choose, "weights": bot.weights, "seed": bot.seed % 2**64}


def _wiring_of(logits: Any) -> Old | None:
    wiring = getattr(getattr(logits, "__self__", None), "wiring", None)
    return wiring if isinstance(wiring, Old) else None


def _is_ours(value: Any) -> bool:
    return callable(value) and getattr(value, "__module__", "").startswith("astrozoo.agents.")
