"""Writes one merged PDF, or a ZIP of tagged ones, a chunk of variants at a time."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from math import ceil
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from quizapp.sheets.options import Content, ExportOptions, Progress
from quizapp.sheets.pdf.fonts import require_printable
from quizapp.sheets.pdf.typesetting import Document, Mode, job, typeset
from quizapp.sheets.worksheet import Variant, Worksheet

# Together these bound the memory: Typst needs up to a thousand times the size of its job.
_PROCESSES = 2
_CHUNK_BYTES: dict[Content, int] = {"sheets": 200_000, "key": 100_000, "solutions": 130_000}


def write_pdf(
    worksheet: Worksheet, options: ExportOptions, file: IO[bytes], progress: Progress
) -> None:
    if worksheet.plan.students:
        require_printable(worksheet)
    chunks = list(_chunks(worksheet, options))
    if options.packing == "each":
        jobs = ([job(worksheet, [each], options.duplex) for each in chunk] for chunk in chunks)
        names = [_file_name(*document) for chunk in chunks for document in chunk]
        _archive(names, _typeset_all(jobs, "tagged", len(chunks), progress), file)
    else:
        jobs = ([job(worksheet, chunk, options.duplex)] for chunk in chunks)
        _merge(worksheet, _typeset_all(jobs, "untagged", len(chunks), progress), file)


def _chunks(worksheet: Worksheet, options: ExportOptions) -> Iterator[list[Document]]:
    for content in options.contents:
        documents = [(content, variant) for variant in worksheet.variants]
        # Variants are equally hard, and so about equally long.
        most = max(1, _CHUNK_BYTES[content] // len(job(worksheet, documents[:1])))
        size = ceil(len(documents) / ceil(len(documents) / most))
        for start in range(0, len(documents), size):
            yield documents[start : start + size]


def _typeset_all(
    chunks: Iterable[list[str]], mode: Mode, total: int, progress: Progress
) -> Iterator[bytes]:
    """The PDFs in order. The next chunk is prepared while Typst is at work on the last ones."""

    def submitted(pool: ThreadPoolExecutor) -> Iterator[Future[list[bytes]]]:
        running: deque[Future[list[bytes]]] = deque()
        for jobs in chunks:
            running.append(pool.submit(typeset, jobs, mode))
            if len(running) > _PROCESSES:
                yield running.popleft()
        yield from running

    with ThreadPoolExecutor(_PROCESSES) as pool:
        for done, chunk in enumerate(submitted(pool), 1):
            yield from chunk.result()
            progress(done, total)


def _merge(worksheet: Worksheet, parts: Iterable[bytes], file: IO[bytes]) -> None:
    from pypdf import PdfReader, PdfWriter
    from pypdf.generic import NameObject, TextStringObject

    merged = PdfWriter()
    for part in parts:
        reader = PdfReader(BytesIO(part))
        for page in reader.pages:
            merged.add_page(page)
        merged.reset_translation(reader)
    merged.pdf_header = "%PDF-1.7"
    merged.metadata = {"/Title": worksheet.title, "/Creator": "quizapp"}
    merged.root_object[NameObject("/Lang")] = TextStringObject(worksheet.plan.lang)
    merged.write(file)


def _archive(names: Iterable[str], files: Iterable[bytes], file: IO[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, pdf in zip(names, files, strict=True):
            archive.writestr(name, pdf)


def _file_name(content: Content, variant: Variant) -> str:
    """Such as `sheets/sheets-07-Zofia-Nowak.pdf`. Of a name, only letters and digits are kept."""
    code = variant.code.zfill(2) if variant.code.isdigit() else variant.code
    words = re.findall(r"\w+", (variant.student or "")[:50])
    return f"{content}/{'-'.join([content, code, *words])}.pdf"
