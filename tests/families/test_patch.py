from fractions import Fraction

import numpy as np
import pytest

from quizapp.families.patch import FAMILY
from quizapp.tasks.dice import Dice
from quizapp.tasks.grading import grade
from quizapp.text import Refusal, translator
from tests.support import sliding
from tests.support.sliding import drawn, floats, named, question_text

LINE = {
    "op": "conv2d",
    "input": [[[0, 0, 0], [1, 1, 1], [0, 0, 0]]],
    "kernel": [[[[-1, -1, -1], [2, 2, 2], [-1, -1, -1]]]],
    "bias": [0],
    "relu": True,
}
DARK_LINE = LINE | {"input": [[[1, 1, 1], [0, 0, 0], [1, 1, 1]]]}
BIASED = {
    "op": "conv2d",
    "input": [[[1, 2], [3, 4]]],
    "kernel": [[[[2, -1], [0, 2]]]],
    "bias": [-3],
    "relu": True,
}


@pytest.mark.parametrize("flip", [None, True, False])
def test_keys_agree_with_scipy_and_honour_the_flip(flip):
    for task in drawn(FAMILY, flip):
        assert task.key["result"] == sliding.scipy_map(task.givens).item()
        assert task.key["sum"] == sliding.scipy_map(task.givens.but(relu=False)).item()
        assert flip in (None, task.givens.flip)


@pytest.mark.parametrize("flip", [True, False])
def test_a_full_match_shows_the_pattern_that_the_question_names(flip):
    sides = {"top": np.s_[0], "bottom": np.s_[2], "left": np.s_[:, 0], "right": np.s_[:, 2]}
    sides |= {"horizontal": np.s_[1], "vertical": np.s_[:, 1], "diagonal": np.s_[1, 1]}
    full = [task for task in drawn(FAMILY, flip, [1], 150) if task.key["meaning"] == "c"]
    assert len(full) > 40
    for task in full:
        (side,) = [place for word, place in sides.items() if f" {word}" in question_text(task)]
        assert floats(task.givens.input[0])[side].all()


@pytest.mark.parametrize("flip", [True, False])
def test_a_negative_sum_is_rare_whichever_way_the_kernel_lies(flip):
    sums = [task.key["sum"] for task in drawn(FAMILY, flip, [2, 3], 200)]
    assert 0.12 < np.mean(np.less(sums, 0)) < 0.26


def test_a_line_detector_fires_on_its_line_only():
    assert FAMILY.task(LINE).key == {"sum": 6, "result": 6, "meaning": "c"}
    assert FAMILY.task(DARK_LINE).key == {"sum": -6, "result": 0, "meaning": "a"}


def test_without_relu_the_sum_is_the_only_part():
    assert FAMILY.task(BIASED | {"relu": False}).key == {"result": 5}


@pytest.mark.parametrize(
    ("givens", "mistake", "result"),
    [
        (DARK_LINE, "no-relu", -6),
        (DARK_LINE, "relu-as-abs", 6),
        (BIASED, "no-bias", 8),
        (BIASED, "relu-too-early", 7),
        (BIASED, "transposed-kernel", 4),
        (BIASED, "bias-per-product", 0),
    ],
)
def test_a_mistake_is_named_from_the_result_alone(givens, mistake, result):
    assert mistake in named(FAMILY.task(givens), result=result)


def test_feedback_quotes_the_students_number():
    (wrong,) = grade(FAMILY.task(BIASED), {"sum": 8, "result": 8}).mistakes
    assert translator("en")(wrong.feedback).startswith("You get 8 without the bias.")


def test_a_wrong_sum_costs_once():
    result = grade(FAMILY.task(LINE), {"sum": 4, "result": 4, "meaning": "b"})
    assert result.score == Fraction(2, 5)
    assert [part.followed_through for part in result.parts.values()] == [False, True, True]
    assert not result.mistakes
    assert "first slip is at “Weighted sum”" in translator("en")(result.remarks[0].text)


def test_relu_is_diagnosed_on_the_students_own_sum():
    assert named(FAMILY.task(BIASED), sum=-11, result=11) == {"relu-as-abs"}
    assert named(FAMILY.task(BIASED), sum=-11, result=-11) == {"no-relu"}


def test_any_own_problem_is_a_whole_task():
    dice = Dice("patch")
    problems = [sliding.odd_convolution(dice, dice.randint(1, 2), 3) for _ in range(400)]
    sliding.check_own_givens(FAMILY, problems, 60)


def test_more_than_one_position_is_refused():
    with pytest.raises(Refusal):
        FAMILY.task(LINE | {"padding": 1})
