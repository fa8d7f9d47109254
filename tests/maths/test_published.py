"""Answers that lessons, textbooks and libraries publish. A line is [source, problem, answer]."""

from pathlib import Path

import pytest

from quizapp.maths import exact_json
from quizapp.maths.problems import solve_problem

LINES = Path(__file__).with_name("published.jsonl").read_text(encoding="utf-8").splitlines()
CASES = list(map(exact_json.loads, LINES))


@pytest.mark.parametrize(("source", "problem", "published"), CASES, ids=range(1, len(CASES) + 1))
def test_the_solver_gives_the_published_answer(source, problem, published):
    answer = exact_json.loads(exact_json.dumps(solve_problem(problem)))
    if "shapes" in answer:
        answer["last_shape"] = answer["shapes"][-1]
    assert {field: answer[field] for field in published} == published, source


def test_vgg16_on_a_large_photograph():
    layers, channels = [], 3
    for filters, repeats in ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3)):
        for _ in range(repeats):
            layers += [f"nn.Conv2d({channels}, {filters}, 3, padding=1)", "nn.ReLU(inplace=True)"]
            channels = filters
        layers.append("nn.MaxPool2d(2, 2)")
    photograph = {"op": "network", "input": [3, 800, 1200]}
    assert solve_problem({**photograph, "layers": layers})["receptive_field"] == [212, 212]

    layers += ["AdaptiveAvgPool2d((7, 7))", "Flatten()", "Linear(512 * 7 * 7, 4096)"]
    layers += ["Linear(4096, 4096)", "Linear(4096, 1000)"]
    answer = solve_problem({**photograph, "layers": layers})
    assert answer["shapes"][30] == [512, 25, 37]
    assert answer["total_params"] == 138_357_544
