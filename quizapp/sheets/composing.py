"""Makes a worksheet from a plan, and changes one of its tasks. Positions count from 0."""

from collections.abc import Sequence
from string import ascii_uppercase

from quizapp.families import find_family
from quizapp.sheets.dealing import Card, Sheet, deal, sheet_of
from quizapp.sheets.plan import Plan, PlanSlot
from quizapp.sheets.worksheet import SheetTask, Variant, Worksheet
from quizapp.tasks.family import Task
from quizapp.text import Refusal, msg

_LETTERED_GROUPS = 6


def compose(plan: Plan, seed: str) -> Worksheet:
    """The same plan and seed give the same worksheet. The seed is not kept."""
    own = [Task(find_family(slot.family), slot.givens) for slot in plan.slots if slot.givens]
    if len({Card.of(task).identity for task in own}) < len(own):
        raise repeated()
    sheets = [sheet_of(own) for _ in range(plan.variant_count)]
    by_slot = [
        _fill(slot, sheets, f"{seed}:{index}", plan) for index, slot in enumerate(plan.slots)
    ]
    variants = [
        Variant(
            code=variant_code(plan, index),
            tasks=tuple(task for hands in by_slot for task in hands[index]),
            student=plan.students[index] if plan.students else None,
        )
        for index in range(plan.variant_count)
    ]
    return Worksheet(plan=plan, variants=tuple(variants))


def swap_task(worksheet: Worksheet, position: int, seed: str) -> Worksheet:
    """Draws another task for this position in every variant, so that they stay equally hard."""
    old = _task_at(worksheet, position)
    slot = PlanSlot(family=old.family, level=old.level, points=old.points, exposing=old.exposing)
    return _refill(worksheet, position, slot, f"{seed}:swap:{position}")


def pin_task(worksheet: Worksheet, position: int, givens: object) -> Worksheet:
    """Puts the teacher's own numbers at this position in every variant."""
    old = _task_at(worksheet, position)
    task = find_family(old.family).task(givens)
    slot = PlanSlot(family=old.family, level=old.level, points=old.points, givens=task.givens)
    for variant in worksheet.variants:
        others = variant.tasks[:position] + variant.tasks[position + 1 :]
        if Card.of(task).identity in sheet_of(each.task for each in others):
            raise repeated()
    return _refill(worksheet, position, slot, "")


def _refill(worksheet: Worksheet, position: int, slot: PlanSlot, seed: str) -> Worksheet:
    sheets = [sheet_of(each.task for each in variant.tasks) for variant in worksheet.variants]
    hands = _fill(slot, sheets, seed, worksheet.plan)
    variants = [
        variant.but(tasks=(*variant.tasks[:position], *hand, *variant.tasks[position + 1 :]))
        for variant, hand in zip(worksheet.variants, hands, strict=True)
    ]
    return worksheet.but(variants=tuple(variants))


def _fill(slot: PlanSlot, sheets: Sequence[Sheet], seed: str, plan: Plan) -> list[list[SheetTask]]:
    if slot.givens is None:
        hands = deal(slot, sheets, seed, plan.conventions.flip)
    else:
        hands = [[slot.givens]] * len(sheets)
    like = SheetTask.model_construct(
        family=slot.family,
        givens=hands[0][0],
        level=slot.level,
        points=slot.level if slot.points is None else slot.points,
        exposing=slot.exposing,
        own=slot.givens is not None,
    )
    return [[like.but(givens=givens) for givens in hand] for hand in hands]


def variant_code(plan: Plan, index: int) -> str:
    lettered = not plan.students and plan.variants <= _LETTERED_GROUPS
    return ascii_uppercase[index] if lettered else str(index + 1)


def _task_at(worksheet: Worksheet, position: int) -> SheetTask:
    if not 0 <= position < worksheet.plan.task_count:
        raise Refusal(msg("This worksheet has no task {number}.", number=position + 1))
    return worksheet.variants[0].tasks[position]


def repeated() -> Refusal:
    return Refusal(msg("This task is on the sheet already. No task repeats on a sheet."))
