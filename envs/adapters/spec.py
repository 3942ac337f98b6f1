"""What is known of a game before playing it: its spaces, layout, actions and rules."""

import copy
import dataclasses
import functools
import inspect
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..core.entities import GLOBAL
from ..core.game import Game
from ..core.log import EventKinds
from ..core.options import GameOptions
from ..core.task import Task
from ..engine import EnvConfig
from ..utils.errors import AstrozooError
from ..utils.tables import TextTable, html_page
from ..utils.text import find, listing
from .layout import NONE, EntityTable, Part, Target, action_targets, entity_tables, layout_of

_RULES = Path(__file__).parents[2] / "docs" / "rules"
_entity_tables = functools.cache(entity_tables)  # each spec gets a copy of its own


@dataclass(frozen=True)
class EventSpec:
    """A kind of event.

    Attributes:
        text: The pattern of its sentence.
        facts: What each of its facts is, by name.
        private: Whether only its witnesses see it.
    """

    text: str
    facts: dict[str, str]
    private: bool


def _event_specs(kinds: Iterable[EventKinds]) -> dict[str, EventSpec]:
    specs = {
        kind.name.lower(): EventSpec(
            kind.text, {name: fact.doc for name, fact in kind.facts.items()}, kind.private
        )
        for kind in kinds
    }
    facts = {"action": "a number", "name": "a name"}
    return specs | {"move": EventSpec("{seat} chooses: {name}", facts, private=True)}


@dataclass(frozen=True)
class GameSpec:
    """What is known of a game before playing it, as `envs.spec` returns it.

    The spaces are the same for all seats, player counts and options.

    Attributes:
        name, title: The name that `make` takes, and the title for people.
        version: The N of the id `astrozoo/NAME-vN`.
        simultaneous: Whether its seats plan at the same time.
        options: The options with their values. `options.table()` describes them.
        player_counts: The numbers of players that it allows.
        observation_space, layout: The observation, and a `Part` for each of its fields. Both follow
            the setting `observation`.
        observation: That setting: "default" or "full".
        action_space, action_names: The actions, and the name of each.
        action_blocks: The range of each block of actions, by name.
        Phase: The kinds of decision, as an enum.
        rules: The full specification, in Markdown.
        components: The game's constant tables, by name.
        events: An `EventSpec` for each kind of event.
        rulebook: How to play under these options, for a player.
        short_game: Options that make a long game short enough for a language model.
        tasks: Each `Task` by name: the drills, `short` and `full`.
        observation_scale: float32[F]. A `narrow` observation times this is the usual one.
        entities: An `EntityTable` for each kind of entity in the observation, by name. The table
            "global" has one row, with every number that no other table holds.
        action_targets: For each action, the `Target` that it picks, or None.
    """

    name: str
    title: str
    version: int
    simultaneous: bool
    options: GameOptions
    player_counts: tuple[int, ...]
    observation_space: spaces.Box
    action_space: "spaces.Discrete[np.int64]"
    layout: dict[str, Part]
    action_blocks: dict[str, range]
    action_names: tuple[str, ...]
    Phase: type[IntEnum]
    rules: str
    components: dict[str, NDArray[Any]] = dataclasses.field(default_factory=dict, compare=False)
    events: dict[str, EventSpec] = dataclasses.field(default_factory=dict)
    rulebook: str = ""
    short_game: dict[str, Any] = dataclasses.field(default_factory=dict)
    observation_scale: NDArray[np.float32] = dataclasses.field(
        default_factory=lambda: np.empty(0, np.float32), compare=False
    )
    tasks: dict[str, Task] = dataclasses.field(default_factory=dict)
    entities: dict[str, EntityTable] = dataclasses.field(default_factory=dict, compare=False)
    action_targets: tuple[Target | None, ...] = ()
    observation: str = "default"

    @classmethod
    def of(cls, config: EnvConfig) -> "GameSpec":
        """The spec of the game that `config` sets up. Users call `envs.spec`."""
        compiled, options = config.compiled, config.options
        view = compiled.view_class(config.full)
        game = compiled.game
        entities = copy.deepcopy(_entity_tables(game, config.observation_size))
        return cls(
            name=game.NAME,
            title=game.TITLE,
            version=game.VERSION,
            simultaneous=game.SIMULTANEOUS,
            options=options,
            player_counts=_player_counts(game.Options),
            observation_space=config.observation_space(),
            observation_scale=config.encoding.scales.copy(),
            action_space=spaces.Discrete(compiled.action_count),
            layout=layout_of(view),
            action_blocks={block.name: block.actions for block in game.Actions},
            action_names=compiled.action_names,
            Phase=game.Phase,
            components={name: np.array(table) for name, table in game.COMPONENTS.items()},
            events=_event_specs(game.Events),
            rules=_rules_of(game),
            rulebook=rulebook_of(game, options),
            tasks=dict(game.TASKS),
            short_game=dict(game.SHORT_GAME),
            observation="full" if config.full else "default",
            entities=entities,
            action_targets=action_targets(entities, compiled.action_count),
        )

    def split(self, observations: Any) -> dict[str, Any]:
        """Cut observations into the tables of `entities`, in the game's own units.

        Args:
            observations: float32[..., F], or narrow integers, as a NumPy array or a torch tensor.

        Returns:
            int64[..., rows, columns] for each table, in the same library and on the same device.
        """
        is_tensor, size = _is_tensor(observations), len(self.observation_scale)
        values: Any = observations if is_tensor else np.asarray(observations)
        is_scaled = values.is_floating_point() if is_tensor else values.dtype.kind == "f"
        if tuple(values.shape[-1:]) != (size,):
            raise AstrozooError(
                f"This spec's observations have {size} numbers, and these have shape "
                f"{tuple(values.shape)}. Give envs.spec the env's game and its setting "
                "`observation`."
            )
        if is_scaled and (values.dtype.itemsize < 4 or not ((values >= 0) & (values <= 1)).all()):
            raise AstrozooError(
                "split takes observations as the game gives them: float32 from 0 to 1, or narrow "
                f"integers. These {values.dtype} ones were rounded, normalised or cast."
            )
        found = {}
        for name, table in self.entities.items():
            rows = values[..., _like(values, table.index)]
            if is_scaled:
                rows = (rows * _like(values, (table.high - table.low).astype(np.float32))).round()
            whole = rows.long() if is_tensor else rows.astype(np.int64)
            found[name] = whole + _like(values, table.low)
        return found

    def present(self, tables: Mapping[str, Any]) -> dict[str, Any]:
        """Tell the rows that hold an entity from those that do not, such as an empty seat's.

        Args:
            tables: What `split` returned.

        Returns:
            bool[..., rows] for each table, which is True where the entity is present.
        """
        return {name: self._present(tables, name) for name in self.entities}

    def _present(self, tables: Mapping[str, Any], name: str) -> Any:
        if not isinstance(tables, Mapping):
            raise AstrozooError("Give the dict of tables from spec.split, not observations.")
        table, rows = self.entities[name], tables[name]
        if table.counted_by:
            count = tables[GLOBAL][..., 0, self.entities[GLOBAL].columns_of(table.counted_by)]
            return count > _like(rows, np.arange(table.rows))
        if table.present:
            return (rows[..., table.columns_of(*table.present)] > 0).any(-1)
        return rows[..., 0] >= int(table.low[0])  # all True, in the library of `rows`

    def follow(self, tables: Mapping[str, Any], table: str, reference: str) -> Any:
        """Find the rows of another table that each row of one table refers to.

        Args:
            tables: What `split` returned.
            table, reference: A key of `entities`, and a key of that table's `references`.

        Returns:
            int64[..., rows, K]: rows of the reference's table, or -1 for none. A row that is not
            present refers to none.
        """
        source = self.entities[name := find(table, self.entities, "table")]
        link = source.references[key := find(reference, source.references, f"reference of {name}")]
        is_set, rows = self._present(tables, name)[..., None], tables[name]
        if link.fixed is not None:
            numbers = _like(rows, np.asarray(link.fixed, np.int64).reshape(source.rows, -1))
        else:
            numbers = rows[..., source.columns_of(key)]
        if link.flags:
            is_set, numbers = is_set & (numbers > 0), _like(rows, np.arange(numbers.shape[-1]))
        targets = numbers - link.first
        is_set = is_set & (targets >= 0) & (targets < self.entities[link.table].rows)
        return (targets - NONE) * is_set + NONE

    def __repr__(self) -> str:
        sizes = f"{self.observation_space.shape[0]} numbers, {self.action_space.n} actions"
        return f"<{self.title} ({self.name}-v{self.version}): {sizes}; {self.options}>"

    def _repr_html_(self) -> str:
        fields = [(name, str(part.shape), part.doc) for name, part in self.layout.items()]
        blocks = []
        for name, ids in self.action_blocks.items():
            span = f"{ids[0]} to {ids[-1]}" if len(ids) > 1 else str(ids[0])
            blocks.append((name, span, listing(self.action_names[each] for each in ids)))
        tasks = [(name, task.doc) for name, task in self.tasks.items()]
        tables = [
            TextTable("Options", ("option", "value", "values", "meaning"), self.options.table()),
            TextTable("Observation", ("field", "shape", "meaning"), fields),
            TextTable("Actions", ("block", "ids", "names"), blocks),
            TextTable("Tasks", ("task", "what the learner does"), tasks),
        ]
        return html_page(repr(self)[1:-1], tables)


def _is_tensor(values: Any) -> bool:
    """Whether `values` are torch's. If they are, then torch has been imported."""
    return isinstance(values, getattr(sys.modules.get("torch"), "Tensor", ()))


def _like(values: Any, array: Any) -> Any:
    """An array in the library of `values`, and on their device."""
    return sys.modules["torch"].tensor(array, device=values.device) if _is_tensor(values) else array


@functools.cache
def _player_counts(options: type[GameOptions]) -> tuple[int, ...]:
    schema = options.model_json_schema()["properties"]["players"]
    if "minimum" in schema:
        return tuple(range(schema["minimum"], schema["maximum"] + 1))
    return tuple(schema.get("enum", [schema["default"]]))


def _rules_of(game: Game) -> str:
    """The numbered rules of a built-in game, or the docstring of a game from outside."""
    path = _RULES / f"{game.NAME}.md"
    return path.read_text("utf-8") if path.is_file() else inspect.getdoc(game) or ""


def rulebook_of(game: Game, options: GameOptions) -> str:
    """The game's own `rulebook(options)`, or else its rules with the options listed."""
    if game.rulebook:
        return str(game.rulebook(options))
    chosen = ", ".join(f"{name}={value}" for name, value in options)
    return f"# {game.TITLE}\n\n{_rules_of(game)}\n\nThe options of this game are: {chosen}.\n"
