"""Prints pip constraints that hold each library to the lowest version in pyproject.toml."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
wanted = [*project["dependencies"], *extras["train"], *extras["web"]]
versions = dict(re.match(r"([\w-]+)>=([\d.]+)", each).groups() for each in wanted)
# On Linux, other releases of torch would download gigabytes of CUDA.
(versions["torch"],) = re.findall(r"^torch==(.+)", (ROOT / "constraints.txt").read_text(), re.M)
for name, version in versions.items():
    print(f"{name}=={version}")
