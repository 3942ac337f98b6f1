"""MkDocs hooks that bring in what the manual links to outside `docs/`.

The pages link by paths in the repository, so that they work as plain Markdown. On the site, the
README is the home page, and each linked notebook, source file or folder becomes a page of its own.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files
from nbconvert import MarkdownExporter

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
_NAMED = {
    ROOT / "README.md": "index.md",
    ROOT / "CHANGELOG.md": "changelog.md",
    ROOT / "CONTRIBUTING.md": "contributing.md",
}
# Code is matched too, so that nothing inside it is taken for a link.
_CODE_OR_LINK = re.compile(r"^```.*?^```|`[^`\n]*`|\]\((?!https?:|#)([^)#]+)", re.M | re.S)
# GitHub lets a list follow a paragraph at once, and MkDocs wants a blank line between them.
_BEFORE_A_LIST = re.compile(r"(?<=\n\n)(?:(?!- |\d+\. ).+\n)+(?=- |\d+\. )")


def on_files(files: Files, config: Any) -> Files:
    def add(uri: str, content: str | bytes) -> None:
        if old := files.get_file_from_path(uri):
            files.remove(old)
        files.append(File.generated(config, uri, content=content))

    waiting = [*_NAMED, *(DOCS / each.src_uri for each in files.documentation_pages())]
    found = set(waiting)

    def relinked(path: Path, match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        target = (path.parent / match[1]).resolve()
        if not target.exists():
            return match[0]  # a notebook's picture, or a broken link for MkDocs to report
        if target not in found and _uri(target).endswith(".md"):
            found.add(target)
            waiting.append(target)
        return f"]({Path(os.path.relpath(_uri(target), Path(_uri(path)).parent)).as_posix()}"

    while waiting:
        path = waiting.pop()
        text = _markdown(path, add)
        add(_uri(path), _CODE_OR_LINK.sub(lambda match, path=path: relinked(path, match), text))
    return files


def _uri(path: Path) -> str:
    """Where a file or a folder of the repository lies on the site."""
    if path.is_relative_to(DOCS) and path.is_file() and path.suffix != ".py":
        return path.relative_to(DOCS).as_posix()
    return _NAMED.get(path, f"source/{path.relative_to(ROOT).as_posix()}.md")


def _markdown(path: Path, add: Callable[[str, bytes], None]) -> str:
    title = f"# {path.relative_to(ROOT).as_posix()}\n\n"
    if path.is_dir():
        names = sorted(each.name for each in path.iterdir() if each.name[0] not in "._")
        return title + "".join(f"- [`{name}`]({path.name}/{name})\n" for name in names)
    if path.suffix == ".ipynb":
        page, made = MarkdownExporter().from_filename(path, {"unique_key": path.stem})
        for name, picture in made["outputs"].items():
            add(f"{Path(_uri(path)).parent.as_posix()}/{name}", picture)
        return page
    text = path.read_text("utf-8")
    if path.suffix == ".md":
        return _BEFORE_A_LIST.sub(r"\g<0>\n", text)
    return f"{title}```{path.suffix[1:]}\n{text}```\n"
