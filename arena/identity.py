"""What makes two runs the same run, so that saved results are never mixed with others."""

import contextlib
import hashlib
import inspect
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..agents import Agent
from ..agents.users import FunctionAgent, ObjectAgent
from .entrants import Entrant
from .host import Host


def identity_of(host: Host) -> dict[str, Any]:
    """It leaves out the number of games: a longer run begins with a shorter one."""
    plan = host.plan
    return {
        "kind": plan.schedule.kind,
        "game": plan.game,
        "version": plan.terms.engine.game.VERSION,
        "options": plan.options,
        "seed": plan.schedule.seed,
        "agents": [entrant.name for entrant in plan.entrants],
        "fingerprints": list(map(_fingerprint, plan.entrants, host.agents)),
    }


def tag_of(identity: dict[str, Any]) -> str:
    """A short name for a run, which keeps its replays apart from others in one folder."""
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:8]


def _fingerprint(entrant: Entrant, agent: Agent) -> str:
    digest = hashlib.sha256()
    for part in _substance(entrant, agent):
        digest.update(part)
    return digest.hexdigest()[:16]


def _substance(entrant: Entrant, agent: Agent) -> Iterator[bytes]:
    """As much of an agent's weights and code as can be found."""
    source = entrant.source
    if isinstance(agent, FunctionAgent | ObjectAgent):
        code = agent.function if isinstance(agent, FunctionAgent) else agent.player
        code = code if inspect.isroutine(code) else type(code)
        with contextlib.suppress(OSError, TypeError):
            # A bot that was named by its file is the whole file; a notebook's is its definition.
            whole = inspect.getfile(code) if entrant.portable else None
            yield Path(whole).read_bytes() if whole else inspect.getsource(code).encode()
    elif weights := getattr(getattr(agent, "bot", None), "weights", np.empty(0)).tobytes():
        yield weights
    elif isinstance(source, str | os.PathLike):
        path = Path(os.path.expanduser(entrant.name))  # noqa: PTH111
        for file in sorted(path.glob("*.safetensors")) if path.is_dir() else [path]:
            yield file.read_bytes() if file.is_file() else b""
    else:
        yield entrant.name.encode(errors="replace") + agent.name.encode(errors="replace")
        for tensor in getattr(getattr(source, "policy", None), "state_dict", dict)().values():
            yield tensor.cpu().numpy().tobytes()
