"""Hashes of a run's agents, so that neither a run nor its folder mixes two versions of one."""

import contextlib
import hashlib
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..agents.base import Agent, fingerprint
from ..agents.expert import ExpertAgent
from ..agents.registry import names_user_code
from ..agents.scripted import CompiledAgent
from ..agents.text import TextAgent
from ..agents.user.importing import InFolder, files_of
from ..agents.user.wrappers import FunctionAgent, ObjectAgent, runs_user_code


class Fingerprint(NamedTuple):
    """An agent's hash, and the coarser one that the journals of releases 0.1 and 0.2 hold."""

    whole: str
    coarse: str


def fingerprint_of(source: Any, agent: Agent) -> Fingerprint:
    """Hash an agent that has just been made from `source`."""
    more: list[object] = []
    if names_user_code(source):
        more += sorted(files_of(source.strip()).values())
    elif source is agent and not runs_user_code(agent):
        more.append(getattr(agent, "seed", None))  # any other takes its seed from the run's
    coarse = hashlib.sha256(b"".join(_coarse_contents(source, agent))).hexdigest()[:16]
    return Fingerprint(fingerprint(agent, *more), coarse)


def _coarse_contents(source: Any, agent: Any) -> Iterator[bytes]:
    if isinstance(agent, FunctionAgent | ObjectAgent):
        code = agent.function if isinstance(agent, FunctionAgent) else agent.player
        yield from _source(source, code.__wrapped__ if isinstance(code, InFolder) else code)
    elif isinstance(agent, TextAgent):
        yield from (b"%d" % agent.retries, *_source(source, agent.ask))
    elif isinstance(agent, CompiledAgent):
        yield agent.bot.weights.tobytes()
    elif isinstance(agent, ExpertAgent):
        yield b"%d" % agent.budget
        yield from (array.tobytes() for _, array in sorted((agent.arrays or {}).items()))
    elif arrays := getattr(getattr(getattr(agent, "logits", None), "__self__", None), "arrays", {}):
        yield from (arrays[name].tobytes() for name in sorted(arrays))
    elif hasattr(source, "predict") and hasattr(source, "policy"):
        yield from (each.cpu().numpy().tobytes() for each in source.policy.state_dict().values())
    else:
        yield agent.name.encode(errors="replace")


def _source(source: Any, code: Any) -> Iterator[bytes]:
    code = code if inspect.isroutine(code) else type(code)
    is_named = isinstance(source, str) and not source.strip().startswith("__main__:")
    with contextlib.suppress(OSError, TypeError):
        whole = inspect.getfile(code) if is_named else None
        yield Path(whole).read_bytes() if whole else inspect.getsource(code).encode()
