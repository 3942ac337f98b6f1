"""Tables for a notebook, in which all text stays text."""

import html
from collections.abc import Sequence
from typing import NamedTuple

# The most rows that are shown of something as long as a batch or a history.
MAX_ROWS = 50


class TextTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def html_page(title: str, tables: Sequence[TextTable], notes: Sequence[str] = ()) -> str:
    """A heading, tables and preformatted notes, as `_repr_html_` returns them."""

    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    parts = [f"<p><b>{html.escape(title)}</b></p>"]
    for table in tables:
        body = "".join(row(cells, "td") for cells in table.rows)
        parts.append(
            f"<p>{html.escape(table.title)}</p>"
            f"<table><thead>{row(table.header, 'th')}</thead><tbody>{body}</tbody></table>"
        )
    parts += [f"<pre>{html.escape(note)}</pre>" for note in notes]
    # The classes keep MathJax from reading a name with dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
