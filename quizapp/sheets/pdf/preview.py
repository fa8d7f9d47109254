"""Pictures of the pages, as they will be printed."""

from quizapp.sheets.options import Content
from quizapp.sheets.pdf.typesetting import job, typeset
from quizapp.sheets.worksheet import Worksheet


def preview_pages(worksheet: Worksheet, content: Content = "sheets") -> list[bytes]:
    """A PNG for each page of the first variant. Typst's memory never enters this process."""
    return typeset([job(worksheet, [(content, worksheet.variants[0])])], "preview")
