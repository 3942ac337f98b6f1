"""A hash of an agent's code and weights, so that a run does not resume with another agent."""

import contextlib
import hashlib
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..agents import Agent
from ..agents.expert import ExpertAgent
from ..agents.importing import InFolder
from ..agents.scripted import CompiledAgent
from ..agents.text import TextAgent
from ..agents.wrappers import FunctionAgent, ObjectAgent
from .config import Entrant


def fingerprint(entrant: Entrant, agent: Agent) -> str:
    """Sixteen hexadecimal digits. Journals store them, so the recipe must not change."""
    digest = hashlib.sha256()
    for part in _contents(entrant, agent):
        digest.update(part)
    return digest.hexdigest()[:16]


def _contents(entrant: Entrant, agent: Any) -> Iterator[bytes]:
    """As much of an agent's code, weights and settings as can be found."""
    if isinstance(agent, FunctionAgent | ObjectAgent):
        code = agent.function if isinstance(agent, FunctionAgent) else agent.player
        yield from _source(entrant, code.__wrapped__ if isinstance(code, InFolder) else code)
    elif isinstance(agent, TextAgent):
        yield from (b"%d" % agent.retries, *_source(entrant, agent.ask))
    elif isinstance(agent, CompiledAgent):
        yield agent.bot.weights.tobytes()
    elif isinstance(agent, ExpertAgent):
        yield b"%d" % agent.budget
        yield from (array.tobytes() for _, array in sorted((agent.arrays or {}).items()))
    elif network := getattr(getattr(agent, "logits", None), "__self__", None):
        yield from (network.arrays[name].tobytes() for name in sorted(network.arrays))
    elif hasattr(entrant.source, "predict"):
        tensors = entrant.source.policy.state_dict().values()
        yield from (tensor.cpu().numpy().tobytes() for tensor in tensors)
    else:
        yield agent.name.encode(errors="replace")


def _source(entrant: Entrant, code: Any) -> Iterator[bytes]:
    code = code if inspect.isroutine(code) else type(code)
    with contextlib.suppress(OSError, TypeError):
        # A bot that was named by its file is the whole file; a notebook's is its definition.
        whole = inspect.getfile(code) if entrant.portable else None
        yield Path(whole).read_bytes() if whole else inspect.getsource(code).encode()
