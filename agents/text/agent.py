"""Asks a text player about several games at once, and plays what it replies."""

import json
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.adapters.spec import rulebook_of
from ...envs.engine import Decisions, find_game
from ...envs.utils.answers import AGENT_ERRORS, Answer
from ...envs.utils.errors import AstrozooError, IllegalActionError
from ...envs.utils.files import make_folder
from ...envs.utils.text import counted, one_line, seat_name
from ...envs.utils.validation import Ints, whole_number
from ..base import Agent
from ..sources import source_of
from ..user.calls import MoveTimeoutError, ThreadCall, resolved
from . import prompts
from .replies import UnreadableReplyError, read_move, split_moves

TRANSCRIPT_FORMAT = 1
_MAX_RETRIES, _MAX_CONCURRENCY = 100, 1024


def text_agent(
    game: str,
    ask: Callable[[str], Any],
    retries: int = 2,
    concurrency: int = 8,
    *,
    transcripts: str | Path | None = None,
) -> "TextAgent":
    """Make an agent that plays by reading prompts and writing replies.

    Args:
        game: The game's name.
        ask: `ask(prompt) -> str`, plain or async. An error that it raises is the agent's error.
        retries: How often to ask again, with the reason, after a reply that names no legal move.
            After that the decision counts as an illegal move.
        concurrency: How many games are asked at once. Above 1, a plain `ask` is called from that
            many threads.
        transcripts: A folder for the prompts and replies, with a file for each game and seat.

    Returns:
        The agent. Its `usage` counts its calls, characters, retries and unreadable replies.
    """
    return TextAgent(game, ask, retries, concurrency, transcripts)


@dataclass
class _Notes:
    """What is kept of one seat's game between its decisions."""

    deal: int
    move: int = -1
    events_told: int = 0
    # The moves of the last reply that are still to be played, and what became of earlier ones.
    planned: deque[str] = field(default_factory=deque)
    remarks: list[str] = field(default_factory=list)


@dataclass(eq=False)
class _Question:
    """One decision, from its first prompt to the reply that settles it."""

    row: int
    decision: Decisions
    notes: _Notes
    moves: dict[int, str]
    text: str
    sent: str = ""
    attempts: int = 0
    deadline: float = float("inf")
    # The reply to what was last sent, and the call that is to give it, if that has a thread.
    future: Future[Any] = field(default_factory=Future)
    call: ThreadCall | None = None


class TextAgent(Agent):
    """An agent that reads prompts and writes replies. Made by `text_agent`.

    Attributes:
        usage: Its counts of calls, characters, retries and unreadable replies.
    """

    remembers = user_code = True

    def __init__(
        self,
        game: str,
        ask: Callable[[str], Any],
        retries: int,
        concurrency: int,
        transcripts: str | Path | None,
    ) -> None:
        if not callable(ask):
            raise AstrozooError(f"ask must be a function from a prompt to a reply, not {ask!r}.")
        super().__init__("text", find_game(game).NAME)
        self.ask, self.retries = ask, whole_number(retries, "retries", 0, _MAX_RETRIES)
        self.concurrency = whole_number(concurrency, "concurrency", 1, _MAX_CONCURRENCY)
        self.transcripts = None if transcripts is None else make_folder(transcripts, "transcripts")
        self.usage: Counter[str] = Counter()
        self._notes: dict[tuple[int, int], _Notes] = {}

    def end(self, game_id: int, seat: int, reward: float) -> None:
        self._notes.pop((game_id, seat), None)

    def _contents(self) -> Iterator[object]:
        yield from (self.retries, *source_of(self.ask))

    def _act(self, decisions: Decisions) -> Ints:
        actions = np.zeros(len(decisions), np.int64)
        for rows, answer in self.act_each(decisions):
            if isinstance(answer, BaseException):
                raise answer
            actions[rows] = answer
        return actions

    def act_each(self, decisions: Decisions, seconds: float | None = None) -> Iterator[Answer]:
        """Yield each decision's action or error, as it comes.

        Args:
            decisions: The pending decisions.
            seconds: The time for one move, its retries included.
        """
        waiting = deque(range(len(decisions)))
        asked: list[_Question] = []
        try:
            while waiting or asked:
                while waiting and len(asked) < self.concurrency:
                    found = self._open(row := waiting.popleft(), decisions[row])
                    if isinstance(found, _Question):
                        found.deadline = time.monotonic() + (seconds or float("inf"))
                        self._send(found, found.text, seconds)
                        asked.append(found)
                    else:
                        yield slice(row, row + 1), found
                for question in _due(asked):
                    if isinstance(answer := self._receive(question, seconds), str):
                        self._send(question, answer, seconds)
                    else:
                        asked.remove(question)
                        yield slice(question.row, question.row + 1), answer
        finally:
            for question in asked:
                if question.call:
                    question.call.abandon(0)

    def _open(self, row: int, decision: Decisions) -> _Question | int:
        """The question for one decision, or the action if no call is needed."""
        legal = np.flatnonzero(decision.action_mask[0]).tolist()
        if not legal:
            return 0
        notes, game = self._notes_on(decision), find_game(self.game)
        if len(legal) == 1 and not notes.planned:
            return int(legal[0])
        moves = decision.legal_moves(0)
        if notes.planned:
            try:
                return self._read(list(notes.planned), decision, notes, moves)
            except UnreadableReplyError as reason:
                if len(legal) == 1:
                    return int(legal[0])
                dropped = one_line("; ".join(part.strip() for part in notes.planned))
                notes.remarks.append(f'Your further moves, "{dropped}", were dropped. {reason}')
                notes.planned.clear()
        events = [event.text for event in decision.history(0) if event.kind != "move"]
        news = [*events[notes.events_told :], *notes.remarks]
        notes.events_told, notes.remarks = len(events), []
        rulebook = rulebook_of(game, decision.options)
        start = prompts.opening(rulebook, game.COMPOUND_HELP)
        text = prompts.prompt(start, int(decision.seat[0]), news, decision.describe(0), moves)
        return _Question(row, decision, notes, moves, text)

    def _notes_on(self, decision: Decisions) -> _Notes:
        """A seat's notes on its game, begun afresh if another env or run has used the `game_id`."""
        key = int(decision.game_id[0]), int(decision.seat[0])
        deal, move, notes = int(decision.deal[0]), int(decision.move[0]), self._notes.get(key)
        if notes is None or notes.deal != deal or notes.move >= move:
            notes = self._notes[key] = _Notes(deal)
        notes.move = move
        return notes

    def _send(self, question: _Question, text: str, seconds: float | None) -> None:
        self.usage.update(calls=1, prompt_characters=len(text), retries=min(question.attempts, 1))
        question.sent, question.attempts = text, question.attempts + 1
        if self.concurrency > 1 or seconds:
            question.call = ThreadCall(lambda: resolved(self.ask(text)))
            question.future = question.call.future
            return
        question.future = Future()
        try:
            question.future.set_result(resolved(self.ask(text)))
        except AGENT_ERRORS as error:
            question.future.set_exception(error)

    def _receive(self, question: _Question, seconds: float | None) -> int | BaseException | str:
        """The action, the agent's failure, or the prompt to try next."""
        future, call = question.future, question.call
        if call and seconds and call.ended > question.deadline:
            error: BaseException | None = MoveTimeoutError(seconds, call.abandon())
        else:
            error = future.exception()
        if error is not None:
            if not isinstance(error, AGENT_ERRORS):
                raise error
            self._write(question, None, None, f"{type(error).__name__}: {error}")
            return error
        reply = "" if future.result() is None else future.result()
        if not isinstance(reply, str):
            return TypeError(f"ask must return the reply as a str, not {type(reply).__name__}.")
        self.usage["reply_characters"] += len(reply)
        try:
            parts = split_moves(reply, question.moves)
            action = self._read(parts, question.decision, question.notes, question.moves)
        except UnreadableReplyError as reason:
            self.usage["unreadable"] += 1
            self._write(question, reply, None, str(reason))
            if question.attempts <= self.retries:
                return prompts.retry(question.text, reply, str(reason))
            return IllegalActionError(
                f"No move could be read in {counted(question.attempts, 'call')}. "
                f'The last reply was "{one_line(reply)}". {reason}'
            )
        self._write(question, reply, action, None)
        return action

    def _read(
        self, parts: list[str], decision: Decisions, notes: _Notes, moves: dict[int, str]
    ) -> int:
        """The action for the first of some moves. The others become the seat's plan."""
        game = find_game(self.game)
        names, (first, *later) = game.Actions.names(), parts
        if steps := self._compound(first, decision, moves):
            action, later = steps[0], [*(names[step] for step in steps[1:]), *later]
        else:
            action = read_move(first, moves, names)
        notes.planned = deque(later)
        return action

    def _compound(self, text: str, decision: Decisions, moves: dict[int, str]) -> list[int]:
        """The actions of a compound move, tried out first, since none can be taken back."""
        game = find_game(self.game)
        if game.read_compound is None:
            return []
        try:
            steps = game.read_compound(text, decision.options, moves)
        except AstrozooError as error:
            raise UnreadableReplyError(str(error)) from None
        if steps:
            state, seat = game.State.over(decision.resample(1, 0)), int(decision.seat[0])
            for step in steps:
                game.legal(state, seat, mask := np.zeros_like(decision.action_mask[0]))
                if game.to_act(state) != seat or not mask[step]:
                    raise UnreadableReplyError(f"It is not legal now. {game.COMPOUND_HELP}")
                game.step(state, seat, step)
        return steps

    def _write(
        self, question: _Question, reply: str | None, action: int | None, problem: str | None
    ) -> None:
        if self.transcripts is None:
            return
        decision = question.decision
        game_id, seat = int(decision.game_id[0]), int(decision.seat[0])
        call = {
            "format": TRANSCRIPT_FORMAT,
            "game_id": game_id,
            "seat": seat,
            "move": question.notes.move,
            "prompt": question.sent,
            "reply": reply,
            "action": action,
            "problem": problem,
        }
        name = f"{game_id:06d}-{seat_name(seat)}-{question.notes.deal % 2**32:08x}.jsonl"
        with (self.transcripts / name).open("a", encoding="utf-8") as file:
            file.write(json.dumps(call) + "\n")


def _due(asked: list[_Question]) -> list[_Question]:
    """Wait for the questions that are answered or out of time, for at most a second."""
    left = min((each.deadline for each in asked), default=0.0) - time.monotonic()
    wait([each.future for each in asked], min(max(left, 0), 1), FIRST_COMPLETED)
    now = time.monotonic()
    return [each for each in asked if each.future.done() or each.deadline < now]
