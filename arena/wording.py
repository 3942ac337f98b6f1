"""Other people's text, made safe to show."""

_LONGEST_LINE = 400


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that none acts on a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def one_line(text: str) -> str:
    """A reason that may quote a file, as one short line."""
    return printable(text[:_LONGEST_LINE]) + ("..." if len(text) > _LONGEST_LINE else "")


def as_cell(text: str) -> str:
    """The text in a form that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
