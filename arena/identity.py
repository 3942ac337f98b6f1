"""What makes two runs the same run, so that saved results are never mixed with others."""

import contextlib
import hashlib
import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..agents import Agent
from ..agents.scripted import CompiledAgent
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


def _substance(entrant: Entrant, agent: Any) -> Iterator[bytes]:
    """As much of an agent's code, weights and settings as can be found."""
    if isinstance(agent, FunctionAgent | ObjectAgent):
        code = agent.function if isinstance(agent, FunctionAgent) else agent.player
        code = code if inspect.isroutine(code) else type(code)
        with contextlib.suppress(OSError, TypeError):
            # A bot that was named by its file is the whole file; a notebook's is its definition.
            whole = inspect.getfile(code) if entrant.portable else None
            yield Path(whole).read_bytes() if whole else inspect.getsource(code).encode()
    elif isinstance(agent, CompiledAgent):
        yield agent.bot.weights.tobytes()
    elif network := getattr(getattr(agent, "logits", None), "__self__", None):
        yield from (network.arrays[name].tobytes() for name in sorted(network.arrays))
    elif hasattr(entrant.source, "predict"):
        tensors = entrant.source.policy.state_dict().values()
        yield from (tensor.cpu().numpy().tobytes() for tensor in tensors)
    else:
        yield agent.name.encode(errors="replace")
