"""The text that a text agent sends. What never changes comes first, so that it can be cached."""

from collections.abc import Mapping, Sequence

from ...envs.utils.text import one_line, seat_name

_MAX_NEWS = 200  # lines
_HOW_TO_REPLY = """\
# How to reply

You are shown what has happened since you were last asked, the position, and your legal moves. \
End your reply with a line that says "Move:" and then the number or the words of one listed move. \
To save time you may put further moves on that line, in words, with semicolons between them. They \
are played at your next decisions for as long as each is legal. You are not asked when you have \
only one legal move."""


def opening(rulebook: str, compound_help: str) -> str:
    """The start of every prompt of a match."""
    return "\n\n".join(part.strip() for part in (rulebook, _HOW_TO_REPLY, compound_help) if part)


def prompt(
    start: str, seat: int, news: Sequence[str], position: str, moves: Mapping[int, str]
) -> str:
    """The whole question for one decision, beginning with the `opening`."""
    skipped = [f"({len(news) - _MAX_NEWS} earlier events are left out)"] * (len(news) > _MAX_NEWS)
    parts = [
        start,
        "# What is new",
        "\n".join([*skipped, *news[-_MAX_NEWS:]]) or "Nothing.",
        "# The position",
        f"You are {seat_name(seat)}.\n{position}",
        "# Your moves",
        "\n".join(f"{action}: {words}" for action, words in moves.items()),
        "Which move do you choose?",
    ]
    return "\n\n".join(parts)


def retry(question: str, reply: str, reason: str) -> str:
    """The same question again, with the reason why the last reply would not do."""
    return (
        f'{question}\n\nYour last reply, "{one_line(reply.strip())}", could not be played. '
        f'{reason} Reply with "Move:" and the number of one listed move.'
    )
