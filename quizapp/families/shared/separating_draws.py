"""Draws lines, corners and crosses on 3 × 3 patches that one kernel can tell apart."""

from itertools import combinations

from quizapp.families.shared.separating import Separation, attempts
from quizapp.maths.numbers import Matrix
from quizapp.tasks.dice import Dice

# Three rows, three columns and two diagonals, by the numbers of their cells in reading order.
LINES = ({0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6})
PAIRS = tuple([a | b for a, b in combinations(LINES, 2)])
SHAPES = LINES + PAIRS
REDRAWS = 40
MAX_ATTEMPTS = 4
"""Keeps the worked solution short, and tasks of one level about equally hard."""
Shapes = list[set[int]]


def draw_separation(dice: Dice, level: int, flip: bool | None) -> Separation:
    choose = (_one_against_one, _two_against_two, _whole_against_parts)[level - 1]
    for _ in range(REDRAWS):
        wanted, unwanted = choose(dice)
        givens = Separation(
            wanted=tuple(map(_picture, wanted)),
            unwanted=tuple(map(_picture, unwanted)),
            with_bias=level == 3,
            flip=bool(flip),
        )
        # From level 2, one weight on a cell that only the wanted shapes have must not do.
        too_easy = level > 1 and set.intersection(*wanted).difference(*unwanted)
        if not too_easy and len(attempts(givens)) <= MAX_ATTEMPTS:
            break
    return givens


def _one_against_one(dice: Dice) -> tuple[Shapes, Shapes]:
    """They overlap, so a copy of the wanted patch fires on both."""
    wanted = dice.choice(SHAPES)
    return [wanted], [dice.choice([s for s in SHAPES if s & wanted and s != wanted])]


def _two_against_two(dice: Dice) -> tuple[Shapes, Shapes]:
    """A hidden kernel sorts the shapes, so a solution exists."""
    hidden = dice.sample((2, 1, 1, 1, 0, -1, -1, -1, -2), 9)
    firing = [shape for shape in SHAPES if sum([hidden[cell] for cell in shape]) > 0]
    return dice.sample(firing, 2), dice.sample([s for s in SHAPES if s not in firing], 2)


def _whole_against_parts(dice: Dice) -> tuple[Shapes, Shapes]:
    """Without a bias, a whole can't fire while both of its halves stay silent.

    The large decoy defeats a kernel that only counts cells. It keeps a cell of its own, where a
    negative weight can silence it, so a solution exists.
    """
    whole = dice.choice(PAIRS)
    half = set(dice.sample(sorted(whole), 3))
    decoy = dice.choice([shape for shape in PAIRS if shape - whole])
    other = dice.choice([shape for shape in SHAPES if shape - whole and decoy - whole - shape])
    return dice.sample([whole, other], 2), dice.sample([half, whole - half, decoy], 3)


def _picture(cells: set[int]) -> Matrix:
    return tuple([tuple([int(3 * y + x in cells) for x in range(3)]) for y in range(3)])
