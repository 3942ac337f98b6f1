"""Writes the pins, with a checkout of the release installed, or on the path as `astrozoo`.

    PYTHONPATH=PARENT_OF_THE_CHECKOUT:tests python -m release.record

Never run it against later code: a pin that fails means that the release's users would notice. The
one exception is the digests of logs, in games.json. They follow a correction of a log's wording,
which the golden playthroughs show line by line.
"""

import contextlib
import json
import os
import pickle
import zipfile
from pathlib import Path
from unittest import mock

from release import interface, matches, scenes
from release.pins import DICE, FOLDER, GAMES

from astrozoo import training

RECIPE = {
    "steps": 1024,
    "leg_steps": 256,
    "envs": 16,
    "head_start": 4,
    "eval_games": 8,
    "snapshots": 2,
    "optimizer": "muon",
    "bfloat16": False,
    "tables": [{"players": 2}],
    "options": {"target_wins": 1},
    "network": {
        "width": 8,
        "depth": 1,
        "levels": [],
        "groups": [{"fields": ["faces"], "blocks": ["KEEP"], "width": 4, "pooled": 2}],
    },
    "stages": [
        {"kind": "imitation", "teacher_plays": [1, 0], "opponents": {"bot": 1}, "epochs": 1},
        {"share": 3, "imitation": [0.1, 0], "shaping": [0.1, 0], "epochs": 1},
    ],
}


def write(name, value):
    Path(f"{name}.json").write_text(json.dumps(value, indent=1) + "\n", "utf-8")


def record_scenes():
    Path("pickles").mkdir()
    digests = {}
    for name, make in scenes.SCENES.items():
        digests[name] = scenes.play_on(make())
        if name not in scenes.NOT_PICKLED:
            content = pickle.dumps(make(), protocol=4)
            assert scenes.play_on(pickle.loads(content)) == digests[name], name
            Path("pickles", f"{name}.pickle").write_bytes(content)
    whole = {game: scenes.whole_game(game) for game in GAMES}
    write("games", {"scenes": digests, "whole": whole, "told": scenes.results_told()})


def record_matches():
    def interrupt(done, total):
        if done >= total // 2:
            raise KeyboardInterrupt

    with contextlib.suppress(KeyboardInterrupt):
        matches.tournament(out="unfinished_tournament", chunk=2, progress=interrupt)
    matches.stored_match(out="finished_match")
    matches.stored_match(2, record="replays")
    Path("report.pickle").write_bytes(pickle.dumps(matches.tournament(), protocol=4))
    summaries = {name: matches.summary(play()) for name, play in matches.MATCHES.items()}
    write("matches", {"reports": summaries, "collection": matches.collection()})


def record_run():
    """A run that is stopped after the second of its four checkpoints."""
    replace, checkpoints = os.replace, []

    def replace_and_stop(source, target):
        replace(source, target)
        if Path(target).name == "checkpoint.safetensors":
            checkpoints.append(target)
            if len(checkpoints) == 2:
                raise KeyboardInterrupt

    with mock.patch("os.replace", replace_and_stop), contextlib.suppress(KeyboardInterrupt):
        training.train(DICE, "run", config=RECIPE, progress=False)
    for path in Path("run", "tensorboard").iterdir():
        path.rename(path.with_name("events.out.tfevents.0"))  # in place of the machine's name
    assert zipfile.is_zipfile("run/model.zip")


def record_interface():
    things = {path: interface.resolve(path) for path in interface.public_paths()}
    names = {
        path: interface.describe(thing) if interface.is_described(path, thing) else {}
        for path, thing in things.items()
    }
    objects = {kind: interface.describe(each) for kind, each in interface.objects().items()}
    write("signatures", {"names": names, "objects": objects})
    write(
        "interface",
        {
            "exports": interface.exports(),
            "games": {game: interface.game(game) for game in GAMES},
            "commands": interface.commands(),
            "match --json": interface.keys_of(matches.stored_match(2).to_dict()),
        },
    )


if __name__ == "__main__":
    FOLDER.mkdir()  # refuses to replace pins
    with contextlib.chdir(FOLDER):
        record_scenes()
        record_matches()
        record_run()
        record_interface()
    for lock in FOLDER.rglob(".lock"):
        lock.unlink()
