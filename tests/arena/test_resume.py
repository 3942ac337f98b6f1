import contextlib
import json
import shutil
import zlib

import numpy as np
import pytest

from astrozoo import arena
from astrozoo.agents import neural
from astrozoo.arena.play import journal
from astrozoo.envs import AstrozooError
from support import DICE


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr(arena.Report, "save", lambda *_, **__: None)


def run(out, games=40, agents=("scripted", "random"), **more):
    """The report, and how many games were there at the start."""
    counts = []
    more = {"chunk": 4, "progress": lambda done, _: counts.append(done)} | more
    return arena.match(DICE, agents, games, out=out, **more), counts[:1]


def test_an_interrupted_run_resumes_with_nothing_lost_or_counted_twice(tmp_path):
    def interrupt(done, total):
        if done == 16:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, progress=interrupt)
    expected = run(None)[0].to_pandas()
    for already in (16, 40):
        report, saved = run(tmp_path, chunk=3)
        assert saved == [already]
        assert report.to_pandas().equals(expected)


def test_a_longer_run_carries_on_and_a_shorter_one_is_refused(tmp_path):
    run(tmp_path)
    report, saved = run(tmp_path, games=60)
    assert (saved, report.to_dict()) == ([40], run(None, games=60)[0].to_dict())
    with pytest.raises(AstrozooError, match="more than the 20 games"):
        run(tmp_path, games=20)


def test_faults_and_long_chunks_survive_a_resume(tmp_path, bot, monkeypatch):
    monkeypatch.setattr(journal, "_GAMES_PER_LINE", 6)
    how = {"agents": [bot("failing"), "random"], "on_error": "forfeit", "resume": True}
    (first, _), (again, saved) = run(tmp_path, **how), run(tmp_path, **how)
    assert (saved, again[0].errors, again[0].first_error) == ([40], 40, first[0].first_error)


def test_another_run_is_refused_and_the_file_is_untouched(tmp_path):
    run(tmp_path)
    before = (tmp_path / journal.FILE).read_bytes()
    for change, message in [
        ({"seed": 1}, "seed=0, not 1"),
        ({"players": 3}, "players=2, not 3"),
        ({"max_steps": 9}, "max_steps=None, not 9"),
        ({"agents": ["random", "scripted"]}, "agents="),
        ({"agents": {"scripted": "random", "random": "random"}}, "'scripted' have changed"),
    ]:
        with pytest.raises(AstrozooError, match=message):
            run(tmp_path, **change)
    assert (tmp_path / journal.FILE).read_bytes() == before


def test_a_bot_that_was_edited_is_another_bot(tmp_path):
    (file := tmp_path / "my bot.py").write_text("def act(_, mask): return mask.argmax()")
    run(tmp_path, games=2, agents=[f"{file}:act"])
    file.write_text("def act(_, mask): return mask.nonzero()[0][-1]")
    with pytest.raises(AstrozooError, match="have changed since"):
        run(tmp_path, games=2, agents=[f"{file}:act"])


def test_weights_that_were_trained_further_are_another_bot(tmp_path):
    class Network(neural.Network):
        def logits(self, observation, mask):
            return mask * self.arrays["logits"]

    def agent(weights):
        return neural.NeuralAgent("mine", DICE, Network(None, {"logits": weights}).logits, 1, 0)

    run(tmp_path, games=2, agents=[agent(np.ones(1))])
    assert run(tmp_path, games=2, agents=[agent(np.ones(1))])[1] == [2]
    with pytest.raises(AstrozooError, match="'mine' have changed since"):
        run(tmp_path, games=2, agents=[agent(np.zeros(1))])


def test_two_runs_cannot_share_a_folder(tmp_path):
    with pytest.raises(AstrozooError, match="Another run is writing"):
        run(tmp_path, progress=lambda *_: run(tmp_path))


def test_a_damaged_journal_costs_only_time_or_is_refused_in_one_line(tmp_path):
    expected, path = run(tmp_path)[0].to_dict(), tmp_path / journal.FILE
    sound, rng, outcomes = path.read_bytes(), np.random.default_rng(0), set()
    for at, byte, kind in rng.integers((len(sound), 256, 3), size=(60, 3)).tolist():
        ends = [b"", bytes([byte]) + sound[at + 1 :], sound[at // 2 :]]
        path.write_bytes(sound[:at] + ends[kind])
        try:
            assert run(tmp_path)[0].to_dict() == expected
            assert run(tmp_path)[1] == [40]
            outcomes.add("resumed")
        except AstrozooError as error:
            outcomes.add("refused" if str(error).isprintable() else str(error))
    assert outcomes == {"resumed", "refused"}


def test_forged_lines_load_or_are_refused(tmp_path):
    run(tmp_path, games=8)
    magic, heading, line = (tmp_path / journal.FILE).read_bytes().splitlines(keepends=True)
    entry, refused = json.loads(line[9:]), 0
    bomb = journal.base64.b64encode(zlib.compress(bytes(10**7))).decode()
    ones = journal.base64.b64encode(zlib.compress(b"\x7f" * 8 * 21)).decode()
    values = [None, -1, 3, 10**30, 1e400, "x", bomb, ones, [], [1e300] * 2, [[0, 9, "error", ""]]]
    for key in entry:
        for value in values:
            (tmp_path / journal.FILE).write_bytes(
                magic + heading + journal._line(entry | {key: value})
            )
            refused += 1
            with contextlib.suppress(AstrozooError):
                json.dumps(run(tmp_path, games=8)[0].to_dict(True), allow_nan=False)
                refused -= 1
    assert refused == len(entry) * len(values) - 1  # `faults` may be empty


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"game,score\n", "not a file of astrozoo's results"),
        (b"astrozoo results 2\n", "has the format 2"),
        (b"astrozoo results 1\n" + b"x" * 5000, "a line of more than"),
    ],
    ids=["foreign", "newer", "large"],
)
def test_a_file_that_is_not_ours_is_refused(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(journal, "LONGEST_LINE", 1000)
    (tmp_path / journal.FILE).write_bytes(data)
    with pytest.raises(AstrozooError, match=message):
        run(tmp_path)


def test_the_kept_journal_still_resumes(tmp_path, kept):
    shutil.copy(kept / journal.FILE, tmp_path)
    report, saved = run(tmp_path, games=8, agents=["random", "random"])
    assert (saved, [each.mean_score for each in report.agents]) == ([8], [2.125, 2.0])
