"""Where the pins lie, and how they are compared."""

import hashlib
import json
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "stored" / "34250a8"
DICE, PRINCE = "empire_admiral_fleet", "merchant_prince"
TRUCKER, STARFARERS = "galaxy_trucker", "starfarers"
GAMES = (DICE, PRINCE, TRUCKER, STARFARERS)

# A prime, so that no fraction with a small denominator but a half lies where rounding could tip.
_STEPS_IN_A_UNIT = 10_007


def read(name):
    return json.loads((FOLDER / f"{name}.json").read_text("utf-8"))


def as_json(value):
    return json.loads(json.dumps(value))


def digest(*values):
    """A hash of text, numbers, arrays and containers. Floats count to about four places."""
    whole = hashlib.sha256()
    for value in values:
        for part in _parts(value):
            whole.update(part + b"\0")
    return whole.hexdigest()[:16]


def _parts(value):
    if value is None or isinstance(value, str):
        yield str(value).encode()
    elif isinstance(value, dict):
        yield from _parts(sorted(value.items()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _parts(each)
    elif (array := np.asarray(value)).dtype.names:
        yield from _parts({name: array[name] for name in array.dtype.names})
    else:
        if array.dtype.kind == "f":
            array = np.rint(np.nan_to_num(array.astype(np.float64), nan=-1e9) * _STEPS_IN_A_UNIT)
        yield str(array.shape).encode() + array.astype("<i8").tobytes()


def losses(then, now, path=""):
    """What `now` has lost or changed of `then`. A dict may gain keys, and a float may round."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{path}/{key} is gone" for key in then if key not in now]
        kept = [key for key in then if key in now]
        return gone + [
            loss for key in kept for loss in losses(then[key], now[key], f"{path}/{key}")
        ]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = enumerate(zip(then, now, strict=True))
        return [loss for index, pair in pairs for loss in losses(*pair, f"{path}/{index}")]
    if isinstance(then, float) and isinstance(now, float):
        same = np.isclose(then, now, rtol=1e-4, atol=1e-4)
    else:
        same = then == now
    return [] if same else [f"{path} was {then!r} and is {now!r}"]
