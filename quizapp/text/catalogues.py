"""Compiles each language's folder of `.po` files into one `.mo` file.

The build hook runs this file before the package is installed, so it imports nothing from it.
"""

import os
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po


def merged_catalogue(folder: Path) -> Catalog:
    merged = Catalog(locale=folder.name, fuzzy=False)
    for path in sorted(folder.glob("*.po")):
        with path.open("rb") as file:
            for message in read_po(file, locale=folder.name, abort_invalid=True):
                if message.id:
                    merged[message.id] = message
    return merged


def compile_catalogues() -> None:
    for folder in (Path(__file__).parent.parent / "locales").glob("*/"):
        draft = folder.with_suffix(f".{os.getpid()}.mo")
        with draft.open("wb") as file:
            write_mo(file, merged_catalogue(folder))
        draft.replace(folder.with_suffix(".mo"))


if __name__ == "__main__":
    compile_catalogues()
