"""The public interface as data: names, signatures, spaces and flags."""

import contextlib
import dataclasses
import enum
import functools
import importlib
import inspect

import gymnasium
import pettingzoo
import pydantic
import typer
from release import matches, scenes
from release.pins import DICE, FOLDER, GAMES, PRINCE, STARFARERS, TRUCKER, as_json, digest

from astrozoo import agents, arena, envs, training
from astrozoo.agents.scripted import script_of
from astrozoo.cli.commands import app

PACKAGES = (
    *("envs", "envs.core", "envs.drawing", "agents", "agents.search", "arena", "training"),
    *(f"envs.{game}" for game in GAMES),
    *(f"agents.scripted.{game}" for game in (PRINCE, TRUCKER, STARFARERS)),
)
# What the manual, the notebooks and stored files name outside any export list.
OTHER_PATHS = (
    "agents.scripted:script_of",
    "agents.scripted:scripted_agent",
    "cli:main",
    "envs:__version__",
    "envs.galaxy_trucker.boards:CELL",
    *(f"envs.{game}:{name}" for game in GAMES for name in ("NAME", "TITLE", "VERSION")),
    *(f"envs.{game}:SIMULTANEOUS" for game in GAMES),
    "training.muon:Muon",
    "training.policy:GamePolicy",
)
# Only astrozoo makes these, from its inner types, so their constructors are no promise.
MADE_FOR_USERS = {"Batch", "Decisions", "GameVecEnv", "Replay", "Report", "SearchAgent", "Words"}
# Members without an underscore that no page shows, and that take or hold inner types.
INNER_MEMBERS = {
    "FunctionAgent.act_in",
    "FunctionAgent.function",
    "GameSpec.of",
    "GameVecEnv.tables",
    "Part.of",
}

_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def resolve(path):
    module, _, name = path.partition(":")
    return getattr(importlib.import_module(f"astrozoo.{module}"), name)


def exports():
    return {
        name: dict.fromkeys(importlib.import_module(f"astrozoo.{name}").__all__, True)
        for name in PACKAGES
    }


def public_paths():
    listed = [f"{package}:{name}" for package, names in exports().items() for name in names]
    return [*listed, *OTHER_PATHS]


def signature(function):
    """Each parameter as "name KIND default", where a required one has no default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [f"{p.name} {p.kind.name} {_default(p.default)}".strip() for p in parameters]


def _default(value):
    if value is inspect.Parameter.empty:
        return ""
    return repr(value) if isinstance(value, str | int | float | tuple | None) else "<object>"


def broken_calls(then, now):
    """Why a call that fitted the signature `then` might not fit `now`, or mean something else."""
    old, new = ([[*each.split(" ", 2), ""][:3] for each in side] for side in (then, now))
    places = {name: place for place, (name, _, _) in enumerate(new)}
    added = [each for each in new if each[0] not in {name for name, _, _ in old}]
    faults = [f"{n} is new and required" for n, kind, d in added if not d and "VAR" not in kind]
    for place, (name, kind, default) in enumerate(old):
        if kind == "VAR_KEYWORD":
            if not added and name not in places:
                faults.append(f"**{name} is gone")
        elif kind == "VAR_POSITIONAL":
            if [each[1] for each in new[place : place + 1]] != [kind]:
                faults.append(f"*{name} is gone or has moved")
        elif name not in places:
            faults.append(f"{name} is gone")
        else:
            _, new_kind, new_default = new[places[name]]
            if new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
                faults.append(f"{name} has become {new_kind}")
            if kind in _POSITIONAL and places[name] != place:
                faults.append(f"{name} has moved")
            if default and new_default != default:
                faults.append(f"{name}'s default was {default} and is {new_default or 'gone'}")
    return faults


def members(thing):
    """The public names that astrozoo gives a class, or an object and its class."""
    kind = thing if inspect.isclass(thing) else type(thing)
    ours = [each for each in kind.__mro__ if each.__module__.startswith("astrozoo")]
    names = {name for each in ours for name in vars(each)}
    if not inspect.isclass(thing):
        names |= set(getattr(thing, "__dict__", ()))
    if issubclass(kind, pydantic.BaseModel):
        names = {name for name in names if not name.startswith("model_")}
    special = {"__len__", "__iter__", "__getitem__", "__contains__", "_repr_svg_", "_repr_html_"}
    public = {name for name in names if not name.startswith("_") or name in special}
    return sorted(name for name in public if f"{kind.__name__}.{name}" not in INNER_MEMBERS)


def describe(thing, names=None):
    """A function's signature, or the members of a class or an object: `names`, or all of them."""
    if inspect.isclass(thing) and issubclass(thing, enum.Enum):
        return {"values": {each.name: each.value for each in thing}}
    if callable(thing) and not inspect.isclass(thing):
        return {"call": signature(thing)}
    found = {"members": {}}
    for name in members(thing) if names is None else names:
        with contextlib.suppress(AttributeError):
            member = inspect.getattr_static(thing, name)
            is_method = inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)
            found["members"][name] = signature(getattr(thing, name)) if is_method else None
    if inspect.isclass(thing):
        if issubclass(thing, pydantic.BaseModel):
            fields = thing.model_fields.items()
            found["fields"] = {name: _default(field.default) for name, field in fields}
        elif issubclass(thing, Exception):
            known = envs.AstrozooError, ValueError, RuntimeError, ImportError, AssertionError
            found["bases"] = {base.__name__: True for base in known if issubclass(thing, base)}
        elif thing.__name__ not in MADE_FOR_USERS:
            found["call"] = signature(thing)
        if dataclasses.is_dataclass(thing):
            found["fields"] = {field.name: True for field in dataclasses.fields(thing)}
    return found


def is_described(path, thing):
    """Of a game's records, actions and weights, `game` pins what counts."""
    of_a_game = any(game in path for game in GAMES)
    return callable(thing) and not (of_a_game and inspect.isclass(thing))


@functools.cache
def objects():
    """One of each kind of object that users are handed."""
    report = matches.stored_match(2)
    return {
        "aec": scenes.aec(DICE),
        "parallel": scenes.parallel(),
        "batch": scenes.batch(DICE),
        "decisions": scenes.batch(DICE).decisions(),
        "single": scenes.single(DICE),
        "vector": scenes.vector(DICE),
        "sb3": scenes.sb3(DICE),
        "part": envs.spec(DICE).layout["faces"],
        "agent": agents.make(scenes.players.middle, DICE),
        "report": report,
        "replay": arena.load_replay(min((FOLDER / "replays").iterdir())),
    }


def game(name):
    """A game's ids, spaces, layout, actions, options, styles and recipe."""
    spec, env_id, rules = envs.spec(name), f"astrozoo/{name}-v0", resolve(f"envs:{name}")
    single, vector = gymnasium.make(env_id), gymnasium.make_vec(env_id, 2)
    aec, bot = pettingzoo.make("aec", env_id), script_of(name)
    aec.reset(seed=0)
    spaces = {
        "single": (single.observation_space, single.action_space),
        "vector": (vector.single_observation_space, vector.single_action_space),
        "aec": (aec.observation_space("player_0"), aec.action_space("player_0")),
    }
    if spec.simultaneous:
        env = pettingzoo.make("parallel", env_id)
        spaces["parallel"] = env.observation_space("player_0"), env.action_space("player_0")
    return as_json(
        {
            "spaces": {kind: list(map(_space, pair)) for kind, pair in spaces.items()},
            "state()": [aec.state().size, _space(aec.state_space)],
            "state fields": _fields(aec.game_state.dtype),
            "layout": _layout(spec.layout),
            "action names": digest(spec.action_names),
            "action blocks": {key: str(ids) for key, ids in spec.action_blocks.items()},
            "Actions": {key: hasattr(rules.Actions, key) for key in spec.action_blocks},
            "phases": {phase.name: phase.value for phase in spec.Phase},
            "players": spec.player_counts,
            "options": dict(spec.options),
            "styles": dict.fromkeys(bot.STYLES, True),
            "weights": dict.fromkeys(bot.Weights.fields, True),
            "config keys": dict.fromkeys(training.default_config(name).model_dump(), True),
        }
    )


def _space(space):
    if isinstance(space, gymnasium.spaces.Dict):
        return {key: _space(each) for key, each in space.items()}
    if isinstance(space, gymnasium.spaces.Discrete):
        return f"Discrete({space.n})"
    return f"Box({space.low.min()}, {space.high.max()}, {space.shape}, {space.dtype})"


def _fields(dtype):
    kinds = {name: dtype[name] for name in dtype.names}
    return {
        name: _fields(kind.base) if kind.base.names else f"{kind.base} {kind.shape}"
        for name, kind in kinds.items()
    }


def _layout(parts):
    return {
        name: [f"{p.slice.start} {p.shape} {p.low}..{p.high}", _layout(p.parts)]
        for name, p in parts.items()
    }


def commands():
    """Each command's flags by spelling, and its arguments by position."""
    found = {}
    for name, command in typer.main.get_command(app).commands.items():
        found[name], place = {}, 0
        for each in command.params:
            flag = each.param_type_name == "option"
            spellings = [*each.opts, *each.secondary_opts] if flag else [f"argument {place}"]
            place += not flag
            for spelling in spellings:
                found[name][spelling] = {
                    "default": None if each.default is None else str(each.default),
                    "repeats": each.multiple or each.nargs == -1,
                    "takes a value": not (flag and each.is_flag),
                } | ({} if each.required else {"required": False})
    return found


def keys_of(value, path=""):
    """Every path of keys in a JSON value."""
    found = {path: True} if path else {}
    if isinstance(value, dict):
        for key, each in value.items():
            found |= keys_of(each, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list):
        for each in value:
            found |= keys_of(each, path)
    return found
