"""Finds the answer in a reply, and the move that it names. Prose never decides."""

import contextlib
import itertools
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence

from ...envs.utils.text import listing

_KEYS = ("move", "answer", "action", "choice")
_TAG = r"(?:think(?:ing)?|thought|reasoning)[>\]]"
# In this order: whole blocks, all before a lone end, and all after a lone start.
_THINKING = (
    rf"[<\[]{_TAG}(?:(?![<\[]{_TAG}).)*?[<\[]/{_TAG}",
    rf"\A.*[<\[]/{_TAG}",
    rf"[<\[]{_TAG}.*",
)
_OBJECT = re.compile(r"\{\s*\"")
_LABEL = rf"(?:(?:so|thus|therefore),? )?(?:my )?(?:final |best )?(?:{'|'.join(_KEYS)})[*_ ]*[:=]"
_ANSWER = re.compile(
    rf"(?:^|(?<=[.!?]) )[^\w\n<]*{_LABEL}[\s*_]*+"
    r"(?!(?:[a-z ]+ is )?[$\\(\[]*(?:\\boxed|<answer>))"
    rf"((?:(?![.!?] {_LABEL}).)+)"
    r"|\\boxed\{(?:\\text\{)?([^{}]*)|<answer>\s*([^<]*?)\s*</answer>",
    re.M,
)
# What opens the line of an answer that may be only an alternative: a bullet or a heading.
_ASIDE = re.compile(rf"\s*[-*+\u2022] |(?!\W*{_LABEL})[^.!?]*:\W*$")
_LEAD_IN = re.compile(r"\A(?:i(?: will|'ll)? )?(?:(?:choose|pick|play|select|go with) )?")
_REASON = re.compile(r",? (?:because|since|as it)\b.*| now\W*$")
_NUMBER = re.compile(r"[^\w-]*(?:(?:move|action|option) #?)?(\d{1,9})\b(?![.,/]\d)(.*)")
_CLAUSE_END = re.compile(r"[:,.!(\u2013\u2014]| - |$")
_ALTERNATIVE = re.compile(r"\W*(?:or|and|then|\d+\W*$)\b")


class UnreadableReplyError(Exception):
    """A reply that names no single legal move. The message tells the player why."""


def split_moves(reply: str, moves: Mapping[int, str]) -> list[str]:
    """A reply's answer, cut into moves at its semicolons.

    That is the last labelled line, JSON object, `\\boxed{}` or `<answer>`, or else a reply that is
    nothing but a move.
    """
    text = unicodedata.normalize("NFKC", reply).casefold()
    for thinking in _THINKING:
        text = re.sub(thinking, "", text, flags=re.S).strip()
    if (answer := _answer(text)) is not None:
        text = answer
    elif not _is_bare(text, moves):
        raise UnreadableReplyError('It has no line that begins with "Move:".')
    first, *later = [part for part in _REASON.sub("", text).split(";") if part.strip()] or [""]
    return [first, *itertools.takewhile(lambda part: not re.match(r"[^:]*, *[a-z]", part), later)]


def _answer(text: str) -> str | None:
    """The last answer that is not a question, without any label or box within it."""
    text, answers = _objects_as_answers(text), list[tuple[str, bool]]()
    for found in _ANSWER.finditer(text):
        said, start = found[found.lastindex or 0], found.start(found.lastindex or 0)
        line = text[max(start - 200, 0) : start].rpartition("\n")[2]
        if not re.match(r"[^.!(]*\?", said):
            answers.append((said, bool(_ASIDE.match(re.sub(r"\\boxed.*|<answer>", "", line)))))
    if not answers:
        return None
    said, is_aside = answers[-1]
    if is_aside and len({_words(each) for each, _ in answers}) > 1:
        raise UnreadableReplyError("It has more than one answer. Give just one.")
    inner = _ANSWER.match(said.lstrip("$"))
    return inner[inner.lastindex or 0] if inner else said


def _objects_as_answers(text: str) -> str:
    """The text with each JSON object replaced by the answer in it, if it has one."""
    parts, done = list[str](), 0
    for opening in _OBJECT.finditer(text):
        if opening.start() >= done:
            with contextlib.suppress(ValueError, RecursionError):
                found, end = json.JSONDecoder().raw_decode(text, opening.start())
                moves = [f"<answer>{found[key]}</answer>" for key in _KEYS if key in found]
                parts, done = [*parts, text[done : opening.start()], *moves[:1]], end
    return "".join([*parts, text[done:]])


def _is_bare(text: str, moves: Mapping[int, str]) -> bool:
    """Whether a text is one clause, or repeats a listed move."""
    first = re.sub(r"^\W*\d+:", "", _REASON.sub("", text).partition(";")[0])
    is_listed = any(_words(words).startswith(_words(first)) for words in moves.values())
    is_sentence = not re.search(r"\n|[.!?] |\?$", text)
    return is_sentence and (is_listed or not re.search(r"[:(]|,(?! ?\d)| - ", first))


def read_move(text: str, moves: Mapping[int, str], names: Sequence[str]) -> int:
    """The legal action with which an answer begins: its number, its words or its name.

    Args:
        text: One of the parts from `split_moves`.
        moves: The legal actions and their words.
        names: The name of every action of the game.
    """
    if not _words(text).strip():
        raise UnreadableReplyError("It is empty.")
    found = _named(text, moves, names) or _named(_LEAD_IN.sub("", text.strip()), moves, names)
    if number := _NUMBER.match(_LEAD_IN.sub("", text.strip())):
        action, rest = int(number[1]), number[2]
        words = _named(rest, moves, names)
        if not _ALTERNATIVE.match(rest) and (words or not re.match(r" *[a-z]", rest)):
            found = {action} if action in words else {action} | words
    if len(found) > 1:
        which = listing(map(str, sorted(found)))
        raise UnreadableReplyError(f"It could mean more than one move ({which}). Name just one.")
    if not found:
        raise UnreadableReplyError("It names none of the listed moves. Name just one of them.")
    if (action := found.pop()) not in moves:
        raise UnreadableReplyError(
            f"{action} is not the number of a listed move."
            if number
            else f"The move {names[action]!r} is not legal now."
        )
    return action


def _named(text: str, moves: Mapping[int, str], names: Sequence[str]) -> set[int]:
    """The actions whose words or name the text's opening clauses are, as many as fit."""
    listed = {action: _words(words) for action, words in moves.items()}
    fixed = {_words(name): action for action, name in enumerate(names)}
    for end in reversed([each.start() for each in _CLAUSE_END.finditer(text[:1000])]):
        said = _words(text[:end])
        if not said.strip() or said.strip().isdigit() or _ALTERNATIVE.match(text, end):
            continue
        exact = {action for action in listed if listed[action] == said}
        named = {fixed[said]} if said in fixed else set()
        begun = {action for action in listed if listed[action].startswith(said)}
        if found := exact or named & listed.keys() or begun or named:
            return found
    return set()


def _words(text: str) -> str:
    """The words and numbers of a text, with a space before and after each."""
    return f" {' '.join(re.findall(r'[+]?[a-z0-9]+', text.casefold()))} "
