from itertools import product

import pytest

from quizapp.families.design_layer import FAMILY
from quizapp.render.blocks import view_blocks
from quizapp.tasks.drawing import draw_task
from quizapp.tasks.family import LEVELS
from quizapp.tasks.grading import grade
from quizapp.text import Refusal, translator

HALVING = FAMILY.task({"input": [3, 32, 32], "target": [8, 16, 16], "kernel_size": 5})
BUDGET = FAMILY.task(
    {"input": [3, 32, 32], "target": [8, 10, 10], "padding": 0, "max_parameters": 400}
)


def remarks(marks):
    return " ".join(block.text for block in view_blocks(marks.remarks, translator()))


@pytest.mark.parametrize("level", LEVELS)
def test_exactly_the_designs_that_work_in_pytorch_are_right(level):
    torch = pytest.importorskip("torch")
    for seed in range(3):
        task = draw_task(FAMILY, level, str(seed))
        design, verdicts = task.givens, set()
        for stride, value in product([1] if level == 1 else range(1, 6), range(1, 9)):
            size, padding = (value, 0) if level == 3 else (design.kernel_size, value - 1)
            conv = torch.nn.Conv2d(design.input[0], design.target[0], size, stride, padding)
            works = conv(torch.zeros(0, *design.input)).shape[1:] == design.target
            works &= level < 3 or conv.weight.numel() + len(conv.bias) <= design.max_parameters
            answers = {**task.key, "result": size if level == 3 else padding}
            answers |= {"stride": stride} if level > 1 else {}
            assert (grade(task, answers).score == 1) == works, (design, answers)
            verdicts.add(works)
        assert verdicts == {True, False}


def test_an_unusual_design_that_works_is_right():
    assert HALVING.key == {"filters": 8, "stride": 2, "result": 2}
    assert grade(HALVING, {"filters": 8, "stride": 3, "result": 9}).score == 1


def test_a_wrong_design_is_shown_what_it_produces():
    marks = grade(HALVING, {"filters": 4, "stride": 2, "result": 0})
    assert marks.score == 0
    assert "4 × 14 × 14" in remarks(marks)


def test_wrong_filters_cost_only_their_part():
    marks = grade(HALVING, {"filters": 3, "stride": 2, "result": 2})
    assert marks.score * 5 == 4
    assert [m.mistake.id for m in marks.mistakes] == ["depth-kept"]


def test_the_budget_binds():
    assert grade(BUDGET, {"filters": 8, "result": 4, "stride": 3}).score == 1
    marks = grade(BUDGET, {"filters": 8, "result": 5, "stride": 3})
    assert [m.mistake.id for m in marks.mistakes] == ["over-budget"]
    assert "608" in remarks(marks)


@pytest.mark.parametrize(
    ("answers", "remark"),
    [
        ({"result": 3, "stride": 0}, "stride: Expected a whole number from 1"),
        ({"result": -3, "stride": 3}, "kernel_size: Expected"),
        ({"result": 10**12, "stride": 3}, "kernel_size: Expected"),
        ({"result": 33, "stride": 3}, "The window doesn't fit"),
        ({"result": 3}, "A setting is missing"),
        ({"result": 1, "stride": 10**6, "filters": -1}, "1 × 1"),
    ],
)
def test_absurd_values_get_a_remark(answers, remark):
    marks = grade(BUDGET, answers)
    assert marks.score == 0
    assert remark in remarks(marks)


@pytest.mark.parametrize(
    "fixed", [{}, {"stride": 2}, {"kernel_size": 3, "padding": 1}, {"kernel_size": 3, "stride": 2}]
)
def test_a_teacher_may_leave_any_settings_open(fixed):
    task = FAMILY.task({"input": [1, 20, 30], "target": [1, 10, 15], **fixed})
    assert grade(task, task.key).score == 1
    assert task.steps
    assert all(grade(task, task.key | wrong.answers).score < 1 for wrong in task.wrong_keys)


@pytest.mark.parametrize(
    "changes", [{"max_parameters": 10}, {"target": [8, 16, 3]}, {"stride": 2, "padding": 2}]
)
def test_a_design_without_a_solution_or_a_question_is_refused(changes):
    with pytest.raises(Refusal):
        FAMILY.task(HALVING.givens.model_dump() | changes)
