"""Rewrites the tables of the games' pages from the code: `python docs/generate.py [GAME...]`.

It also redraws those games' pictures, and `games.png`, which shows them all.
A page holds each table between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import io
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageOps

from astrozoo import agents, envs
from astrozoo.benchmarks.pages import fill_in, markdown_table
from astrozoo.envs.adapters.layout import Part
from astrozoo.envs.drawing import LINE, SPACE, to_png
from astrozoo.envs.engine import find_game

PAGES = Path(__file__).parent / "games"
# The tables that fill a frame of the overview best, in reading order.
_OVERVIEW = {"starfarers": 4, "galaxy_trucker": 4, "merchant_prince": 4, "empire_admiral_fleet": 6}
_FRAME, _RULE = (1060, 720), 4


def refreshed(game: str) -> str:
    """The game's page, with every table as the code has it now."""
    spec = envs.spec(game)
    tables = {"summary": _summary, "options": _options, "view": _view, "actions": _actions}
    tables |= {"full": _full, "entities": _entities, "events": _events}
    page = (PAGES / f"{game}.md").read_text("utf-8")
    return fill_in(page, {name: table(spec) for name, table in tables.items()}.get)


def _summary(spec: envs.GameSpec) -> str:
    row = (
        f"`astrozoo/{spec.name}-v{spec.version}`",
        f"{spec.player_counts[0]}-{spec.player_counts[-1]}",
        f"{spec.observation_space.shape[0]} numbers",
        spec.action_space.n,
        f"{find_game(spec.name).State.dtype.itemsize} bytes",
    )
    return markdown_table(("id", "players", "observation", "actions", "state"), [row])


def _options(spec: envs.GameSpec) -> str:
    rows = [(f"`{name}`", *rest) for name, *rest in spec.options.table()]
    return markdown_table(("option", "default", "values", "meaning"), rows)


def _view(spec: envs.GameSpec) -> str:
    phases = ", ".join(f"`{phase.name}`" for phase in spec.Phase)
    table = markdown_table(("field", "at", "shape", "range", "meaning"), _parts(spec.layout))
    return f"{table}\nPhases, in order: {phases}.\n"


def _full(spec: envs.GameSpec) -> str:
    full = envs.spec(spec.name, observation="full")
    added = {name: part for name, part in full.layout.items() if name not in spec.layout}
    table = markdown_table(("field", "at", "shape", "range", "meaning"), _parts(added))
    components = ", ".join(
        f"`{name}` ({' x '.join(map(str, array.shape))})" for name, array in spec.components.items()
    )
    size = full.observation_space.shape[0]
    return f"{table}\nThat makes {size} numbers. `spec.components` has {components}.\n"


def _entities(spec: envs.GameSpec) -> str:
    def listed(names: Iterable[str], added: Container[str] = ()) -> str:
        return ", ".join(f"`{name}`" + "†" * (name in added) for name in names)

    rows = []
    for name, table in envs.spec(spec.name, observation="full").entities.items():
        usual = spec.entities.get(name, table)
        fields = listed(table.fields, set(table.fields) - set(usual.fields)) or "all others"
        present = f"the first `{table.counted_by}`" if table.counted_by else "all"
        if table.present:
            present = f"any of {listed(table.present)} above 0"
        references = ", ".join(
            f"{listed([key], table.references.keys() - usual.references.keys())} to `{each.table}`"
            for key, each in table.references.items()
        )
        label = listed([name], {name} - spec.entities.keys())
        rows.append((label, table.rows, fields, present, listed(table.picks), references))
    return markdown_table(("table", "rows", "fields", "present", "picked by", "references"), rows)


def _events(spec: envs.GameSpec) -> str:
    rows = [
        (f"`{kind}`" + " (private)" * event.private, ", ".join(event.facts), f"`{event.text}`")
        for kind, event in spec.events.items()
    ]
    return markdown_table(("kind", "facts", "text"), rows)


def _parts(parts: dict[str, Part], owner: str = "") -> Iterator[Sequence[object]]:
    for name, part in parts.items():
        start = f"+{part.slice.start}" if owner else part.slice.start
        bounds = "" if part.parts else f"{part.low} to {part.high}"
        yield f"`{owner}{name}`", start, " x ".join(map(str, part.shape)), bounds, part.doc
        yield from _parts(part.parts, f"{owner}{name}.")


def _actions(spec: envs.GameSpec) -> str:
    rows = []
    for block in find_game(spec.name).Actions:
        first, last = block.actions[0], block.actions[-1]
        ends = dict.fromkeys([block.labels[0], block.labels[-1]])
        names = " … ".join(f"`{name}`" for name in ends)
        rows.append(
            (f"`{block.name}`", first if first == last else f"{first}-{last}", names, block.doc)
        )
    return markdown_table(("block", "ids", "names", "meaning"), rows)


def _picture(game: str, share: float = 0.6, **options: int) -> bytes:
    """Part of the way through a scripted game, as the seat to act sees it."""
    env, bot, pictures = envs.make(game, **options), agents.make("scripted", game), []
    env.reset(seed=1)
    while (action := bot.choose(env)) is not None:
        pictures.append((env.game_state.copy(), env.agent_selection))
        env.step(action)
    env.game_state, viewer = pictures[int(len(pictures) * share)]
    return to_png(env.draw(viewer))


def _overview() -> Image.Image:
    """The four games, two by two, in few enough colours to make a small file."""
    across, down = (side + _RULE for side in _FRAME)
    sheet = Image.new("RGB", (2 * across - _RULE, 2 * down - _RULE), LINE)
    for place, (game, players) in enumerate(_OVERVIEW.items()):
        picture = Image.open(io.BytesIO(_picture(game, 0.8, players=players))).convert("RGB")
        framed = ImageOps.pad(picture, _FRAME, Image.Resampling.LANCZOS, color=SPACE)
        sheet.paste(framed, (place % 2 * across, place // 2 * down))
    return sheet.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


if __name__ == "__main__":
    for name in sys.argv[1:] or [page.stem for page in PAGES.glob("*.md")]:
        (PAGES / f"{name}.md").write_text(refreshed(name), "utf-8")
        (PAGES / f"{name}.png").write_bytes(_picture(name))
    _overview().save(PAGES.parent / "games.png", optimize=True)
