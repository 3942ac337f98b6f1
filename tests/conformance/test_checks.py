"""Every game passes every check of `conformance.check_game`, and none is inconclusive."""

import pytest

from astrozoo.conformance.case import CHECKS
from support import cases, label


@pytest.mark.parametrize(
    ("check", "case", "chosen"),
    [
        pytest.param(check, case, chosen, id=f"{check.name}-{label(case.game, chosen)}")
        for case in cases()
        for check in CHECKS
        for chosen in check.option_sets(case)
    ],
)
def test_check(check, case, chosen):
    check.run(case, chosen)
