"""A seat's knowledge by name."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

import numpy as np

from ..core.names import suggestion
from ..core.records import Record, States


class NamedView(Mapping[str, Any]):
    """`view.turn` or `view["turn"]`: an int or an array, in the game's own units."""

    def __init__(self, declared: type[Record], record: States) -> None:
        self._declared, self._record = declared, record

    def __getitem__(self, name: str) -> Any:
        if name not in self._declared.fields:
            raise KeyError(f"The view has no {name!r}. {suggestion(name, self)}")
        value = self._record[name][0]
        if value.dtype.names:
            return self._record[name].view(np.recarray)[0]
        return value if value.ndim else int(value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return list(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared.fields)

    def __len__(self) -> int:
        return len(self._declared.fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NamedView) and self._record.tobytes() == other._record.tobytes()

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {self._shown(name)}" for name in self)

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th>{escape(name)}</th><td style="text-align:left">{escape(field.doc)}</td>'
            f'<td style="text-align:left"><pre>{escape(self._shown(name))}</pre></td></tr>'
            for name, field in self._declared.fields.items()
        )
        return f"<table>{rows}</table>"

    def _shown(self, name: str) -> str:
        value = np.asarray(self[name])
        width = 1 if value.dtype.names else None  # one record a line, under its field names
        table = np.array2string(value, width, threshold=64, edgeitems=2)
        return f"({', '.join(value.dtype.names)})\n{table}" if value.dtype.names else table
