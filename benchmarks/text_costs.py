"""What a text agent costs for one seat of one game, under the default and the short options.

The scripted bot writes the replies, one move or one whole deal each, so none is unreadable.
"""

import copy
import itertools
from typing import Any

from astrozoo import agents, envs

GAMES = 10


def scripted_reply(env: Any, bot: agents.Agent) -> str:
    """The scripted bot's move in words. For a deal it looks ahead to the last card."""
    action = bot.choose(env)
    if not env.action_name(action).startswith("offer "):
        return f"Move: {env.legal_moves()[action]}"
    ahead, seat, names = copy.deepcopy(env), env.agent_selection, []
    while ahead.agent_selection == seat:
        names.append(ahead.action_name(action := bot.choose(ahead)))
        ahead.step(action)
        if not any(words.startswith("ask for") for words in ahead.legal_moves().values()):
            break
    gives, gets = (
        " and ".join(name.removeprefix(verb) for name in names if name.startswith(verb))
        for verb in ("offer ", "request ")
    )
    return f"Move: offer {gives} for {gets}"


def play(game: str, seed: int, **options: Any) -> tuple[Any, Any]:
    """One game with a text agent in one seat and scripted bots in the others."""
    env, bot = envs.make(game, **options), agents.make("scripted", game)
    text = agents.text_agent(game, lambda _: scripted_reply(env, bot), concurrency=1)
    env.reset(seed=seed)
    seat = env.possible_agents[seed % len(env.possible_agents)]
    for agent in env.agent_iter():
        env.step((text if agent == seat else bot).choose(env))
    return env, text


def main() -> None:
    print("| game | options | calls | prompt characters | of them the rule book |")
    print("|---|---|---|---|---|")
    for game, is_short in itertools.product(envs.games(), (False, True)):
        options = envs.spec(game).short_game if is_short else {}
        if is_short and not options:
            continue
        usages = [play(game, seed, **options)[1].usage for seed in range(GAMES)]
        calls, size = (
            sum(u[key] for u in usages) / GAMES for key in ("calls", "prompt_characters")
        )
        share = calls * len(envs.spec(game, **options).rulebook) / size
        shown = ", ".join(f"`{name}={value}`" for name, value in options.items()) or "default"
        print(f"| `{game}` | {shown} | {calls:.0f} | {round(size, -3):,.0f} | {share:.0%} |")


if __name__ == "__main__":
    main()
