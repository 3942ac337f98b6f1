"""Finds the move in a free-text reply. A reply that could mean two moves is refused."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from ...envs.utils.text import listing

_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.S)
_LABEL = re.compile(r"\b(?:move|answer|action|choice)\b[\"'*_ ]*[:=][\s\"'*_`]*(.+)")
_NUMBER_FIRST = re.compile(r"[\W_]*(?<!-)(\d{1,9})(?:[\W_]*$|[*_`]*(?:[:)\]]|\.\s|\s+[-\u2013(]))")
_NUMBER_NAMED = re.compile(
    r"(?:#|\b(?:move|option|action|number|choose|pick|play|select|go with|is)\b)[ :*_`\"'(\[]*"
    r"(\d{1,9})\b(?![.,/]?\d| +(?!because|since|as\b|to\b)[a-z])"
)
_REFUSED = re.compile(r" (?:not|t|never|than|instead of|avoid)(?: to)? $")
_OR_ANOTHER = re.compile(r"\d or (?:\w+ )?\d")


class UnreadableReplyError(Exception):
    """A reply that names no single legal move. The message tells the player why."""


def split_moves(reply: str, moves: Mapping[int, str]) -> list[str]:
    """The part of a reply that holds the answer, cut into moves at its semicolons.

    That part is the last line labelled "Move:", or else all of it. Prose is not cut.
    """
    text = _THINKING.sub("", unicodedata.normalize("NFKC", reply).casefold()).strip()
    if labelled := _LABEL.findall(text):
        text = labelled[-1]
    elif "\n" in text:
        # A last line that is only a number is the conclusion of the lines above it.
        last = text.rpartition("\n")[2]
        return [last if _words(last).strip().isdigit() else text]
    verbs = {*map(str, moves), *(_words(words).split()[0] for words in moves.values())}
    is_list = labelled or verbs.intersection(_words(text).split()[:1])
    return ([part for part in text.split(";") if part.strip()] if is_list else []) or [text]


def read_move(text: str, moves: Mapping[int, str], names: Sequence[str]) -> int:
    """The legal action that a text names, by its number, its words or its name.

    Args:
        text: One of the parts from `split_moves`.
        moves: The legal actions and their words.
        names: The name of every action of the game.
    """
    said = _words(text)
    if not said.strip():
        raise UnreadableReplyError("It is empty.")
    for phrases in (moves, {action: names[action] for action in moves}):
        if exact := [action for action, phrase in phrases.items() if _words(phrase) == said]:
            return exact[0]
    quoted = _quoted(said, moves, names)
    # In "finish, to launch as number 1", the number is part of the move's words.
    own_words = "".join(_words(moves[action]) for action in quoted & moves.keys())
    named = [each for each in _NUMBER_NAMED.finditer(text) if _words(each[0]) not in own_words]
    leading = [each for line in text.splitlines() if (each := _NUMBER_FIRST.match(line))]
    numbers = {int(each[1]) for each in named + leading}
    begun = {action for action, phrase in moves.items() if _words(phrase).startswith(said)}
    found = (numbers | (quoted & moves.keys())) or begun
    if len(found) > 1 or (numbers and _OR_ANOTHER.search(said)):
        which = listing(map(str, sorted(found)))
        raise UnreadableReplyError(f"It could mean more than one move ({which}). Name just one.")
    if not found and quoted:
        raise UnreadableReplyError(f"The move {names[min(quoted)]!r} is not legal now.")
    if not found:
        raise UnreadableReplyError("It names none of the listed moves.")
    if (action := found.pop()) not in moves:
        raise UnreadableReplyError(f"{action} is not the number of a listed move.")
    return action


def _words(text: str) -> str:
    """The words and numbers of a text, with a space before and after each."""
    return f" {' '.join(re.findall(r'[+]?[a-z0-9]+', text.casefold()))} "


def _quoted(said: str, moves: Mapping[int, str], names: Sequence[str]) -> set[int]:
    """The actions, legal or not, whose words stand in a text and not within another's."""
    openings = [(action, re.split(r"[:,(]", phrase)[0]) for action, phrase in moves.items()]
    spans = [
        (match.start(), match.end(), action)
        for action, phrase in [*moves.items(), *openings, *enumerate(names)]
        if (words := _words(phrase)) in said
        for match in re.finditer(re.escape(words[:-1]) + "(?= )", said)
        if not _REFUSED.search(said[max(match.start() - 20, 0) : match.start() + 1])
    ]
    places = {(start, end) for start, end, _ in spans}
    longest = dict(sorted(places))
    outermost, reached = set(), -1
    for start, end in longest.items():
        if end > reached:
            outermost.add((start, reached := end))
    return {action for start, end, action in spans if (start, end) in outermost}
