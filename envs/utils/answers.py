"""Asks an agent about some decisions, and returns its errors as answers like any other."""

import asyncio
from collections.abc import Callable, Iterator, Sized
from typing import Any

from .errors import IllegalActionError
from .validation import Ints, action_array

# A bot that calls sys.exit() or is cancelled has failed like any other; Ctrl-C is the user's.
AGENT_ERRORS = (Exception, SystemExit, asyncio.CancelledError, BaseExceptionGroup, GeneratorExit)
# Some rows of a `Decisions`, and their actions or the error that the agent raised for them.
Answer = tuple[slice, Any]


def answers(agent: Any, decisions: Sized) -> Iterator[Answer]:
    """Ask an agent. One that has `act_each` can fail in some games and not in others."""
    if hasattr(agent, "act_each"):
        yield from agent.act_each(decisions)
    else:
        yield slice(0, len(decisions)), attempt(checked_act, agent, decisions)


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call into an agent, and return the result or the error that it raised."""
    try:
        return function(*arguments)
    except AGENT_ERRORS as error:
        return error


def checked_act(agent: Any, decisions: Sized) -> Ints:
    """Call `act`, and require an integer for each decision. They may still be illegal."""
    if len(actions := action_array(agent.act(decisions))) != len(decisions):
        raise IllegalActionError(f"act gave {len(actions)} actions for {len(decisions)} decisions.")
    return actions
