"""The compile cache and threads, among other processes, edits, damage and folders that refuse."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import llvmlite.binding
import pytest

from astrozoo import envs
from astrozoo.envs.core.compiler.digest import digest
from support import DICE

KERNEL = """
import callee
from astrozoo.envs.core.compiler import Kernel

def entry(number):
    return callee.worth(number)

print(Kernel(entry, [int], "a test").run(1))
"""
CALLEE = """
import enum, json, pathlib
from astrozoo.envs.core import rule, table

VALUES = table(json.loads(pathlib.Path("values.json").read_text()))
BONUS = 100

class Kind(enum.IntEnum):
    RICH = 1000

@rule
def inner(number):
    return VALUES[number] + BONUS + Kind.RICH

@rule
def worth(number):
    return inner(number) * 1
"""


@pytest.fixture
def project(tmp_path):
    for name, text in {"main.py": KERNEL, "callee.py": CALLEE, "values.json": "[0, 10]"}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def start(project, cache="cache"):
    environment = os.environ | {"ASTROZOO_CACHE_DIR": str(project / cache)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [sys.executable, "-B", "main.py"], cwd=project, env=environment, **pipes
    )


def finish(process):
    """The kernel's result, and whether it had to be compiled."""
    out, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    return int(out), "astrozoo: compiling a test" in errors


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_the_cache_follows_every_edit_that_matters_and_no_other(project):
    assert finish(start(project)) == (1110, True)
    edit(project / "callee.py", "@rule\ndef inner", "# A comment.\n@rule\ndef inner")
    assert finish(start(project)) == (1110, False)
    for file, old, new, result in [
        ("values.json", "10", "20", 1120),
        ("callee.py", "BONUS = 100", "BONUS = 200", 1220),
        ("callee.py", "RICH = 1000", "RICH = 2000", 2220),
        ("callee.py", "+ BONUS", "- BONUS", 1820),
    ]:
        edit(project / file, old, new)
        assert finish(start(project)) == (result, True)


def test_a_rule_that_moves_to_another_module_is_compiled_again(project):
    assert finish(start(project)) == (1110, True)
    (project / "callee.py").rename(project / "moved.py")
    (project / "callee.py").write_text("from moved import worth")
    assert finish(start(project)) == (1110, True)


def returning(constant):
    """A function with this constant in its code, as Python 3.14 keeps the slice of `a[1:3]`."""
    function = eval("lambda: 12345.5")
    constants = [constant if each == 12345.5 else each for each in function.__code__.co_consts]
    function.__code__ = function.__code__.replace(co_consts=tuple(constants))
    return function


@pytest.mark.parametrize(
    ("one", "other"),
    [(slice(1, 3), slice(1, 5)), (1j, 2j), (range(3), range(4)), ((..., 1), (None, 1))],
)
def test_the_digest_tells_constants_apart(one, other):
    assert digest(returning(one)) == digest(returning(one)) != digest(returning(other))


def test_an_unknown_kind_of_value_never_gives_the_same_digest():
    constant, read = returning(object()), eval("lambda: log", {"log": object()})
    assert digest(constant) != digest(constant)
    assert digest(read) != digest(read)
    unread = eval("lambda x: x.log", {"log": object()})
    assert digest(unread) == digest(unread)


def test_processes_compile_side_by_side_and_damage_is_mended(project):
    assert [finish(process)[0] for process in [start(project) for _ in range(3)]] == [1110] * 3
    assert finish(start(project)) == (1110, False)
    (stored,) = (project / "cache").iterdir()
    content = bytearray(stored.read_bytes())
    content[len(content) // 2] ^= 1
    for damaged in (content, content[:100]):
        stored.write_bytes(damaged)
        assert finish(start(project)) == (1110, True)
    assert finish(start(project)) == (1110, False)


def test_only_one_of_several_processes_compiles(project):
    counting = (
        "from astrozoo.envs.core.compiler.cache import KernelCache as C\nsave = C.save_overload\n"
        "C.save_overload = lambda *given: (print('saved', file=sys.stderr), save(*given))\n"
    )
    (project / "main.py").write_text(f"import sys\n{counting}{KERNEL}")
    errors = [each.communicate(timeout=300)[1] for each in [start(project) for _ in range(3)]]
    assert sorted("saved" in each for each in errors) == [False, False, True]


def test_a_cache_that_cannot_be_written_is_reported_and_done_without(project):
    out, errors = start(project, cache="values.json/cache").communicate(timeout=300)
    assert int(out) == 1110
    assert "set ASTROZOO_CACHE_DIR to a writable folder" in errors


PLAYOUT = f"""
import hashlib, numpy as np
from astrozoo import envs
batch, rng, seen = envs.make_batch({DICE!r}, 16), np.random.default_rng(0), hashlib.sha256()
step = batch.reset(seed=0)
for _ in range(200):
    step = batch.step(envs.sample_actions(step.action_mask, rng))
    seen.update(step.observation.tobytes() + step.action_mask.tobytes())
print(seen.hexdigest())
"""


@pytest.mark.parametrize(("processor", "needs"), [("x86-64", "sse2"), ("x86-64-v3", "avx2")])
def test_older_processors_play_the_same_games(processor, needs):
    """The dice game uses every vector primitive, and LLVM lowers those for each kind anew."""
    if not llvmlite.binding.get_host_cpu_features().get(needs):
        pytest.skip(f"This processor lacks {needs}.")
    older = os.environ | {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""}
    command = [sys.executable, "-c", PLAYOUT]
    assert subprocess.check_output(command, env=older) == subprocess.check_output(command)


def first_rolls(batch):
    return batch.step([6] * len(batch)).observation.tobytes()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_threaded_batch_works_in_a_child_process(method):
    batch = envs.make_batch(DICE, 8, threads=2)
    batch.reset(seed=0)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        theirs = pool.submit(envs.Batch.step, batch, [6] * 8).result(timeout=300)
    assert theirs.observation.tobytes() == first_rolls(batch)


def test_playing_imports_nothing_heavy():
    program = (
        "import sys; from astrozoo import agents, arena, cli, envs;"
        f"envs.make({DICE!r}).reset();"
        "heavy = {'scipy.linalg', 'torch', 'pandas', 'matplotlib', 'ray', 'starlette'};"
        "print(*heavy & sys.modules.keys())"
    )
    envs.warm(DICE)
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
