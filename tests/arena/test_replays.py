import copy
import pickle

import pytest
from PIL import Image

from astrozoo import agents, arena, envs
from astrozoo.envs import AstrozooError
from support import DICE, Mixed, every_game, is_over, play_on, quick


def saved(env, folder, *names):
    env.save_replay(folder / "a game.replay", *names)
    return arena.load_replay(folder / "a game.replay")


@every_game
def test_a_replay_shows_what_the_env_showed(game, tmp_path):
    env, player = envs.make(game, record=tmp_path, max_steps=120, **quick(game)), Mixed(game)
    env.reset(seed=2**64 - 1)
    env.reset()
    texts, moves = [env.describe(1)], [None]
    while not is_over(env):
        seat, action = env.possible_agents.index(env.agent_selection), player.choose(env)
        moves.append((seat, action, env.action_name(action), env.legal_moves()[action]))
        env.step(action)
        texts.append(env.describe(1))
    [file] = tmp_path.iterdir()
    replay = arena.load_replay(file)
    assert (replay.seed, replay.episode, replay.check()) == (2**64 - 1, 1, None)
    assert [replay.describe(step, "player_1") for step in range(len(replay))] == texts
    assert [replay.move(step) for step in range(len(replay))] == moves
    assert replay.log() == env.log()
    assert replay.draw(-1) == env.draw()
    assert replay.state(-1).tobytes() == env.game_state.tobytes()
    assert replay.scores == list(env.scores.values())


def test_a_run_records_each_game_as_it_ended(tmp_path):
    def reckless(observation, mask):
        return mask.argmax() if int(observation.sum() * 10) % 20 else -1

    report = arena.match(DICE, [reckless, "scripted"], 40, record=tmp_path, max_steps=30)
    frame = report.to_pandas()
    assert set(frame.ending) == {"ended", "truncated", "forfeit"}
    assert set(frame.replay) == set(map(str, tmp_path.iterdir()))
    for game, rows in frame.groupby("game_id"):
        replay = report.replay(game)
        assert (replay.ending, replay.check()) == (rows.ending.iloc[0], None)
        assert (replay.agents, len(replay)) == (list(rows.agent), rows.moves.sum() + 1)
        assert replay.winners == list(rows.seat[(rows.win > 0) & (rows.ending != "forfeit")])
        assert replay.offender == next(iter(rows.seat[rows.illegal]), None)
    arena.match(DICE, ["random"], 2, record=tmp_path)
    assert len(list(tmp_path.iterdir())) == 42


def test_no_copy_records_and_no_game_overwrites_another(tmp_path):
    env, bot = envs.make(DICE, record=tmp_path), agents.make("random", DICE)
    env.reset(seed=0)
    twins = copy.copy(env), pickle.loads(pickle.dumps(env)), env.resample("player_0", seed=1)
    for twin in twins:
        play_on(twin, bot)
    assert not list(tmp_path.iterdir())
    for _ in range(2):
        env.reset(seed=0)
        for _ in env.agent_iter():
            env.step(bot.choose(env))
    assert {file.stem for file in tmp_path.iterdir()} == {f"{DICE}-0-0", f"{DICE}-0-0-2"}


def test_an_envs_forfeit_is_stored_as_one(tmp_path):
    env = envs.make(DICE, on_illegal="forfeit")
    env.reset(seed=0)
    offender = env.agent_selection
    with pytest.warns(UserWarning, match="forfeited"):
        env.step(env.action_id("target +1"))
    replay = saved(env, tmp_path)
    assert (len(replay), replay.result, replay.check()) == (1, f"Forfeited by {offender}.", None)


@pytest.mark.parametrize("start", ["edit", "pool"])
def test_a_game_from_a_position_is_saved_from_there(tmp_path, start):
    env, bot = envs.make(DICE), agents.make("random", DICE)
    env.reset(seed=0)
    play_on(env, bot, steps=9)
    if start == "edit":
        env.game_state["players"]["total"][0, 0] = 2
    else:
        env.reset(seed=4, options={"game_state": env.game_state.copy()})
    play_on(env, bot, steps=3)
    replay = saved(env, tmp_path)
    assert (len(replay), replay.ending, replay.check()) == (4, "unfinished", None)
    assert replay.log() == env.log()


def test_a_replay_displays_and_animates(tmp_path):
    env = envs.make(DICE)
    env.reset(seed=0)
    play_on(env, agents.make("random", DICE))
    replay = saved(env, tmp_path, ["<b>me</b>", "you"])
    assert "<svg" in replay._repr_html_()
    assert "&lt;b&gt;me&lt;/b&gt; (player_0)" in replay._repr_html_()
    with Image.open(replay.to_gif(tmp_path / "new" / "game.gif", viewer=0, frames=3)) as gif:
        assert (gif.format, gif.n_frames) == ("GIF", 3)
    for call, message in [
        (lambda: replay.describe(len(replay)), "step must be"),
        (lambda: replay.draw(0, 2), "seat must be"),
        (lambda: saved(env, tmp_path, ["me"]), "2 names"),
        (lambda: env.save_replay(tmp_path), "Cannot write"),
        (lambda: arena.match(DICE, "random", 2).replay(0), "record=FOLDER"),
    ]:
        with pytest.raises(AstrozooError, match=message):
            call()
