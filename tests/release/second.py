"""The calls that made the files of commit 70b33cf. To write them, with that commit on the path:

    PYTHONPATH=PARENT_OF_THE_CHECKOUT:tests python -m release.second

The calls run in the stored folder, or in a copy of it, since a journal holds its bots' paths.
"""

import contextlib
import json
import pickle
import re
from functools import partial
from pathlib import Path
from unittest import mock

from release import matches, players, scenes
from release.pins import DICE, GAMES, PRINCE, STARFARERS, TRUCKER, digest

from astrozoo import agents, arena, training
from astrozoo.agents.search import search_agent

FOLDER = Path(__file__).parents[1] / "stored" / "70b33cf"
BOT = "def act(observation, action_mask):\n    return action_mask.nonzero()[0][-1]\n"
SHORT = {"workers": 1, "target_wins": 1}
EXPERT_RECIPE = {"steps": 4000, "leg_steps": 2000, "eval_games": 4, "tables": [{}], "snapshots": 1}
EXPERT_RECIPE["stages"] = [{"games": 40}]

# Each takes the number of games, and any further arguments.
JOURNALS = {
    "users_match": partial(arena.match, DICE, ["bot.py:act", "scripted"], **SHORT),
    "live_match": partial(arena.match, DICE, [players.middle, "expert:4"], **SHORT),
    "users_tournament": partial(
        arena.tournament, DICE, ["bot.py:act", "pretrained:v1"], players=4, **SHORT
    ),
    "built_in_tournament": partial(
        arena.tournament, DICE, ["search:8", "pretrained:v1"], players=4, **SHORT
    ),
    "lone_match": partial(arena.match, DICE, ["scripted:style.json"], **SHORT),
}
PICKLES = {
    "agent-expert": partial(agents.make, "expert:8", DICE, seed=7),
    "agent-guided": lambda: search_agent(DICE, 7, 8, policy=agents.make("scripted", DICE)),
    "agent-habit": partial(agents.make, "scripted:gouger", STARFARERS, seed=7),
    "agent-tempered": partial(agents.make, "pretrained:v1", DICE, seed=7, temperature=0.5),
    "aec-full": partial(scenes.aec, STARFARERS, observation="full"),
    "batch-narrow": partial(scenes.batch, TRUCKER, narrow=True),
    "parallel-cycles": partial(scenes.parallel, max_cycles=30),
    "sb3-held_out": partial(scenes.sb3, DICE, opponents="scripted:sniper"),
    "sb3-self": partial(scenes.sb3, DICE, opponents="self"),
    "single-object": partial(scenes.single, DICE, opponents=players.Counter()),
    "vector-limited": partial(scenes.vector, PRINCE, max_episode_steps=12),
    **{f"aec-resampled-{game}": partial(scenes.resampled, game) for game in GAMES},
}


def first_listed(prompt):
    return "Move: " + re.search(r"# Your moves\n\n(\d+)", prompt)[1]


def benchmark(**settings):
    return arena.benchmark(PRINCE, "scripted:trader", quick=True, workers=1, **settings)


def converse():
    bot = agents.text_agent(DICE, first_listed, transcripts="transcripts")
    return arena.match(DICE, [bot, "scripted"], 2, fresh_deals=True, **SHORT)


def train_expert(**settings):
    return training.train(DICE, "expert_run", agent="expert", progress=False, **settings)


def record():
    Path("bot.py").write_text(BOT)
    style = arena.tune(DICE, "scripted:timid", 200, habits=True, out="style.json")
    data = arena.collect(DICE, ["scripted", "pretrained:v1"], 2, out="collection", **SHORT)
    training.exploit(DICE, "random", games=24, attacks="exploiters,cma", out="exploit")
    train_expert(config=EXPERT_RECIPE)
    converse()
    pins = {
        "style": digest(style.bot.weights),
        "collection": {name: digest(data[name]) for name in data},
        "expert": scenes.play_on(agents.make("expert_run", DICE)),
        "journals": {},
        "pickles": {},
    }
    Path("pickles").mkdir()
    with mock.patch.object(arena.Report, "save"):  # it only repeats what the journal holds
        Path("pickles/scorecard.pickle").write_bytes(pickle.dumps(benchmark(out="benchmark"), 4))
        for name, play in JOURNALS.items():
            play(16, out=name)
            pins["journals"][name] = matches.summary(play(24))
    Path("pickles/report.pickle").write_bytes(pickle.dumps(JOURNALS["users_tournament"](24), 4))
    for name, make in PICKLES.items():
        content = pickle.dumps(make(), 4)
        Path("pickles", f"{name}.pickle").write_bytes(content)
        pins["pickles"][name] = scenes.play_on(pickle.loads(content))
    Path("pins.json").write_text(json.dumps(pins, indent=1) + "\n")


if __name__ == "__main__":
    FOLDER.mkdir()  # refuses to replace pins
    with contextlib.chdir(FOLDER):
        record()
    for lock in FOLDER.rglob(".lock"):
        lock.unlink()
    for path in FOLDER.rglob("events.out.tfevents.*"):
        path.rename(path.with_name("events.out.tfevents.0"))  # in place of the machine's name
