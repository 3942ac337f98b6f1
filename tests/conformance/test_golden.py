"""One short playthrough for each game, which no change of speed or style may alter.

After a deliberate change of the rules or their words, run with ASTROZOO_NEW_GOLDEN=1.
"""

import os
from pathlib import Path

from astrozoo import agents, envs
from support import case_of, every_game, is_over

MOVE = "> "


def transcript(game, choose):
    golden = case_of(game).GOLDEN
    env = envs.make(game, **golden["options"])
    env.reset(seed=golden["seed"])
    lines, told = [], 0
    for _ in range(golden["steps"]):
        if is_over(env):
            break
        events, action = env.log(), choose(env)
        lines += [*events[told:], f"{MOVE}{env.agent_selection}: {env.action_name(action)}"]
        told = len(events)
        env.step(action)
    return "\n".join([*lines, *env.log()[told:], "", env.describe("player_0"), ""])


@every_game
def test_golden_playthrough(game):
    path = Path(case_of(game).__file__).with_name("golden.txt")
    if os.environ.get("ASTROZOO_NEW_GOLDEN"):
        path.write_text(transcript(game, agents.make("scripted", game).choose), "utf-8")
    expected = path.read_text("utf-8")
    moves = (line.split(": ", 1)[1] for line in expected.splitlines() if line.startswith(MOVE))
    assert transcript(game, lambda env: env.action_id(next(moves))) == expected
