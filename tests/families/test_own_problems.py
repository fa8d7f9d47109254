"""A teacher's own solver problems, answered with `result` alone."""

import pytest

from quizapp.families import all_mistakes, find_family
from quizapp.tasks.grading import grade
from tests.support.sliding import check_whole_task, named

STRIPE = {
    "op": "conv2d",
    "input": [[[1, 1, 0, 0, 0, 0, 1, 1]] * 6],
    "kernel": [[[[1, -1]]]],
}
SIGNAL = {"op": "conv1d", "input": [[1, 2, 3, 5]], "kernel": [[[1, 0, -2]]]}
NEGATIVE = {"op": "pool1d", "input": [[-3, -1, -4, -2]], "mode": "max", "size": 2, "padding": 1}
RAMP = {"op": "conv2d", "input": [[[1, 2, 3], [4, 5, 6], [7, 8, 9]]], "kernel": [[[[2]]]]}


def network(shape, *layers):
    return {"op": "network", "input": shape, "layers": layers}


RGB = network([3, 32, 32], "Conv2d(3, 32, 3)")
FIVES = network([3, 32, 32], "nn.Conv2d(3, 16, kernel_size=5)")
BLOCK = network([1, 28, 28], "Conv2d(1, 6, 5)", "ReLU()", "MaxPool2d(2)")
FLAT = network([1, 28, 28], *BLOCK["layers"], "Flatten()")
CLASSIFIER = network([1, 28, 28], *FLAT["layers"], "Linear(6 * 12 * 12, 10)")


@pytest.mark.parametrize(
    ("family", "problem", "right", "wrong", "mistakes"),
    [
        ("conv1d", SIGNAL | {"flip": True}, [1, 1], [-5, -8], {"no-flip"}),
        ("conv1d", SIGNAL, [-5, -8], [-5], {"missing-plus-one"}),
        ("conv1d", SIGNAL | {"padding": "same"}, [-4, -5, -8, 3], [-5, -8], {"padding-ignored"}),
        (
            "conv1d",
            SIGNAL | {"padding": "full"},
            [-2, -4, -5, -8, 3, 5],
            [1, 2, 1, 1, -6, -10],
            {"unwanted-flip"},
        ),
        (
            "conv2d",
            STRIPE,
            [[0, 1, 0, 0, 0, -1, 0]] * 6,
            [[0, -1, 0, 0, 0, 1, 0]] * 6,
            {"unwanted-flip"},
        ),
        ("conv2d", RAMP | {"stride": 2}, [[2, 6], [14, 18]], [[2]], {"missing-plus-one"}),
        ("pooling", NEGATIVE, [-3, -1, -2], [0, -1, 0], {"zero-padded-max"}),
        ("output-shape", FIVES, [16, 28, 28], [16, 27, 27], {"missing-plus-one"}),
        ("output-shape", BLOCK, [6, 12, 12], [3, 12, 12], {"pool-halves-channels"}),
        ("output-shape", FLAT, [864], [6], {"flatten-channels-only"}),
        ("parameters", RGB, 896, 288, {"no-bias", "no-input-channels"}),
        ("parameters", FIVES, 1216, 1200, {"no-bias"}),
        ("parameters", CLASSIFIER, 8806, 8790, {"no-bias"}),
    ],
)
def test_the_classic_wrong_value_is_named(family, problem, right, wrong, mistakes):
    task = find_family(family).task(problem)
    check_whole_task(task)
    assert grade(task, {"result": right}).parts["result"].status == "correct"
    assert named(task, result=right) == set()
    assert named(task, result=wrong) == mistakes
    assert {each.mistake.id for each in task.wrong_keys} <= all_mistakes().keys()
