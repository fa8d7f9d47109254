"""Moodle XML: a category for each task, and in it a cloze question for each variant."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import lcm
from typing import IO

from quizapp.sheets.banks.diagnosis import Value, gap_feedback
from quizapp.sheets.banks.gaps import ChoiceGap, Gap, NumberGap, Target, gap_question, target
from quizapp.sheets.banks.groups import Group, groups
from quizapp.sheets.banks.xhtml import Xhtml, option_text, paragraphs
from quizapp.sheets.markup import XML_DECLARATION, escaped
from quizapp.sheets.options import ExportOptions, Progress
from quizapp.sheets.pictures import Picture, png_files
from quizapp.sheets.worksheet import Worksheet
from quizapp.tasks.family import Task
from quizapp.text import Translator

_MOST_MARKS = 1_000
_LEAST_WIDTH = {"count": 10, "shape": 5}
_LEAST_NUMBER_WIDTH = 5
# Moodle decodes a gap's entities once, and then shows what is left as HTML.
_IN_A_GAP = str.maketrans({"&": "&amp;"} | {mark: f"&#{ord(mark)};" for mark in "{}~#\\"})


def write_moodle(
    worksheet: Worksheet, _options: ExportOptions, file: IO[bytes], progress: Progress
) -> None:
    title, instructions = worksheet.title, worksheet.plan.instructions
    file.write(f"{XML_DECLARATION}<quiz>\n{_category(title)}".encode())
    if instructions:
        file.write(_question("description", title, paragraphs(instructions)).encode())
    for group in groups(worksheet, progress):
        file.write(_category(title, group.title).encode())
        file.writelines(question.encode() for question in _variants(group, worksheet.say))
    file.write(b"</quiz>\n")


def _text(html: str) -> str:
    """Moodle takes names for HTML too. Escaped HTML holds no `]]>` that could end this."""
    return f"<text><![CDATA[{html}]]></text>"


def _category(*names: str) -> str:
    # A doubled slash is a literal one. Moodle trims the spaces that keep it from a separator.
    path = "/".join(escaped(name).replace("/", "//") for name in map(_padded, names))
    category = f"<category>{_text(f'$course$/top/{path}')}</category>"
    return f'<question type="category">{category}</question>\n'


def _padded(name: str) -> str:
    return f" {name} " if "/" in name else name


def _question(kind: str, name: str, html: str, files: str = "") -> str:
    return (
        f'<question type="{kind}"><name>{_text(escaped(name))}</name>'
        f'<questiontext format="html">{_text(html)}{files}</questiontext>'
        f'<generalfeedback format="html"><text></text></generalfeedback></question>\n'
    )


def _variants(group: Group, say: Translator) -> Iterator[str]:
    written = [_cloze(item.entry.task, say) for item in group.items]
    files = dict(png_files(picture for _, pictures in written for picture in pictures))
    for item, (html, pictures) in zip(group.items, written, strict=True):
        names = dict.fromkeys(picture.name for picture in pictures)
        attached = "".join(_file(name, files[name]) for name in names)
        yield _question("cloze", item.title, html, attached)


def _file(name: str, content: bytes) -> str:
    return f'<file name="{name}" path="/" encoding="base64">{b64encode(content).decode()}</file>'


def _cloze(task: Task, say: Translator) -> tuple[str, list[Picture]]:
    question, feedback = gap_question(task, say), gap_feedback(task, say)
    # A gap's marks are a whole number.
    marks = min(
        _MOST_MARKS, lcm(*(rows[0][0].share.denominator for rows in question.rows.values()))
    )

    def write(gap: Gap) -> str:
        told = feedback.get((gap.part.id, gap.cell), {})
        body = _choice(gap, told) if isinstance(gap, ChoiceGap) else _numerical(gap, told)
        return f"{{{max(1, gap.share.numerator * marks // gap.share.denominator)}:{body}}}"

    # Moodle reads a point in every language, but a comma only in some.
    page = Xhtml(question, say, write, "@@PLUGINFILE@@", ".")
    return page.write(), page.pictures


def _choice(gap: ChoiceGap, told: Mapping[Value, str]) -> str:
    alternatives = [
        ("=" if option.id == gap.key else "%0%")
        + _in_a_gap(option_text(option))
        + (f"#{_in_a_gap(told[option.id])}" if option.id in told else "")
        for option in gap.options
    ]
    return f"MULTICHOICE_V:{'~'.join(alternatives)}"


def _numerical(gap: NumberGap, told: Mapping[Value, str]) -> str:
    right = target(gap.key)
    wrong = [(target(value), text) for value, text in told.items() if not isinstance(value, str)]
    wrong = _told_apart(right, wrong)
    # A box is as wide as its longest alternative, so every box of a kind gets one equally long.
    filler = "9" * _LEAST_WIDTH.get(gap.part.kind, _LEAST_NUMBER_WIDTH)
    alternatives = [
        f"={right.centre}:{right.tolerance}",
        *(f"%0%{each.centre}:{each.tolerance}#{_in_a_gap(text)}" for each, text in wrong),
        f"%0%{filler}:0",
    ]
    return f"NUMERICAL:{'~'.join(alternatives)}"


def _told_apart(right: Target, wrong: list[tuple[Target, str]]) -> list[tuple[Target, str]]:
    """Leaves out the values that rounding makes the same as another."""
    centres = [each.centre for each in (right, *(each for each, _ in wrong))]
    return [(each, text) for each, text in wrong if centres.count(each.centre) == 1]


@lru_cache(maxsize=4096)
def _in_a_gap(text: str) -> str:
    return escaped(text).translate(_IN_A_GAP)
