"""Replays from other versions and other people."""

import contextlib
import json
import zlib

import numpy as np
import pytest
import safetensors.numpy

from astrozoo import arena
from astrozoo.arena.replay import reader
from astrozoo.envs import AstrozooError

FIRST_LINE = b"astrozoo replay 1\n"


class Forgery:
    """The kept replay, taken apart."""

    def __init__(self, source, folder):
        self.sound, self.path = source.read_bytes(), folder / "forged.replay"
        self.arrays = safetensors.numpy.load(zlib.decompress(self.sound[len(FIRST_LINE) :]))
        self.header = json.loads(self.arrays.pop("header").tobytes())

    def load(self, header=None, arrays=None):
        text = json.dumps(self.header | (header or {})).encode()
        changed = self.arrays | {"header": np.frombuffer(text, np.uint8)} | (arrays or {})
        body = safetensors.numpy.save({k: v.copy() for k, v in changed.items() if v is not None})
        return self.load_bytes(FIRST_LINE + zlib.compress(body))

    def load_bytes(self, data):
        self.path.write_bytes(data)
        return arena.load_replay(self.path)


@pytest.fixture
def forgery(kept, tmp_path):
    return Forgery(kept / "dice.replay", tmp_path)


def test_the_kept_replay_still_opens(kept):
    replay = arena.load_replay(kept / "dice.replay")
    assert repr(replay) == "<Replay of empire_admiral_fleet, 6 moves. Won by scripted (player_1).>"
    assert "player_0 (you)" in replay.describe(3, 0)
    assert replay.check() is None


def test_a_file_from_before_the_state_changed_opens(forgery):
    steps = len(forgery.arrays["actions"]) + 1
    older = {
        "state.pot": None,
        "state.retired": np.ones(steps, np.int8),
        "state.round_number": forgery.arrays["state.round_number"].astype(np.int64),
        "actions": forgery.arrays["actions"] + 100,
    }
    names = {int(number) + 100: name for number, name in forgery.header["action_names"].items()}
    replay, sound = forgery.load({"action_names": names}, older), forgery.load()
    assert (replay.describe(-1), replay.log()) == (sound.describe(-1), sound.log())
    assert replay.check() is None


def test_check_names_the_first_difference(forgery):
    move = forgery.load().move(5)
    at_five = f"At move 5 (player_{move.seat}: {move.name}), "
    totals = forgery.arrays["state.players.total"].copy()
    totals[1, 5:] += 7
    replay = forgery.load(arrays={"state.players.total": totals})
    assert replay.check() == at_five + "players.total[1] is 7 in the file and 0 today."
    assert "wins 7" in replay.describe(5)
    assert replay.events(5) == []

    seats = forgery.arrays["seats"].copy()
    seats[4] ^= 1
    assert forgery.load(arrays={"seats": seats}).check().endswith("'s turn today.")
    names = forgery.header["action_names"] | {str(forgery.arrays["actions"][0]): "surrender"}
    assert "surrender), that move is not legal" in forgery.load({"action_names": names}).check()
    assert "the scores are [9, 9] in the file" in forgery.load({"scores": [9, 9]}).check()
    assert forgery.load({"seed": 99}).check().startswith("At the start, ")
    options = forgery.header["options"] | {"jokers": True}
    assert "option 'jokers'" in forgery.load({"options": options}).check()


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [("current", 100, "current must be 0 to 5, not 100"), ("current", 4, "breaks an invariant")],
)
def test_a_position_is_checked_before_compiled_code_sees_it(forgery, field, value, message):
    values = np.full_like(forgery.arrays[f"state.{field}"], value)
    assert message in forgery.load({"dealt": False}, {f"state.{field}": values}).check()


def test_a_truncated_foreign_newer_or_huge_file_is_refused(forgery, monkeypatch, tmp_path):
    monkeypatch.setattr(reader, "LARGEST_UNPACKED", 2**20)
    for data, reason in [
        *((forgery.sound[:size], "it is truncated") for size in (0, 5, 18, 400, -1)),
        (b"\x80\x04pickle", "not an astrozoo replay"),
        (b"astrozoo replay 2\nanything", "newer format 2"),
        (forgery.sound[:-1] + bytes([forgery.sound[-1] ^ 1]), "it is damaged"),
        (FIRST_LINE + zlib.compress(bytes(2**21)), "unpack to more than 1 MiB"),
        (FIRST_LINE + bytes(2**24 + 1), "larger than 16 MiB"),
    ]:
        with pytest.raises(AstrozooError, match=reason):
            forgery.load_bytes(data)
    with pytest.raises(AstrozooError, match="more than 1,000,000 moves"):
        forgery.load(arrays={"actions": np.zeros(10**6 + 1, np.int8)})
    with pytest.raises(AstrozooError, match="Unknown game 'chess'"):
        forgery.load({"game": "chess"})
    for path, reason in [(tmp_path, "not a file"), (tmp_path / "none", "no such file")]:
        with pytest.raises(AstrozooError, match=reason):
            arena.load_replay(path)


def opens(load, *arguments):
    """Whether a file opens. If so, all that can be done with it works or gives a reason."""
    try:
        replay = load(*arguments)
    except AstrozooError as error:
        assert str(error).isprintable()  # noqa: PT017
        return False
    assert (replay.check() or repr(replay)).isprintable()
    for step in (0, len(replay) // 2, -1):
        replay.move(step), replay.events(step)
        with contextlib.suppress(AstrozooError):
            replay.describe(step, 0), replay.draw(step)
    return True


def test_fuzzed_headers(forgery):
    values = [None, True, -1, 1, 7, 2**64, 1e400, "\n", [], [7], ["a"], {}, {"0": "\x1b"}]
    headers = [{key: value} for key in forgery.header for value in values]
    options = forgery.header["options"]
    headers += [{"options": options | {key: v}} for key in [*options, "reward"] for v in values]
    assert {opens(forgery.load, header) for header in headers} == {True, False}


def test_fuzzed_arrays(forgery):
    rng, outcomes = np.random.default_rng(0), set()
    for name, array in forgery.arrays.items():
        noise = rng.integers(-1, 7, array.shape)
        shapes = [None, array[..., 1:], array[None], array[:0], array.flat[:1].reshape(())]
        for changed in [*shapes, noise, noise.clip(0, 1), noise << 50, array.astype(np.float32)]:
            outcomes.add(opens(forgery.load, {"dealt": False}, {name: changed}))
    assert outcomes == {True, False}


def test_fuzzed_bytes(forgery):
    rng, outcomes = np.random.default_rng(0), set()
    sound = zlib.decompress(forgery.sound[len(FIRST_LINE) :])
    for at, byte in rng.integers((len(sound), 256), size=(300, 2)).tolist():
        body = sound[:at] + bytes([byte]) + sound[at + 1 :]
        outcomes.add(opens(forgery.load_bytes, FIRST_LINE + zlib.compress(body)))
    assert outcomes == {True, False}
