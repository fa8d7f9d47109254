"""Figures as SVG, built from the data. Lines use `currentColor`, and so suit any background."""

import math
from collections.abc import Sequence
from html import escape

from quizapp.tasks.blocks import Picture, Plot
from quizapp.text import Translator

_PICTURE_WIDTH = 144
_PLOT_WIDTH, _PLOT_HEIGHT, _MARGIN = 280, 130, 30


def _svg(width: float, height: float, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" font-size="11">{body}</svg>'
    )


def picture_svg(picture: Picture) -> str:
    scale = max(1, _PICTURE_WIDTH // len(picture.pixels[0]))
    by_grey: dict[int, list[str]] = {}
    for y, row in enumerate(picture.pixels):
        for x, grey in enumerate(row):
            by_grey.setdefault(grey, []).append(f"M{x} {y}h1v1h-1z")
    paths = "".join(
        f'<path fill="rgb({grey},{grey},{grey})" d="{"".join(squares)}"/>'
        for grey, squares in by_grey.items()
    )
    body = f'<g transform="scale({scale})" shape-rendering="crispEdges">{paths}</g>'
    return _svg(scale * len(picture.pixels[0]), scale * len(picture.pixels), body)


def plot_svg(plot: Plot, say: Translator) -> str:
    values = [float(value) for series in plot.series for value in series.values]
    low, high = math.floor(min(values)), math.ceil(max(values))
    first = min(series.start for series in plot.series)
    last = max(series.start + len(series.values) - 1 for series in plot.series)
    body = []
    for series in plot.series:
        points = " ".join(
            f"{_MARGIN + (series.start + i - first) * (_PLOT_WIDTH - _MARGIN) / (last - first or 1):.1f},"
            f"{_PLOT_HEIGHT - (float(value) - low) * _PLOT_HEIGHT / (high - low or 1):.1f}"
            for i, value in enumerate(series.values)
        )
        body.append(
            f'<polyline fill="none" stroke="currentColor" points="{points}">'
            f"<title>{escape(say(series.label))}</title></polyline>"
        )
    return _svg(_PLOT_WIDTH, _PLOT_HEIGHT, "".join(body))


def shape_svg(shape: Sequence[int] | None) -> str:
    """A box whose depth and sides grow with the logarithm of the shape's sizes."""
    if not shape:
        return _svg(64, 64, "")
    depth, *sides = (4 + 3 * min(math.log2(size), 10) for size in shape)
    if not sides:
        depth, sides = 0, [1.6 * depth, 5]
    height, width = sides[-2:] if len(sides) > 1 else (5, sides[0])
    back = 0.7 * depth
    left, top = (64 - width - back) / 2, (64 - height + back) / 2
    outline = (
        f"M{left:.1f} {top:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z"
        f"l{back:.1f} {-back:.1f}h{width:.1f}v{height:.1f}l{-back:.1f} {back:.1f}"
        f"m0 {-height:.1f}l{back:.1f} {-back:.1f}"
    )
    return _svg(
        64, 64, f'<path fill="none" stroke="currentColor" stroke-linejoin="round" d="{outline}"/>'
    )
