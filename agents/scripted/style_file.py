"""A style as a JSON file of weights, which `astrozoo tune` writes and `scripted:FILE` reads."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError

from ...envs.core.records import States
from ...envs.utils.errors import AstrozooError
from ...envs.utils.files import write_whole
from ...envs.utils.text import one_line

_MAX_BYTES = 2**20


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    game: str
    weights: dict[str, FiniteFloat | list[FiniteFloat]]


def write_style(path: Path, game: str, weights: States) -> None:
    """Write a scripted bot's weights, one to a line."""
    names = weights.dtype.names or ()
    lines = [f'  "{name}": {json.dumps(weights[name][0].tolist())}' for name in names]
    head = f'{{"format": 1, "game": {json.dumps(game)}, "weights": {{\n'
    write_whole(path, (head + ",\n".join(lines) + "\n}}\n").encode())


def read_style(path: Path, game: str) -> dict[str, Any]:
    """The weights in a file, by name."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"it is larger than {_MAX_BYTES >> 20} MiB")
        stored = _Stored.model_validate(json.loads(path.read_text("utf-8-sig")))
        if stored.game == game:
            return stored.weights
        reason = f"it is for {stored.game}, not for {game}"
    except ValidationError as error:
        fault = error.errors()[0]
        reason = f"{'.'.join(map(str, fault['loc'][:2])) or 'the file'}: {fault['msg']}"
        if fault["type"] == "extra_forbidden":
            reason = f"it has the unknown key {fault['loc'][0]!r}. Weights go under 'weights'"
    except UnicodeDecodeError:
        reason = "it is not UTF-8 text"
    except (OSError, RecursionError, ValueError) as error:
        reason = getattr(error, "strerror", str(error))
    raise AstrozooError(one_line(f"Cannot read the style {path}: {reason}."))
