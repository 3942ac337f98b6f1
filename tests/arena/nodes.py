"""Runs on two Ray nodes of this machine, of which one is killed half way. See test_cluster.py.

Ray takes over signals and logging, so this is a program: `nodes.py FUNCTION`, in an empty folder.
"""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil

from astrozoo import arena

DICE, BOT = "empire_admiral_fleet", f"{__file__}:Bot"


def wait_for(condition):
    while not condition():
        time.sleep(0.05)


def half_way():
    """Hold each node's job here, until the second node has been killed in the middle of its own."""
    if node := os.environ.get("NODE"):
        folder = Path(os.environ["MARKS"])
        if node == "second":
            (folder / "waiting").touch()
            signal.pause()
        wait_for((folder / "killed").exists)


class Bot:
    def act(self, decisions):
        if decisions.game_id.max() >= 120:
            half_way()
        return decisions.action_mask.argmax(axis=1)


@contextlib.contextmanager
def starting(node):
    """Let the processes that are started now know their node."""
    os.environ.update(NODE=node, MARKS=str(Path.cwd()))
    yield
    del os.environ["NODE"]


def require_loopback():
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            assert "dashboard.py" not in " ".join(process.cmdline()[:3])
            for link in process.net_connections():
                ends = {end.ip.removeprefix("::ffff:") for end in (link.laddr, link.raddr) if end}
                assert ends <= {"127.0.0.1", "::1"}, (process.cmdline(), link)


def on_two_nodes(run):
    """Add a node as `start_local_ray` starts one, and kill its processes once its job waits."""
    import ray
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    from astrozoo.arena.pools.ray import _on_loopback

    for mark in ("waiting", "killed"):
        Path(mark).unlink(missing_ok=True)
    settings = RayParams(
        gcs_address=ray.get_runtime_context().gcs_address,
        num_cpus=1,
        num_gpus=0,
        resources={"TPU": 0},
        object_store_memory=2**27,
        include_log_monitor=False,
        node_manager_port=0,
    )
    with starting("second"), _on_loopback():
        node = Node(settings, head=False)
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    wait_for(lambda: any(n["Alive"] and n["NodeID"] == node.node_id for n in ray.nodes()))
    faults = []

    def kill():
        wait_for(Path("waiting").exists)
        try:
            require_loopback()
        except AssertionError as error:
            faults.append(error)
        for process in [raylet, *raylet.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        Path("killed").touch()

    threading.Thread(target=kill, daemon=True).start()
    result = run(cluster="auto")
    assert Path("killed").exists()
    assert not faults, faults
    return result


def games():
    def match(**where):
        return arena.match(DICE, [BOT, "scripted"], 240, chunk=20, **where).to_pandas().to_csv()

    def benchmark(**where):
        return arena.benchmark(DICE, BOT, True, task="short", chunk=20, **where)

    def collect(**where):
        data = arena.collect(DICE, [BOT, "random"], 240, teacher="scripted", chunk=20, **where)
        return {name: array.tobytes() for name, array in data.transitions().items()}

    with starting("first"):
        arena.start_local_ray(1)
    for run in (match, benchmark, collect):
        assert on_two_nodes(run) == run(workers=1), run.__name__


def train(out, hook, **where):
    """Train two seeds by the recipe in tiny.json, and call `hook` at each step."""
    from safetensors.numpy import load_file
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

    from astrozoo import training

    class Policy(MaskableActorCriticPolicy):
        steps = 0

        def forward(self, *arguments, **settings):
            self.steps += 1
            hook(self.steps)
            return super().forward(*arguments, **settings)

    config = json.loads(Path("tiny.json").read_text())
    training.train(DICE, out, config=config, policy=Policy, seeds=2, progress=False, **where)
    return [load_file(f"{out}/seed_{seed}/checkpoint.safetensors") for seed in range(2)]


def seeds():
    def hook(steps):
        if steps == 40 and os.environ.get("NODE"):
            half_way()

    with starting("first"):
        arena.start_local_ray(1)
    there = on_two_nodes(lambda **where: train("there", hook, **where))
    np.testing.assert_equal(there, train("here", hook))
    try:
        train("refused", hook, cluster="auto", device="cuda")
    except ValueError as error:
        print(error)


def gpus():
    """Ray's GPUs are only numbers, so "auto" trains on the CPU where there is none."""
    folder = Path.cwd()

    def hook(steps):
        if steps == 1:
            (folder / f"{os.getpid()}.gpu").write_text(os.environ.get("CUDA_VISIBLE_DEVICES", ""))
            wait_for(lambda: len(list(folder.glob("*.gpu"))) >= 2)

    arena.start_local_ray(2, gpus=2)
    train("runs", hook, cluster="auto")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
