"""Every position and every action can be shown to a person."""

from xml.etree import ElementTree

from .. import envs
from .case import Case, Options, check
from .play import env_at


@check()
def every_phase_is_shown(case: Case, options: Options) -> None:
    """In every phase there is a text and a picture, and each legal move has words of its own."""
    for state in case.samples[:, None]:
        env = env_at(case.game, state, **options)
        moves = list(env.legal_moves().values())
        assert all(moves), "`explain` gives a move no words"
        assert len(set(moves)) == len(moves), f"`explain` gives two moves the same words: {moves}"
        assert env.describe(env.agent_selection), "`describe` gives no text"
        for shape in ElementTree.fromstring(env.draw(env.agent_selection)).iter():
            for action in map(int, shape.get("data-action", "").split()):
                assert action in case.spec.action_space, f"a shape stands for action {action}"


@check()
def actions_have_names(case: Case, options: Options) -> None:
    """Every action has a name of its own."""
    env = envs.make(case.game)
    for action, name in enumerate(case.spec.action_names):
        assert env.action_id(env.action_name(action)) == action, f"two actions are named {name!r}"
