"""The notebooks run, and are saved with outputs that are fit to publish."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@every_notebook
@pytest.mark.long
def test_it_runs(path, tmp_path):
    """A notebook runs in its own folder, so it is given a copy."""
    command = [sys.executable, "-m", "pytest", "--nbmake", "--nbmake-timeout=1200", path.name]
    shutil.copy(path, tmp_path)
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@every_notebook
def test_it_is_saved_with_pictures_and_nothing_of_the_machine(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    outputs = [output for cell in cells for output in cell.outputs]
    assert "%pip install" in cells[0].source
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert any(kind.startswith("image/") for each in outputs for kind in each.get("data", {}))
    assert not any(each.output_type == "error" or each.get("name") == "stderr" for each in outputs)
    text = "".join(each.get("text") or each.data["text/plain"] for each in outputs)
    assert not re.search(r"(?<![\w/])/\w+/\w|compiling", text)
    assert path.stat().st_size < 600_000


@every_notebook
def test_its_links_resolve(path):
    prose = "".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")
    assert all((path.parent / link).is_file() for link in re.findall(r"\]\(([^)#]*)", prose))
