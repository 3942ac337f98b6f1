"""One short playthrough for each game, which no change of speed or style may alter.

After a deliberate change of the rules or their words, run with ASTROZOO_NEW_GOLDEN=1.
"""

import os
from pathlib import Path

from astrozoo.conformance.golden import compare_golden, write_golden
from support import case_file, every_game


@every_game
def test_golden_playthrough(game):
    file = case_file(game)
    path = Path(file.__file__).with_name("golden.txt")
    if os.environ.get("ASTROZOO_NEW_GOLDEN"):
        write_golden(game, path, **file.GOLDEN)
    compare_golden(game, path, **file.GOLDEN)
