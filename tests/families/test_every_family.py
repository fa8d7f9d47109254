"""What must hold for every family and level. A new family is covered without a change here."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from statistics import mean

import pytest

from quizapp.families import FAMILY_IDS, find_family
from quizapp.maths import exact_json
from quizapp.render.blocks import view_blocks, view_steps
from quizapp.render.questions import view_question, written_line, written_rows
from quizapp.tasks.credit import cells_of, right_cells
from quizapp.tasks.drawing import draw_task, levels_revealing
from quizapp.tasks.family import LEVELS
from quizapp.tasks.grading import grade
from quizapp.tasks.parts import ChoicePart, CountPart, GridPart, ShapePart, VectorPart, option_id
from quizapp.text import LANGUAGES, translator

SEEDS = 500
SPOKEN_SEEDS = 12


@lru_cache(maxsize=1)
def drawn(family_id, level):
    return [draw_task(find_family(family_id), level, str(seed)) for seed in range(SEEDS)]


def main_part(task):
    parts = task.question.parts
    return next((part for part in parts if part.id == "result"), parts[-1])


def through_json(value):
    return exact_json.loads(exact_json.dumps(value))


@pytest.fixture(
    scope="module",
    params=[(family_id, level) for family_id in FAMILY_IDS for level in LEVELS],
    ids=lambda param: f"{param[0]}-{param[1]}",
)
def tasks(request):
    return drawn(*request.param)


def test_the_key_scores_one(tasks):
    for task in tasks:
        result = grade(task, through_json(task.key))
        assert (result.score, result.mistakes) == (1, ()), task.givens
        assert set(task.key) == {part.id for part in task.question.parts}


def test_each_mistake_scores_less_and_is_named(tasks):
    for task in tasks:
        for wrong in task.wrong_keys:
            result = grade(task, {**task.key, **wrong.answers})
            assert result.score < 1, (wrong.mistake.id, task.givens)
            assert wrong.mistake in [named.mistake for named in result.mistakes], task.givens
            assert wrong.mistake in task.family.recognises


def test_tasks_vary(tasks):
    parts = [part for task in tasks for part in task.question.parts]
    if all(isinstance(main_part(task), ChoicePart) for task in tasks):
        enough = 30
    elif all(isinstance(part, CountPart | ShapePart | ChoicePart) for part in parts):
        enough = 50
    else:
        enough = 200
    assert len(set(tasks)) >= enough


def test_no_constant_answer_pays(tasks):
    parts = [main_part(task) for task in tasks]
    commonest = Counter(task.key[part.id] for task, part in zip(tasks, parts, strict=True))
    luck = mean(1 / len(part.options) if isinstance(part, ChoicePart) else 0 for part in parts)
    assert commonest.most_common(1)[0][1] / SEEDS <= max(0.25, luck + 0.1), commonest.most_common(3)


def test_zeros_earn_little(tasks):
    credits = [
        mean(cell == 0 for cell in cells_of(task.key[part.id]))
        for task in tasks
        for part in task.question.parts
        if isinstance(part, GridPart | VectorPart) and not task.family.many_answers
    ]
    assert not credits or mean(credits) < 1 / 3


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_option_stands_out_by_position_or_length(tasks, lang):
    say = translator(lang)
    wins, luck = Counter(), 0
    choices = [(t, p) for t in tasks for p in t.question.parts if isinstance(p, ChoicePart)]
    for task, part in choices:
        lengths = {option_id(i): len(say(option.text)) for i, option in enumerate(part.options)}
        right = task.key[part.id]
        luck += 1 / len(lengths)
        wins[right] += 1
        for name, extreme in (("longest", max), ("shortest", min)):
            picked = [id for id, length in lengths.items() if length == extreme(lengths.values())]
            wins[name] += (right in picked) / len(picked)
    assert all(won <= luck + 0.1 * SEEDS for won in wins.values()), (wins, luck)


def test_drawn_keys_have_at_most_two_decimals(tasks):
    cells = [cell for task in tasks for value in task.key.values() for cell in cells_of(value)]
    assert all(isinstance(cell, str | int | Fraction) for cell in cells)
    assert all(100 % cell.denominator == 0 for cell in cells if not isinstance(cell, str))


def test_stored_givens_give_the_same_task(tasks):
    for task in tasks[:50]:
        assert task.family.task(through_json(task.givens)) == task


@pytest.mark.parametrize(("lang", "axes"), [("en", "chw"), ("de", "chw"), ("pl", "hwc")])
def test_everything_can_be_said_and_the_printed_key_typed_back(tasks, lang, axes):
    say = translator(lang, axes)
    for task in tasks[:SPOKEN_SEEDS]:
        question = view_question(task.question, say)
        assert len(view_steps(task.steps, say)) >= 1
        assert view_blocks(task.family.rule, say)
        assert all(say(wrong.feedback) for wrong in task.wrong_keys)
        typed = {}
        for part, view in zip(task.question.parts, question.parts, strict=True):
            rows = written_rows(part, task.key[part.id], say)
            room, size = (view.rows, view.columns), (len(rows), len(rows[0]))
            assert (room[0] >= size[0] and room[1] >= size[1]) if view.open_size else room == size
            typed[part.id] = written_line(part, task.key[part.id], say)
        assert grade(task, typed, axes).score == 1, typed


def test_a_mistake_of_another_size_can_be_written_down(tasks):
    for task in tasks:
        fixed = [
            part.id
            for part in task.question.parts
            if isinstance(part, GridPart | VectorPart) and not part.open_size
        ]
        for wrong in task.wrong_keys:
            for part in set(fixed) & set(wrong.answers):
                assert right_cells(wrong.answers[part], task.key[part]) is not None, wrong.mistake


@pytest.mark.parametrize("family_id", FAMILY_IDS)
def test_every_declared_mistake_occurs(family_id):
    family = find_family(family_id)
    assert family.id == family_id
    assert family.recognises
    assert [m.id for m in family.recognises if not levels_revealing(family, m.id)] == []


@pytest.mark.parametrize("family_id", FAMILY_IDS)
def test_prerequisites_come_earlier_and_on_the_same_track(family_id):
    family = find_family(family_id)
    for required in map(find_family, family.requires):
        assert required.position < family.position
        assert required.introductory or not family.introductory
