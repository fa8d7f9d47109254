import os
import subprocess
import sys

from quizapp.families import find_family
from quizapp.tasks.drawing import draw_task, levels_revealing

FINGERPRINT = """
from quizapp.families import all_families
from quizapp.maths.exact_json import dumps
from quizapp.tasks.drawing import draw_task
for family in all_families():
    for level in (1, 2, 3):
        print(dumps([draw_task(family, level, str(seed)).givens for seed in range(5)]))
"""


def test_one_seed_gives_one_task_in_any_process():
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", FINGERPRINT], env={**os.environ, "PYTHONHASHSEED": hash_seed}
        )
        for hash_seed in ("1", "2")
    )
    assert first == second


def test_a_task_to_be_avoided_is_redrawn():
    family = find_family("pooling")
    first = draw_task(family, 1, "seed")
    assert draw_task(family, 1, "seed") == first
    assert draw_task(family, 1, "seed", avoiding=[first]) != first


def test_a_concept_is_not_asked_again_with_its_options_shuffled():
    tasks = []
    for seed in range(10):
        tasks.append(draw_task(find_family("concepts"), 1, str(seed), avoiding=tasks))
    assert len({task.givens.item for task in tasks}) == 10


def test_a_task_can_be_drawn_to_expose_one_mistake():
    family = find_family("pooling")
    assert levels_revealing(family, "zero-padded-max") == (3,)
    for seed in range(20):
        task = draw_task(family, 3, str(seed), exposing="zero-padded-max")
        [wrong] = [wrong for wrong in task.wrong_keys if wrong.mistake.id == "zero-padded-max"]
        assert [other.answers for other in task.wrong_keys].count(wrong.answers) == 1
