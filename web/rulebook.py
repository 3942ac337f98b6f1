"""The rule book as a page."""

from html import escape
from importlib import resources
from string import Template

from markdown_it import MarkdownIt

from .. import envs


def rulebook_page(spec: envs.GameSpec) -> str:
    """The rule book for a table's options, as HTML. Any markup in its text stays text."""
    book = MarkdownIt("commonmark", {"html": False}).enable("table").render(spec.rulebook)
    page = resources.files(__package__).joinpath("static", "rules.html").read_text("utf-8")
    return Template(page).substitute(title=escape(spec.title), book=book)
