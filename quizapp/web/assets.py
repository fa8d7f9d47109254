"""Static files: served from memory, and cached by browsers until their content changes.

A template writes a plain "/static/name". When it is compiled, the file's fingerprint is added.
"""

import gzip
import hashlib
import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from jinja2.ext import Extension
from werkzeug import Request, Response

_FOLDER = Path(__file__).with_name("static")
_QUOTED_PATH = re.compile(r'(?<=")/static/[\w./-]+(?=")')
_FOREVER = "public, max-age=31536000, immutable"
_TYPES = mimetypes.MimeTypes()  # Python's own list: Windows' registry calls scripts plain text.


@dataclass(frozen=True)
class _Asset:
    mimetype: str | None
    plain: bytes
    compressed: bytes
    fingerprint: str

    def response_to(self, request: Request) -> Response:
        compress = request.accept_encodings["gzip"] > 0
        response = Response(self.compressed if compress else self.plain, mimetype=self.mimetype)
        if compress:
            response.content_encoding = "gzip"
        # While servers are upgraded one by one, a page may ask this one for another's version.
        is_this_version = request.args.get("v") == self.fingerprint
        response.headers["Cache-Control"] = _FOREVER if is_this_version else "no-cache"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.vary.add("Accept-Encoding")
        response.set_etag(self.fingerprint, weak=True)
        return response.make_conditional(request)


def _read(path: Path) -> _Asset:
    content = path.read_bytes()
    fingerprint = hashlib.sha256(content).hexdigest()[:12]
    return _Asset(_TYPES.guess_type(path.name)[0], content, gzip.compress(content), fingerprint)


def install(app: Flask) -> None:
    files = filter(Path.is_file, _FOLDER.rglob("*"))
    assets = {f"/static/{path.relative_to(_FOLDER).as_posix()}": _read(path) for path in files}
    pages: WSGIApplication = app.wsgi_app

    def with_fingerprint(path: re.Match[str]) -> str:
        return f"{path[0]}?v={assets[path[0]].fingerprint}" if path[0] in assets else path[0]

    class Fingerprints(Extension):
        def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
            return _QUOTED_PATH.sub(with_fingerprint, source)

    def assets_first(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        asset = assets.get(environ["PATH_INFO"])
        if asset is None or environ["REQUEST_METHOD"] not in ("GET", "HEAD"):
            return pages(environ, start_response)
        return asset.response_to(Request(environ))(environ, start_response)

    app.jinja_env.add_extension(Fingerprints)
    app.wsgi_app = assets_first  # type: ignore[method-assign]
