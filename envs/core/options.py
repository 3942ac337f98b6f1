"""The base of each game's `Options`."""

from ..utils.settings import Settings
from .records import Record


class GameOptions(Settings):
    """A game's options. A subclass declares `players` again, with its own bounds and default."""

    players: int

    def stored(self) -> dict[str, int]:
        """The number that the state holds for each option: a named choice as its index.

        Override this for an option of any other kind, or one whose default depends on others.
        """
        return {
            name: self.choices_of(name).index(value) if isinstance(value, str) else value
            for name, value in self
        }

    def store(self, record: Record) -> None:
        """Copy the options into `record`, the state's `options`, whose fields have their names."""
        numbers = self.stored()
        for name in record.fields:
            setattr(record, name, numbers[name])
