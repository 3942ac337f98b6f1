"""Players: agents behind one protocol, in this process or in one of their own, timed or not."""

from .local import PlayerConfig, warm_decisions
from .players import Player, Players
from .remote import ClosedError, CrashError, RemoteError
