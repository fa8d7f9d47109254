"""The OpenAPI document, and the page for trying it out. Neither needs a token."""

from importlib.resources import files

from flask import Blueprint, Response, render_template, send_from_directory
from flask.globals import app_ctx

from quizapp.maths import exact_json
from quizapp.web.api.resources import PREFIX
from quizapp.web.api.spec import spec_of
from quizapp.web.guard import Who, allow

blueprint = Blueprint("api_docs", __name__, url_prefix=PREFIX)


@blueprint.get("/openapi.json")
@allow(Who.ANYONE)
def document() -> Response:
    return Response(exact_json.dumps(spec_of(app_ctx.app)), mimetype="application/json")


@blueprint.get("/docs")
@allow(Who.ANYONE)
def page() -> str:
    return render_template("api/docs.html")


@blueprint.get("/docs/<path:filename>")
@allow(Who.ANYONE)
def swagger_file(filename: str) -> Response:
    """The package's own page has an inline script, so only its files are used."""
    return send_from_directory(str(files("flask_openapi_swagger") / "templates/swagger"), filename)
