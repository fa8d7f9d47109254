from fractions import Fraction

import pytest

from quizapp.families import find_family
from quizapp.tasks.grading import grade


def pooling(values, **settings):
    op = "pool2d" if isinstance(values[0], list) else "pool1d"
    return find_family("pooling").task({"op": op, "input": [values], **settings})


def parameters(*layers, shape=(3, 32, 32)):
    return find_family("parameters").task({"op": "network", "input": shape, "layers": layers})


def named(result):
    return {wrong.mistake.id for wrong in result.mistakes}


def test_each_cell_earns_its_share():
    task = pooling([[1, 2, 3, 4], [5, 6, 7, 8], [9, 1, 2, 3], [4, 5, 6, 7]], mode="max", size=2)
    result = grade(task, {"result": [["6", "8"], ["", "1"]]})
    assert (result.score, result.status) == (Fraction(1, 2), "partial")
    assert result.parts["result"].cells == [True, True, False, False]


def test_a_wrong_size_earns_nothing_and_is_remarked_on():
    result = grade(pooling([3, 1, 4, 1, 5], mode="max", size=2), {"result": "3 4 5"})
    assert (result.score, named(result), len(result.remarks)) == (0, {"leftover-kept"}, 1)


@pytest.mark.parametrize(
    ("typed", "score"),
    [("2/3", 1), ("0.67", 1), ("0,667", 1), ("0.66", 0), ("0.7", 0), ("0.668", 0), ("5/7", 0)],
)
def test_a_value_that_does_not_end_may_be_rounded_to_two_places_or_more(typed, score):
    assert grade(pooling([1, 1, 0], mode="avg", size=3), {"result": typed}).score == score


def test_a_value_with_two_decimals_must_be_exact():
    assert grade(pooling([1, 0, 0, 0], mode="avg", size=4), {"result": "0.251"}).score == 0


def test_a_count_has_no_tolerance_and_a_part_left_out_earns_nothing():
    task = parameters("Conv2d(32, 64, 3)", shape=(32, 13, 13))
    assert grade(task, {"result": 18_432}).score == 0
    assert 0 < grade(task, {"result": 18_496}).score < 1


def test_two_mistakes_at_once_are_both_named_from_the_result_alone():
    result = grade(parameters("Conv2d(3, 32, 3)"), {"result": "288"})
    assert named(result) == {"no-bias", "no-input-channels"}


def test_an_answer_that_no_mistake_explains_names_none():
    assert named(grade(parameters("Conv2d(3, 32, 3)"), {"result": "901"})) == set()
