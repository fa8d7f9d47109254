"""Oracles and checks for the families in which a window slides over numbers."""

import numpy as np
from scipy import signal

from quizapp.render.blocks import view_steps
from quizapp.render.questions import view_question
from quizapp.tasks.drawing import draw_task
from quizapp.tasks.family import LEVELS
from quizapp.tasks.grading import grade
from quizapp.text import Refusal, translator


def floats(values):
    return np.array(values, dtype=float)


def drawn(family, flip=None, levels=LEVELS, seeds=60):
    return [draw_task(family, level, str(seed), flip) for level in levels for seed in range(seeds)]


def scipy_map(givens):
    """One filter's output, for a stride, padding and dilation that are one number each."""
    total = float(givens.bias[0]) if givens.bias else 0
    for values, weights in zip(floats(givens.input), floats(givens.kernel[0]), strict=True):
        spread = np.zeros([(size - 1) * givens.dilation + 1 for size in weights.shape])
        spread[(slice(None, None, givens.dilation),) * weights.ndim] = weights
        slide = signal.convolve if givens.flip else signal.correlate
        total = total + slide(np.pad(values, givens.padding), spread, "valid", "direct")
    strided = total[(slice(None, None, givens.stride),) * total.ndim]
    return np.maximum(strided, 0) if givens.relu else strided


def named(task, **answers):
    return {wrong.mistake.id for wrong in grade(task, answers).mistakes}


def question_text(task):
    blocks = view_question(task.question, translator("en")).blocks
    return " ".join(block.text for block in blocks if block.kind in ("text", "formula"))


def check_whole_task(task):
    """It can be asked and explained, its key is right, and no wrong key earns full marks."""
    say = translator("en")
    assert view_question(task.question, say).parts
    assert len(view_steps(task.steps, say)) >= 2
    assert grade(task, task.key).score == 1
    for wrong in task.wrong_keys:
        assert say(wrong.feedback)
        assert grade(task, {**task.key, **wrong.answers}).score < 1, (wrong, task.givens)


def check_own_givens(family, candidates, at_least):
    """Whatever a teacher gives is refused with a reason or becomes a whole task."""
    accepted = 0
    for givens in candidates:
        try:
            task = family.task(givens)
        except Refusal:
            continue
        check_whole_task(task)
        accepted += 1
    assert accepted >= at_least


def odd_array(dice, *shape):
    if not shape:
        return dice.choice((-3, -1, 0, 0, 1, 2, 7, "1/2", "-2/3"))
    return [odd_array(dice, *shape[1:]) for _ in range(shape[0])]


def odd_placing(dice, dimensions):
    pairs = [[dice.randint(0, 2), dice.randint(0, 2)] for _ in range(dimensions)]
    return {
        "stride": dice.choice((1, 2, 5, dice.vector(dimensions, 1, 3))),
        "dilation": dice.choice((1, 1, 2, dice.vector(dimensions, 1, 2))),
        "padding": dice.choice((0, 0, 1, "valid", "same", "full", pairs)),
    }


def odd_convolution(dice, dimensions, longest=5):
    channels = dice.choice((1, 1, 2, 3))
    return {
        "op": f"conv{dimensions}d",
        "input": odd_array(dice, channels, *dice.vector(dimensions, 1, longest)),
        "kernel": odd_array(dice, 1, channels, *dice.vector(dimensions, 1, 3)),
        "bias": dice.choice((None, odd_array(dice, 1))),
        "flip": dice.chance(),
        "relu": dice.chance(),
        **(odd_placing(dice, dimensions) if dice.chance(0.7) else {}),
    }
