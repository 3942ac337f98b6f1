"""Rows shared between a thread and its helpers."""

import contextlib
import copy
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from astrozoo import envs
from astrozoo.envs.core import require, rule
from astrozoo.envs.core.compiler import Kernel, array_of
from astrozoo.envs.core.compiler.sharing import read_shared, relax, swap_shared
from astrozoo.envs.engine import threads
from support import DICE


@pytest.fixture(autouse=True)
def many_cores(monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 8)
    monkeypatch.setattr(threads, "_crews", threading.local())


@rule
def visit(first, stop, visits, forbidden):
    for row in range(first, stop):
        require(row != forbidden, "the row is allowed")
        visits[row] += 1
    return stop - first


@rule
def meet(first, stop, arrived):
    """Returns 1 if the other block is at work at the same time."""
    swap_shared(arrived, first, 0, 1)
    for _ in range(10**8):
        if read_shared(arrived, 1 - first):
            return 1
        relax()
    return 0


def settle(board):
    for _ in range(100):
        threads._balance(board)
    threads._cut_blocks(board, 900)


VISIT = threads.shared_kernel(visit, (array_of(np.int64), int), "a test's visits", balances=True)
SETTLE = Kernel(settle, (array_of(np.int64, 2),), "a test's balancing")
MEET = threads.shared_kernel(meet, (array_of(np.int64),), "a test's meeting")


@pytest.mark.parametrize("count", [0, 1, 3, 1000])
@pytest.mark.parametrize("workers", [1, 2, 5])
def test_every_row_is_worked_on_once(count, workers):
    visits = np.zeros(count, np.int64)
    for _ in range(200):
        assert VISIT.run_trusted(threads.board_for(workers), count, (visits, -1)) == count
    assert visits.tolist() == [200] * count


def test_a_helper_works_beside_the_caller():
    """It may have gone back to sleep if the caller was held up, so it gets a few chances."""
    meet = MEET.run_trusted
    assert any(meet(threads.board_for(2), 2, (np.zeros(2, np.int64),)) == 2 for _ in range(5))


@pytest.mark.parametrize(
    ("stage", "rows"),
    [(threads._DONE, 600), (threads._TAKEN, 300), (threads._POSTED, 450)],
    ids=["early", "late", "absent"],
)
def test_a_helpers_block_follows_its_speed_within_bounds(stage, rows):
    board = threads._Crew(2).board
    board[1, threads._STAGE] = stage
    SETTLE.run(board)
    assert board[1, threads._STOP] - board[1, threads._FIRST] == rows


@pytest.mark.parametrize("row", [0, 999])
def test_an_error_in_any_block_is_raised_and_the_next_job_is_sound(row):
    visits = np.zeros(1000, np.int64)
    with pytest.raises(envs.InvariantError, match="the row is allowed"):
        VISIT.run_trusted(threads.board_for(2), 1000, (visits, row))
    assert VISIT.run_trusted(threads.board_for(2), 1000, (visits, -1)) == 1000


def test_there_are_no_more_threads_than_cores():
    assert len(threads.board_for(100)) == 8


def test_a_containers_quota_limits_the_cores(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda cores: 1)
    assert threads.usable_cores() == 1


def test_helpers_end_with_their_thread():
    before, helpers = set(threading.enumerate()), []

    def work():
        threads.board_for(3)
        helpers.extend(set(threading.enumerate()) - before - {threading.current_thread()})

    caller = threading.Thread(target=work)
    caller.start()
    caller.join()
    for helper in helpers:
        helper.join(60)
    assert [helper.is_alive() for helper in helpers] == [False, False]


def random_games(workers):
    batch, rng = envs.make_batch(DICE, 101, threads=workers), np.random.default_rng(0)
    step, endings = batch.reset(seed=0), []
    for _ in range(200):
        step = batch.step(envs.sample_actions(step.action_mask, rng, workers), out=step)
        endings.append(step.final_state.tobytes())
    return b"".join(endings), step.observation.tobytes()


def test_batches_on_several_threads_at_once_play_the_same_games():
    alone = random_games(1)
    assert alone[0]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(random_games, [2, 2, 3])) == [alone] * 3


def test_the_first_bad_action_is_named_and_nothing_moves():
    batch = envs.make_batch(DICE, 100, threads=2)
    step = batch.reset(seed=0)
    actions, before = step.action_mask.argmax(axis=1), batch.game_state.tobytes()
    actions[[70, 90]] = step.action_mask.argmin(axis=1)[[70, 90]]
    with pytest.raises(envs.IllegalActionError, match=r"not legal for player_\d in row 70"):
        batch.step(actions)
    actions[95] = -1
    with pytest.raises(envs.IllegalActionError, match="not -1 in row 95"):
        batch.step(actions)
    assert batch.game_state.tobytes() == before


@pytest.mark.parametrize("workers", [0, -1, 1.5, "2", None])
def test_a_bad_number_of_threads_is_refused(workers):
    with pytest.raises(envs.AstrozooError, match="threads must be an integer from 1"):
        envs.sample_actions([[1]], np.random.default_rng(0), workers)


def test_two_python_threads_take_turns_in_one_batch():
    """Each step is whole: its actions are either refused, or played in sound games."""
    batch, played = envs.make_batch("merchant_prince", 256, max_turns=10), []
    batch.reset(seed=0)

    def work(seed):
        rng = np.random.default_rng(seed)
        for _ in range(150):
            actions = envs.sample_actions(batch.decisions().action_mask, rng)
            with contextlib.suppress(envs.IllegalActionError):
                played.append(batch.step(actions))
            batch.observe(states=copy.deepcopy(batch).resample(seed=seed))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert played
    assert all(np.allclose(step.rewards.sum(axis=1), 0) for step in played)  # nobody forfeited
