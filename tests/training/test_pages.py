"""Run this file to rewrite the tables of config keys in the manual from the code."""

import json
from pathlib import Path

from astrozoo.agents.neural.architecture import Group, NetworkConfig
from astrozoo.benchmarks.pages import fill_in, markdown_table
from astrozoo.training.expert.config import ExpertConfig, ExpertStage
from astrozoo.training.ppo.config import Config, Stage

PAGE = Path(__file__).parents[2] / "docs" / "training.md"
EXPERT_PAGE = PAGE.with_name("expert.md")
SECTIONS = {"config": Config, "stage": Stage, "network": NetworkConfig, "group": Group}
EXPERT_SECTIONS = {"expert_config": ExpertConfig, "expert_stage": ExpertStage}


def keys_of(name):
    if name not in SECTIONS | EXPERT_SECTIONS:
        return None
    rows = []
    for key, field in (SECTIONS | EXPERT_SECTIONS)[name].model_fields.items():
        is_plain = field.description != "see below" and not field.is_required()
        default = f"`{json.dumps(field.default)}`" if is_plain and field.default is not None else ""
        rows.append((f"`{key}`", default, field.description))
    return markdown_table(("key", "default", "meaning"), rows)


def test_the_page_lists_every_key_as_the_code_has_it():
    page = PAGE.read_text("utf-8")
    assert all(keys_of(name) in page for name in SECTIONS)
    assert all(keys_of(name) in EXPERT_PAGE.read_text("utf-8") for name in EXPERT_SECTIONS)


if __name__ == "__main__":
    for page in (PAGE, EXPERT_PAGE):
        page.write_text(fill_in(page.read_text("utf-8"), keys_of), "utf-8")
