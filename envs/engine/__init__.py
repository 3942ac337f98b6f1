"""What runs games. Other folders import only the names that are imported here."""

# mypy: implicit-reexport
# ruff: noqa: F401

from .autopilot import LEARNER, Autopilot
from .batch import Batch, Step, sample_actions
from .bots import Bot
from .compiled_game import CompiledGame, get_compiled_game
from .config import EnvConfig
from .decisions import Decisions, Policy, compiled_game_of, deal_keys, narrowed_mask, within_mask
from .entries import NOBODY, Choose, EpisodeInfo, bot_entry, entries_of
from .events import EVERYONE, MOVE, Event, Rows
from .history import EventList, History, Trajectory, blank_origins
from .memory import require_memory
from .mirror import Mirror
from .one_game import ILLEGAL, OVER, PAID, SEAT, TRY, OneGame
from .playback import Moves, Playback
from .pool import GamePool
from .registry import GAMES, add_game, find_game, find_task, game_names, is_installed
from .replay_format import (
    REPLAY_FORMAT,
    REPLAY_MAGIC,
    REPLAY_SUFFIX,
    STATE_PREFIX,
    ReplayHeader,
    ending_of,
    fields_of,
    pack_replay,
    record_game,
    replay_move,
    replay_start,
    winners_of,
)
from .runner import Failure, Runner, compiled_bot, tell_result
from .saving import restore_pool, save_pool, saved_config
from .step_kernels import FORFEIT, SEAT_BITS
