"""Finds the messages in the source. Run it to print those that a language still lacks."""

import sys
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from quizapp.resources import LOCALES, TEMPLATES
from quizapp.text.catalogues import merged_catalogue

KEYWORDS = {"msg": None, "plural": (1, 2), "_": None, "_n": (1, 2)}


@cache
def messages_in_source():
    sources = [("python", path) for path in LOCALES.parent.rglob("*.py")]
    sources += [("jinja2", path) for path in TEMPLATES.rglob("*.html")]
    return {
        message if isinstance(message, str) else tuple(message[:2])
        for syntax, path in sources
        for _, message, *_ in extract_from_file(syntax, path, KEYWORDS, options={"silent": "false"})
    }


if __name__ == "__main__":
    lang = sys.argv[1]
    translated, missing = merged_catalogue(LOCALES / lang), Catalog(locale=lang)
    for message in sorted(messages_in_source(), key=str):
        if message not in translated:
            missing.add(message)
    write_po(sys.stdout.buffer, missing, omit_header=True, width=100)
