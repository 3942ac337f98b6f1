"""A small SVG writer. Keyword arguments become attributes: `stroke_width` is `stroke-width`."""

import contextlib
from collections.abc import Iterable, Iterator
from html import escape

from .palette import INK, LINE, PANEL, SPACE

FONT = "DejaVu Sans"


class Canvas:
    """A picture, painted in the order of the calls. `str(canvas)` is the SVG.

    Places are in pixels, with `x` from the left and `y` from the top. The keywords of `style`
    become SVG attributes, so that `stroke_width` is `stroke-width`.

    Args:
        width, height: Its size.
        title: What a screen reader calls it.
    """

    def __init__(self, width: int, height: int, title: str) -> None:
        frame = _attributes(
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}",
            width=width,
            height=height,
            font_family=f"{FONT}, Verdana, sans-serif",
            role="img",
            aria_label=title,
        )
        self._parts = [f"<svg{frame}>"]
        self.rect(0, 0, width, height, fill=SPACE)

    def __str__(self) -> str:
        return "".join([*self._parts, "</svg>"])

    def shape(self, tag: str, **style: object) -> None:
        """Any SVG element without content, by its `tag`."""
        self._parts.append(f"<{tag}{_attributes(**style)}/>")

    def rect(self, x: float, y: float, width: float, height: float, **style: object) -> None:
        """A rectangle of `width` and `height`, from its top left corner."""
        self.shape("rect", x=x, y=y, width=width, height=height, **style)

    def panel(self, x: float, y: float, width: float, height: float, **style: object) -> None:
        """A rounded card of `width` and `height`, for a group of facts."""
        self.rect(x, y, width, height, **{"rx": 8, "fill": PANEL, "stroke": LINE, **style})

    def circle(self, x: float, y: float, radius: float, **style: object) -> None:
        """A circle of some `radius`, around a point."""
        self.shape("circle", cx=x, cy=y, r=radius, **style)

    def line(self, x1: float, y1: float, x2: float, y2: float, **style: object) -> None:
        """A line from `x1`, `y1` to `x2`, `y2`."""
        self.shape("line", x1=x1, y1=y1, x2=x2, y2=y2, **{"stroke": LINE, **style})

    def polygon(self, points: Iterable[tuple[float, float]], **style: object) -> None:
        """A closed shape through some `points`."""
        self.shape("polygon", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), **style)

    def path(self, outline: str, **style: object) -> None:
        """An `outline` in SVG's path syntax."""
        self.shape("path", d=outline, **style)

    def text(
        self,
        x: float,
        y: float,
        words: object,
        size: float = 14,
        fill: str = INK,
        anchor: str = "start",
        bold: bool = False,
        **style: object,
    ) -> None:
        """Text on the baseline `y`.

        Args:
            words: What to write. It is escaped.
            size: The font size. A letter is about 0.6 of it wide.
            fill, bold: The colour and the weight.
            anchor: Whether `x` is at its "start", "middle" or "end".
        """
        weight = "bold" if bold else None
        attributes = _attributes(
            x=x, y=y, font_size=size, fill=fill, text_anchor=anchor, font_weight=weight, **style
        )
        self._parts.append(f"<text{attributes}>{escape(str(words))}</text>")

    @contextlib.contextmanager
    def group(self, **style: object) -> Iterator[None]:
        """Shapes that share attributes, such as a `transform`."""
        self._parts.append(f"<g{_attributes(**style)}>")
        yield
        self._parts.append("</g>")

    def at(self, x: float, y: float) -> contextlib.AbstractContextManager[None]:
        """Shapes whose origin is at this point."""
        return self.group(transform=f"translate({x:.1f} {y:.1f})")

    def clickable(self, *actions: int) -> contextlib.AbstractContextManager[None]:
        """Shapes that stand for these `actions` of the viewer. A page enables the legal ones."""
        return self.group(data_action=" ".join(str(int(action)) for action in actions) or None)

    def noted(self, note: str | None) -> contextlib.AbstractContextManager[None]:
        """Shapes that a page explains with this `note`, while the pointer is on them."""
        return self.group(data_note=note)

    def preview(self, action: int) -> contextlib.AbstractContextManager[None]:
        """Hidden shapes, which a page shows while the viewer considers this `action`."""
        return self.group(data_preview=int(action), display="none", pointer_events="none")


def _attributes(**style: object) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{_value(value)}"'
        for name, value in style.items()
        if value is not None
    )


def _value(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))
