import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from quizapp.families.pooling import FAMILY
from quizapp.tasks.dice import Dice
from quizapp.tasks.grading import grade
from quizapp.text import Refusal, translator
from tests.support import sliding
from tests.support.sliding import drawn, floats, named, question_text

MAXIMA = {"op": "pool1d", "input": [[-4, 2, 7, 1, 3]], "mode": "max", "size": 2}
MEANS = MAXIMA | {"mode": "avg"}
PADDED = MAXIMA | {"padding": 1}


def test_keys_agree_with_numpys_windows():
    for task in drawn(FAMILY, seeds=100):
        givens, values = task.givens, floats(task.givens.input[0])
        fill, reduce = (-np.inf, np.max) if givens.mode == "max" else (0, np.mean)
        padded = np.pad(values, givens.padding, constant_values=fill)
        windows = sliding_window_view(padded, (givens.size,) * values.ndim)
        visited = windows[(slice(None, None, givens.stride or givens.size),) * values.ndim]
        expected = reduce(visited, axis=tuple(range(values.ndim, visited.ndim)))
        assert np.array_equal(floats(task.key["result"]), expected)


@pytest.mark.parametrize(
    ("givens", "mistake", "result"),
    [
        (MAXIMA, "max-avg-swapped", [-1, 4]),
        (MEANS, "max-avg-swapped", [2, 7]),
        (MEANS, "sum-for-average", [-2, 8]),
        (MAXIMA, "pool-stride-one", [2, 7, 7, 3]),
        (MAXIMA, "leftover-kept", [2, 7, 3]),
        (PADDED, "zero-padded-max", [0, 7, 3]),
        (PADDED, "padding-ignored", [2, 7]),
    ],
)
def test_mistakes_worked_by_hand(givens, mistake, result):
    assert named(FAMILY.task(givens), result=result) == {mistake}


@pytest.mark.parametrize(
    ("change", "convention", "result"),
    [
        ({"padding": 1}, "its zeros count", "-2 4.5 2"),
        ({"padding": 1, "count_include_pad": False}, "doesn't count", "-4 4.5 2"),
        ({"ceil_mode": True}, "is kept", "-1 4 3"),
        ({"size": 3}, "is dropped", "1.67"),
    ],
)
def test_each_convention_is_stated_and_marked(change, convention, result):
    task = FAMILY.task(MEANS | change)
    assert convention in question_text(task)
    assert grade(task, {"result": result}).score == 1


def test_zeros_that_count_in_an_average_appear_in_its_working():
    (sweep,) = FAMILY.task(MEANS | {"padding": [[3, 0]]}).steps[-1].blocks
    workings = [translator("en")(stop.working) for stop in sweep.stops[:2]]
    assert workings == ["(0 + 0) / 2 = 0", "(0 + (−4)) / 2 = −2"]


def odd_pooling(dice, dimensions):
    return {
        "op": f"pool{dimensions}d",
        "input": sliding.odd_array(dice, 1, *dice.vector(dimensions, 1, 6)),
        "mode": dice.choice(("max", "avg")),
        "size": dice.vector(dimensions, 1, 3),
        "ceil_mode": dice.chance(),
        "count_include_pad": dice.chance(),
        **(sliding.odd_placing(dice, dimensions) if dice.chance(0.7) else {}),
    }


def test_any_own_problem_is_a_whole_task():
    dice = Dice("pooling")
    problems = [odd_pooling(dice, dice.randint(1, 2)) for _ in range(250)]
    sliding.check_own_givens(FAMILY, problems, 120)


@pytest.mark.parametrize("values", [[[1, 2], [3, 4]], [[1] * 25]])
def test_what_is_no_single_map_on_a_page_is_refused(values):
    with pytest.raises(Refusal):
        FAMILY.task(MAXIMA | {"input": values})
