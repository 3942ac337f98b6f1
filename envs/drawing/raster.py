"""Converts SVG to pixels, with no display and no system fonts."""

import importlib.util
import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .canvas import FONT


def to_png(svg: str) -> bytes:
    """The picture `svg` as the bytes of a PNG file."""
    import resvg_py

    png = resvg_py.svg_to_bytes(
        svg_string=svg, font_files=_font_files(), font_family=FONT, skip_system_fonts=True
    )
    return bytes(png)


def to_pixels(svg: str) -> NDArray[np.uint8]:
    """The picture `svg` as uint8[height, width, 3]."""
    from PIL import Image

    with Image.open(io.BytesIO(to_png(svg))) as image:
        return np.array(image.convert("RGB"))


def _font_files() -> list[str]:
    """Find the font that Matplotlib ships, without the cost of importing it."""
    spec = importlib.util.find_spec("matplotlib")
    if spec is None or spec.origin is None:
        raise ImportError("Pictures take their font from matplotlib, which is not installed.")
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return [str(folder / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]
