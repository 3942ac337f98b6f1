"""What the tests of the pages and of the review share."""

import contextlib

from astrozoo.web.review import Findings, find_mistakes, find_values

SIZES = ({"width": 1366, "height": 657}, {"width": 1280, "height": 800})


def both_sizes(page):
    """Gives one page each size of a laptop's window in turn."""
    for size in SIZES:
        page.set_viewport_size(size)
        yield size


def found(replay, seat):
    """A seat's mistakes, or for None the values, worked out in this process."""
    findings, result = Findings(), None
    jobs = find_values(replay, findings) if seat is None else find_mistakes(replay, seat, findings)
    with contextlib.suppress(StopIteration):
        while True:
            result = jobs.send(result)()
    assert findings.progress == 1
    return findings.found
