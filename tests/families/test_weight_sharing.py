import pytest

from quizapp.families.weight_sharing import FAMILY
from quizapp.tasks.drawing import draw_task
from quizapp.tasks.family import LEVELS
from quizapp.tasks.grading import grade
from quizapp.text import Refusal


def task(compared_with, **changes):
    givens = {"input": [3, 32, 32], "filters": 16, "kernel_size": 5, "compared_with": compared_with}
    return FAMILY.task(givens | changes)


@pytest.mark.parametrize("level", LEVELS)
def test_keys_agree_with_pytorch(level):
    torch = pytest.importorskip("torch")

    def count(layer):
        return sum(parameter.numel() for parameter in layer.parameters())

    for seed in range(20):
        drawn = draw_task(FAMILY, level, str(seed))
        givens = drawn.givens
        image = torch.zeros(givens.input)
        conv = torch.nn.Conv2d(len(image), givens.filters, givens.kernel_size)
        outputs = conv(image).numel()
        patch, positions = torch.nn.functional.unfold(image, givens.kernel_size).shape
        inputs = patch if level == 2 else image.numel()
        rival = count(torch.nn.Linear(inputs, outputs, device="meta"))
        assert drawn.key == {
            "positions": positions,
            "parameters": count(conv),
            "result": outputs if level == 1 else rival,
        }


@pytest.mark.parametrize(
    ("compared_with", "result"),
    [("activations", 12_544), ("unshared", 953_344), ("dense", 38_547_712)],
)
def test_worked_values(compared_with, result):
    assert task(compared_with).key == {"positions": 784, "parameters": 1216, "result": result}


@pytest.mark.parametrize(
    ("compared_with", "result", "mistake"),
    [
        ("activations", 784, "one-filter-only"),
        ("unshared", 940_816, "still-shared"),
        ("dense", 953_344, "dense-as-local"),
        ("dense", 38_535_168, "no-bias"),
    ],
)
def test_a_mistake_is_named_from_the_result_alone(compared_with, result, mistake):
    assert [m.mistake.id for m in grade(task(compared_with), {"result": result}).mistakes] == [
        mistake
    ]


def test_an_early_slip_costs_once():
    marks = grade(task("unshared"), {"positions": 700, "parameters": 1216, "result": "700 * 1216"})
    assert marks.score * 3 == 2
    assert marks.parts["result"].followed_through


def test_a_kernel_as_large_as_the_input_is_a_dense_layer():
    whole = task("dense", kernel_size=32)
    assert whole.key["result"] == whole.key["parameters"]
    assert whole.steps and whole.wrong_keys


def test_a_kernel_that_does_not_fit_is_refused():
    with pytest.raises(Refusal):
        task("dense", kernel_size=33)
