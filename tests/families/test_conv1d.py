import numpy as np
import pytest

from quizapp.families.conv1d import FAMILY
from quizapp.tasks.dice import Dice
from quizapp.tasks.grading import grade
from tests.support import sliding
from tests.support.sliding import drawn, floats, named, question_text

LESSON = {
    "op": "conv1d",
    "input": [[3, 1, 4, 1, 5]],
    "kernel": [[["1/2", 0, "-1/2"]]],
    "flip": True,
}
SPREAD = {
    "op": "conv1d",
    "input": [[1, 2, 3, 4, 5]],
    "kernel": [[[1, 10]]],
    "stride": 2,
    "padding": 1,
    "dilation": 2,
}


@pytest.mark.parametrize("flip", [None, True, False])
def test_keys_agree_with_scipy_and_honour_the_flip(flip):
    for task in drawn(FAMILY, flip):
        assert np.array_equal(floats(task.key["result"]), sliding.scipy_map(task.givens))
        assert flip in (None, task.givens.flip)


def test_level_two_is_the_printed_definition_on_the_printed_indices():
    for task in drawn(FAMILY, levels=[2]):
        assert "Σₖ g(x − k)·f(k)" in question_text(task)
        grids = task.question.blocks[-1].items[:3:2]
        g, f = (dict(enumerate(grid.rows[0], grid.first_index)) for grid in grids)
        assert list(f) == [-1, 0, 1]
        assert any(weight.denominator == 2 for weight in f.values())
        inside = [x for x in g if all(x - k in g for k in f)]
        assert list(task.key["result"]) == [sum(g[x - k] * f[k] for k in f) for x in inside]


def test_halves_may_be_typed_in_any_way():
    assert grade(FAMILY.task(LESSON), {"result": "0,5; 0; 1/2"}).score == 1


@pytest.mark.parametrize(
    ("givens", "mistake", "result"),
    [
        (LESSON, "no-flip", "-0.5 0 -0.5"),
        (LESSON, "missing-plus-one", "0.5 0"),
        (LESSON, "size-kept", "0.5 0.5 0 0.5 -0.5"),
        (LESSON | {"bias": [1]}, "no-bias", "0.5 0 0.5"),
        (SPREAD, "unwanted-flip", [2, 24, 40]),
        (SPREAD, "stride-ignored", [20, 31, 42, 53, 4]),
        (SPREAD, "padding-ignored", [31, 53]),
        (SPREAD, "dilation-ignored", [10, 32, 54]),
    ],
)
def test_mistakes_worked_by_hand(givens, mistake, result):
    assert named(FAMILY.task(givens), result=result) == {mistake}


def test_any_own_problem_is_a_whole_task():
    dice = Dice("conv1d")
    sliding.check_own_givens(FAMILY, [sliding.odd_convolution(dice, 1) for _ in range(150)], 100)
