"""Names as people type them, and other people's text made safe to show."""

import difflib
import re
from collections.abc import Iterable

from .errors import AstrozooError

_MAX_LISTED = 12
_LONGEST_LINE = 400


def plain(name: str) -> str:
    """Normalise a name's case, spaces and hyphens, so that two spellings of it are equal."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def find(name: object, choices: Iterable[str], kind: str) -> str:
    """The choice that `name` spells, or an error that suggests the nearest one."""
    known = {plain(choice): choice for choice in choices}
    if isinstance(name, str) and plain(name) in known:
        return known[plain(name)]
    raise AstrozooError(f"Unknown {kind} {name!r}. {suggestion(name, known.values())}")


def suggestion(name: object, choices: Iterable[str]) -> str:
    """A sentence or two with the nearest choice and the list of all."""
    known = {plain(choice): choice for choice in choices}
    nearest = difflib.get_close_matches(plain(str(name)), known, n=1)
    hint = f"Did you mean {known[nearest[0]]!r}? " if nearest else ""
    return f"{hint}Choose from: {listing(known.values())}."


def listing(items: Iterable[str]) -> str:
    """The items with commas between them, cut short if there are many."""
    names = list(items)
    shown = ", ".join(names[:_MAX_LISTED]) or "none"
    hidden = len(names) - _MAX_LISTED
    return f"{shown} and {hidden} more" if hidden > 0 else shown


def counted(count: int, noun: str) -> str:
    """A `count` with its `noun`: "1 card", "2 cards"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def seat_name(seat: int) -> str:
    """The PettingZoo agent name of an absolute `seat`."""
    return f"player_{seat}"


def seats_words(seats: int) -> str:
    """Name the seats of a bit set: "player_0 and player_2"."""
    return " and ".join(seat_name(n) for n in range(int(seats).bit_length()) if seats >> n & 1)


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that none acts on a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def printable_lines(text: str) -> str:
    """`printable` for a text such as a traceback, whose line breaks are kept."""
    return "\n".join(map(printable, text.splitlines()))


def one_line(text: str) -> str:
    """Cut a text, which may quote a file, to one short printable line."""
    return printable(text[:_LONGEST_LINE]) + ("..." if len(text) > _LONGEST_LINE else "")


def as_cell(text: str) -> str:
    """Escape a text so that a spreadsheet will not run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
