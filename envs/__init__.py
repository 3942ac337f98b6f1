from .core.batch import Batch
from .core.registry import add_game
from .core.sampling import sample_actions
from .core.terms import Terms


def make_batch(game, size, threads=1, autoreset=True, keep_log=True, **options):
    return Batch(Terms.parse(game, **options), size, threads, autoreset, keep_log)


from .builtin import GAMES

for _name in GAMES:
    add_game(_name, f"astrozoo.envs.{_name}")
