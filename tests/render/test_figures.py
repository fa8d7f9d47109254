"""Figures are read back from their SVG, and compared with the data."""

import re
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
import typst

from quizapp.render.figures import picture_svg, plot_svg, shape_svg
from quizapp.tasks.blocks import Picture, Plot, Series
from quizapp.text import formula, translator

LABEL = formula("label")


def plot(*series, style="line", lang="en"):
    return plot_svg(Plot(LABEL, LABEL, series, style), translator(lang))


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def ticks(svg, anchor):
    return {e.text: e for e in elements(svg, "text") if e.get("text-anchor") == anchor}


def curves(svg):
    return [path for path in elements(svg, "path") if path.get("stroke-dasharray")]


def numbers(path):
    return [float(number) for number in re.findall(r"[-\d.]+", path.get("d"))]


def test_a_picture_paints_every_pixel_in_its_grey():
    pixels = np.random.default_rng(1).choice([0, 7, 128, 255], size=(5, 9))
    painted = np.full(pixels.shape, -1)
    *greys, _frame = elements(picture_svg(Picture(LABEL, LABEL, pixels.tolist())), "path")
    for path in greys:
        red, green, blue = bytes.fromhex(path.get("stroke")[1:])
        assert red == green == blue
        for x, y, length in np.reshape(numbers(path), (-1, 3)).astype(int):
            painted[y, x : x + length] = red
    assert (painted == pixels).all()


def test_a_line_passes_through_the_ticks_of_its_values():
    svg = plot(Series(LABEL, [0, 20, -10], start=-1))
    across, up = ticks(svg, "middle"), ticks(svg, "end")
    xs, ys = np.reshape(numbers(curves(svg)[0]), (-1, 2)).T
    assert list(xs) == [float(across[index].get("x")) for index in ("−1", "0", "1")]
    baselines = [float(up[value].get("y")) for value in ("0", "20", "−10")]
    assert list(ys + 4) == pytest.approx(baselines)


def test_stems_rise_from_zero_even_if_no_value_is_near_it():
    svg = plot(Series(LABEL, [90, 100]), style="stem")
    feet = numbers(curves(svg)[0])[1::3]
    assert feet == [float(ticks(svg, "end")["0"].get("y")) - 4] * 2


@pytest.mark.parametrize(("lang", "half"), [("en", "0.5"), ("de", "0,5"), ("pl", "0,5")])
def test_ticks_are_written_in_the_language(lang, half):
    svg = plot(Series(LABEL, [Fraction(-1, 3), 1]), lang=lang)
    assert list(ticks(svg, "end")) == [f"−{half}", "0", half, "1"]


@pytest.mark.parametrize("style", ["line", "stem"])
@pytest.mark.parametrize(
    "values", [[0], [7, 7], [Fraction(1, 700), 0], [-(10**9), 3], [99, 101], list(range(500))]
)
def test_any_series_stays_inside_the_figure_with_a_few_ticks(values, style):
    svg = plot(Series(LABEL, values), style=style)
    assert 2 <= len(ticks(svg, "end")) <= 6
    assert 1 <= len(ticks(svg, "middle")) <= 11
    assert all(0 <= number <= 280 for path in curves(svg) for number in numbers(path))


@pytest.mark.parametrize("style", ["line", "stem"])
def test_series_differ_without_colour_and_their_names_stay_text(style):
    names = ["<script>x</script>", "a & b", "third"]
    svg = plot(*[Series(formula(name), [1, 2]) for name in names], style=style)
    assert list(ticks(svg, "start")) == names
    dashes = [path.get("stroke-dasharray") for path in curves(svg)]
    assert len(set(dashes)) == 3
    assert dashes[:3] == dashes[3:]  # The legend repeats them in order.
    assert set(re.findall(r'(?:fill|stroke)="([^"]*)"', svg)) == {"none", "currentColor"}


FIGURES = [
    picture_svg(Picture(LABEL, LABEL, [[0, 255]])),
    plot(Series(LABEL, [1, 2]), Series(LABEL, [3]), style="stem"),
    *map(shape_svg, [None, (10,), (3, 50), (16, 28, 28)]),
]


@pytest.mark.parametrize("svg", FIGURES, ids=range(len(FIGURES)))
def test_figures_need_nothing_that_a_strict_page_or_a_pdf_lacks(svg):
    assert not re.search(r"style|script|href", svg)
    source = b'#image(bytes(sys.inputs.svg), format: "svg")'
    pdf = typst.compile(source, sys_inputs={"svg": svg}, ignore_system_fonts=True)
    assert pdf.startswith(b"%PDF")
