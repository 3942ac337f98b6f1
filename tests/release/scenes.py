"""Seeded environments in mid-game, and digests of how they play on."""

import hashlib
from functools import cache, partial
from pathlib import Path

import gymnasium
import numpy as np
from release import players
from release.pins import DICE, GAMES, PRINCE, STARFARERS, TRUCKER, digest

from astrozoo import agents, envs, training
from astrozoo.agents.scripted import scripted_agent
from astrozoo.agents.search import search_agent

RELEASED_WEIGHTS = {
    DICE: "04d1eed4f9e835ea",
    PRINCE: "5319e3905d54c92e",
    TRUCKER: "f451c5c635f72f74",
    STARFARERS: "d8880406d5336688",
}
SHORT = {"target_wins": 1}


@cache
def released_weights(game):
    """The file behind the release's `pretrained`, whatever its name is today."""
    for path in Path(agents.__file__).parent.rglob("*.safetensors"):
        if hashlib.sha256(path.read_bytes()).hexdigest().startswith(RELEASED_WEIGHTS[game]):
            return path
    raise AssertionError(f"The released weights for {game} no longer come with the package.")


def pretrained(game):
    agent = agents.make(released_weights(game), game)
    agent.name = "pretrained"  # not the path, which would end up in pickles
    return agent


def pick(masks, turn):
    """A legal action for each mask, by arithmetic, since NumPy's generators may change."""
    masks = np.atleast_2d(masks)
    draws = (turn + 1) * (np.arange(len(masks)) + 3) * 2_654_435_761 // 128
    ranks = draws % np.maximum(masks.sum(axis=1), 1)
    return (masks.cumsum(axis=1) > ranks[:, None]).argmax(axis=1)


def play_aec(env, steps, bot=None):
    seen = []
    for turn, agent in enumerate(env.agent_iter(steps)):
        shown, reward, terminated, truncated, _ = env.last()
        action = None
        if not (terminated or truncated):
            action = bot.choose(env) if bot else int(pick(shown["action_mask"], turn)[0])
        seen.append(digest(agent, shown, reward, terminated, truncated, action))
        env.step(action)
    return [seen, env.scores, env.state(), dict(env.view("player_0"))]


def play_parallel(env, steps):
    seen = []
    for turn in range(steps):
        if not env.agents:
            seen.append(env.reset()[0])
        masks = [env.observe(agent)["action_mask"] for agent in env.agents]
        seen.append(env.step(dict(zip(env.agents, pick(masks, turn).tolist(), strict=True)))[:4])
    return [seen, env.scores, env.state()]


def step_fields(step):
    names = "observation", "action_mask", "seat", "rewards", "scores", "terminated", "truncated"
    return [*(getattr(step, name) for name in names), len(step.final_state)]


def decision_fields(decisions):
    names = "observation", "action_mask", "seat", "game_id", "deal", "move", "game", "view"
    # The releases showed all 64 bits of `deal`, as a number that could be negative.
    deal = decisions._infos["deal"]
    assert not ((decisions.deal ^ deal) << 1).any()
    return [deal if name == "deal" else getattr(decisions, name) for name in names]


def play_batch(batch, steps):
    step, seen = batch.observe(), []
    for turn in range(steps):
        step = batch.step(pick(step.action_mask, turn))
        seen.append(step_fields(step))
    worlds = batch.observe(0, batch.resample(seat=0, seed=1, copies=2))
    return [seen, decision_fields(batch.decisions()), batch.state(), worlds.observation]


def play_single(env, steps):
    seen = []
    for turn in range(steps):
        *result, info = env.step(int(pick(env.action_masks(), turn)[0]))
        seen.append([result, info["action_mask"], info["seat"]])
        if result[2] or result[3]:
            seen.append(env.reset()[0])
    return seen


def play_vector(env, steps):
    seen = []
    for turn in range(steps):
        *result, infos = env.step(pick(env.action_masks(), turn))
        seen.append([result, infos["action_mask"], infos["seat"], list(infos.get("final_obs", []))])
    return seen


def play_sb3(env, steps):
    seen = []
    for turn in range(steps):
        *result, infos = env.step(pick(env.action_masks(), turn))
        keys = "terminal_observation", "TimeLimit.truncated", "episode"
        seen.append([result, [[info.get(key) for key in keys] for info in infos]])
    return seen


def play_agent(agent, steps):
    batch = envs.make_batch(agent.game, 2, **({"players": 1} if agent.name == "optimal" else {}))
    batch.reset(seed=5)
    return [step_fields(batch.step(agent.act(batch.decisions()))) for _ in range(steps)]


def play_on(thing):
    """Digests of what follows, and of the log before and after, where there is one."""
    if isinstance(thing, envs.Step):
        return {"play": digest(step_fields(thing))}
    if isinstance(thing, envs.Decisions):
        actions = agents.make("scripted", thing.game).act(thing)
        return {"play": digest(decision_fields(thing), actions), "log": digest(thing.log(0))}
    for kind, play in (
        (agents.Agent, play_agent),
        (gymnasium.vector.VectorEnv, play_vector),
        (training.GameVecEnv, play_sb3),
    ):
        if isinstance(thing, kind):
            return {"play": digest(play(thing, 30))}
    if isinstance(thing, envs.Batch):
        play, log = play_batch, lambda: thing.decisions().log(1)
    elif isinstance(thing, gymnasium.Env):
        play, log = play_single, thing.log
    else:
        play, log = play_aec if isinstance(thing, envs.AECGame) else play_parallel, thing.log
    result = {"log before": digest(log()), "play": digest(play(thing, 40)), "log": digest(log())}
    thing.reset()
    return result | {"next episode": digest(play(thing, 5))}


def aec(game, steps=25, start=None, **settings):
    env = envs.make(game, **settings)
    env.reset(seed=1, options=start)
    play_aec(env, steps)
    return env


def resampled(game):
    env = aec(game).resample("player_1", seed=2)
    play_aec(env, 3)
    return env


def edited(game):
    env = aec(game)
    env.game_state = aec(game, 12).game_state.copy()
    play_aec(env, 3)
    return env


def positions(game):
    return {"game_state": batch(game, 7).game_state.copy()}


def parallel(**settings):
    env = envs.make_parallel(PRINCE, **settings)
    env.reset(seed=2)
    play_parallel(env, 11)
    return env


def batch(game, steps=25, start=None, **settings):
    games = envs.make_batch(game, 3, **settings)
    games.reset(seed=3, options=start)
    play_batch(games, steps)
    return games


def single(game, start=None, **settings):
    env = gymnasium.make(f"astrozoo/{game}-v0", **settings)
    env.reset(seed=4, options=start)
    play_single(env, 9)
    return env


def vector(game, **settings):
    env = gymnasium.make_vec(f"astrozoo/{game}-v0", 3, **settings)
    env.reset(seed=5)
    play_vector(env, 9)
    return env


def sb3(game, league=None, **settings):
    env = training.make_vec_env(game, 4, seed=6, **settings)
    if league:
        env.set_opponents(league, shares=range(1, len(league) + 1))
    env.reset()
    play_sb3(env, 9)
    return env


def against(make, opponent):
    return make(DICE, opponents=opponent(), **SHORT)


MIXED = ["scripted", players.middle, "random"]
OPPONENTS = {
    "search": lambda: "search:20",
    "pretrained": lambda: pretrained(DICE),
    "function": lambda: players.middle,
    "object": players.Counter,
}
YARD = {"phases": ["reach", "weld"], "autopilot": "scripted:hasty", "players": 2, "rounds": 1}

SCENES = {
    "aec-truncating": partial(aec, DICE, max_steps=50, reward="score", render_mode="ansi"),
    "aec-max_cycles": partial(aec, DICE, players=3, max_cycles=15, on_illegal="forfeit"),
    "aec-over": partial(aec, DICE, 11, max_steps=10),
    "aec-positions": lambda: aec(DICE, 5, positions(DICE)),
    "aec-edited": partial(edited, PRINCE),
    "parallel": parallel,
    "parallel-short": partial(parallel, players=3, max_turns=3, reward="score"),
    "batch-restarting": partial(batch, DICE, players=3, threads=2, **SHORT),
    "batch-no_autoreset": partial(batch, DICE, 5, autoreset=False, max_steps=60, reward="score"),
    "batch-positions": lambda: batch(DICE, 5, positions(DICE), max_steps=20),
    "single-positions": lambda: single(DICE, positions(DICE), max_steps=30),
    "single-seat": partial(single, DICE, seat=2, players=3, reward="score", **SHORT),
    "vector-same_step": partial(vector, DICE, autoreset_mode="same_step", **SHORT),
    "vector-truncating": partial(vector, PRINCE, max_steps=30),
    "sb3-league": partial(sb3, DICE, MIXED, players=3, **SHORT),
    "sb3-truncating": partial(sb3, PRINCE, max_steps=30),
    "step": lambda: batch(DICE).observe(),
    "decisions": lambda: batch(PRINCE).decisions(),
    "agent-random": partial(agents.make, "random", DICE, seed=7),
    "agent-style": partial(agents.make, "scripted:raider", PRINCE, seed=7),
    "agent-weights": partial(scripted_agent, DICE, weights={"enough": 12.0}),
    "agent-search": partial(search_agent, DICE, seed=7, budget=30, margin=0.1),
    "agent-optimal": partial(agents.make, "optimal", DICE),
    "agent-pretrained": partial(pretrained, DICE),
    "agent-function": partial(agents.make, players.middle, DICE),
}
for _game in GAMES:
    SCENES[f"aec-resampled-{_game}"] = partial(resampled, _game)
    SCENES[f"agent-scripted-{_game}"] = partial(agents.make, "scripted", _game, seed=7)
    for _make in (aec, batch, single, vector, sb3):
        SCENES[f"{_make.__name__}-{_game}"] = partial(_make, _game)
for _game in (PRINCE, TRUCKER, STARFARERS):
    SCENES[f"agent-search-{_game}"] = partial(agents.make, "search:8", _game)
for _make in (single, vector, sb3):
    for _name, _opponent in OPPONENTS.items():
        SCENES[f"{_make.__name__}-{_name}"] = partial(against, _make, _opponent)
    SCENES |= {
        f"{_make.__name__}-mixed": partial(_make, DICE, opponents=MIXED, players=4, **SHORT),
        f"{_make.__name__}-phases": partial(_make, TRUCKER, **YARD),
        f"{_make.__name__}-skip_forced": partial(_make, PRINCE, skip_forced=True, players=3),
    }
NOT_PICKLED = {"decisions"}  # the release cannot


def whole_game(game):
    """Scripted bots, from the deal to the last reward."""
    env = envs.make(game)
    env.reset(seed=8)
    seen = play_aec(env, 10**6, agents.make("scripted", game, seed=8))
    return {"play": digest(seen), "steps": len(seen[0]), "scores": env.scores}


def results_told():
    """What an opponent's `end` hears, in each interface that seats opponents."""
    told = {}
    for make in (single, vector, sb3):
        opponent = players.Counter()
        play_on(make(DICE, opponents=opponent, players=3, **SHORT))
        # The release did not tell of the game that the single env's `reset` gives up.
        ended = {key: rewards for key, rewards in opponent.results.items() if rewards != [0]}
        told[make.__name__] = {"games": len(ended), "told": digest(ended)}
    return told
