"""Every game passes every check of `conformance.check_game`, and none is inconclusive."""

import pytest

from astrozoo.conformance.case import CHECKS
from support import cases, label


@pytest.mark.parametrize(
    ("check", "case", "table"),
    [
        pytest.param(check, case, table, id=f"{check.name}-{label(case.game, table)}")
        for case in cases()
        for check in CHECKS
        for table in check.tables(case)
    ],
)
def test_check(check, case, table):
    check.run(case, table)
