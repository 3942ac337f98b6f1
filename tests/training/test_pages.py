"""Run this file to rewrite the tables of docs/training.md from the code."""

import json
from pathlib import Path

from astrozoo.agents.neural.architecture import Group, NetworkConfig
from astrozoo.envs.drawing.markdown import fill_in, markdown_table
from astrozoo.training.config import Config, Stage

PAGE = Path(__file__).parents[2] / "docs" / "training.md"
SECTIONS = {"config": Config, "stage": Stage, "network": NetworkConfig, "group": Group}


def keys_of(name):
    rows = []
    for key, field in SECTIONS[name].model_fields.items():
        is_plain = field.description != "see below" and not field.is_required()
        default = f"`{json.dumps(field.default)}`" if is_plain and field.default is not None else ""
        rows.append((f"`{key}`", default, field.description))
    return markdown_table(("key", "default", "meaning"), rows)


def test_the_page_lists_every_key_as_the_code_has_it():
    page = PAGE.read_text("utf-8")
    assert all(keys_of(name) in page for name in SECTIONS)


if __name__ == "__main__":
    PAGE.write_text(fill_in(PAGE.read_text("utf-8"), keys_of), "utf-8")
