"""The manual's Python blocks run, page by page in an empty folder, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def code_of(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


def name_of(page):
    return str(page.relative_to(ROOT))


def example_of(page):
    trains = re.search(r"\.(learn|train)\(", code_of(page))
    return pytest.param(page, marks=[pytest.mark.long] if trains else [], id=name_of(page))


@pytest.mark.parametrize("page", [example_of(page) for page in PAGES if code_of(page)])
def test_examples_run(page, tmp_path):
    # A real training is cut short here. The README's runs whole in the next test.
    code = re.sub(r"learn\(\d+_000_000", "learn(8_192", code_of(page))
    (tmp_path / "example.py").write_text(code, "utf-8")
    run = subprocess.run(
        [sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.long
def test_the_first_training_in_the_readme_learns_a_long_game():
    readme = (ROOT / "README.md").read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", readme, re.M | re.S)
    block = next(each for each in blocks if ".learn(" in each)
    assert block in (ROOT / "docs" / "guides" / "train_a_bot.md").read_text("utf-8")
    printed = []
    exec(block, {"print": printed.append})
    assert printed[0].normalized > 0.7


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_resolve(page):
    text = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", text):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.long
def test_the_site_builds_strictly_and_loads_nothing_from_elsewhere(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", tmp_path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "check_game" in (tmp_path / "search" / "search_index.json").read_text("utf-8")
    assert list((tmp_path / "source" / "notebooks").glob("*.png"))
    for page in tmp_path.rglob("*.html"):
        assets = r"<(?:link|script|img|iframe)\b[^>]*\b(?:href|src)=.(?:https?:)?//[^>]*>"
        assert re.findall(assets, page.read_text("utf-8")) == [], page
