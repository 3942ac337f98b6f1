"""The errors that astrozoo raises, each with a message meant for the user."""

import importlib.util


class AstrozooError(ValueError):
    """A mistake in what the caller gave. The message names the cause and what would be right."""


class IllegalActionError(AstrozooError):
    """An action that the mask forbids, or that is not an integer of the action space."""


class InvariantError(AstrozooError):
    """A state that breaks its declared bounds or an invariant of its game."""


class ResetNeededError(AstrozooError, RuntimeError):
    """An environment was used before `reset`, or after its game had ended."""


class WriteError(AstrozooError, OSError):
    """A file that could not be written. The message names it."""


class FileInUseError(WriteError, PermissionError):
    """A file that cannot be replaced, as on Windows while a program has it open."""


class MissingExtraError(AstrozooError, ImportError):
    """A feature whose optional dependencies are not installed."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise `MissingExtraError` unless all of `modules` can be imported."""
    missing = [name for name in modules if not _installed(name)]
    if missing:
        raise MissingExtraError(
            f"{purpose} needs the [{extra}] extra (missing: {', '.join(missing)}). "
            f'In a clone of astrozoo, run: pip install ".[{extra}]"'
        )


def _installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ImportError:
        return False
