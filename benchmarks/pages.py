"""Markdown tables, for the parts of the manual that are generated from code and measurements."""

import re
from collections.abc import Callable, Iterable, Sequence

_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n)(.*?)(<!-- end -->)", re.DOTALL)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def fill_in(page: str, part: Callable[[str], str | None]) -> str:
    """Put `part(NAME)` between each `<!-- generated: NAME -->` and its `<!-- end -->`.

    Where it gives None, what is there stays.
    """
    return _GENERATED.sub(lambda at: at[1] + (part(at[2]) or at[3]) + at[4], page)
