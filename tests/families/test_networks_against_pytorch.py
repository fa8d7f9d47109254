"""The keys of drawn tasks whose givens are a network, against PyTorch."""

import re

import pytest

from quizapp.families import find_family
from quizapp.tasks.drawing import draw_task
from quizapp.tasks.family import LEVELS
from tests.support.pytorch import run, widest_field


def drawn(family, count):
    return [draw_task(find_family(family), n, str(seed)) for n in LEVELS for seed in range(count)]


@pytest.mark.parametrize("family", ["output-shape", "parameters", "network"])
def test_shapes_and_counts(family):
    for task in drawn(family, 20):
        shapes, counts = run(task.givens.input, task.givens.layers)
        expected = {"result": shapes[-1] if family == "output-shape" else sum(counts)}
        expected["per_filter"] = counts[0] / shapes[0][0]
        for number, (shape, count) in enumerate(zip(shapes, counts, strict=True), 1):
            expected |= {f"shape_{number}": shape, f"features_{number}": shape[0]}
            expected[f"params_{number}"] = count
        assert task.key == {part: expected[part] for part in task.key}, task.givens


def test_receptive_fields():
    for task in drawn("receptive-field", 8):
        # One row of one channel has the same field, and an average reaches all of its window.
        layers = [re.sub(r"\(\d+, \d+", "(1, 1", layer) for layer in task.givens.layers]
        layers = [layer.replace("2d", "1d").replace("Max", "Avg") for layer in layers]
        assert task.key["result"] == widest_field((1, task.givens.input[-1]), layers)
