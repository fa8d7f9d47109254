from flask import Blueprint
from sqlalchemy import select

from quizapp.web.context import db
from quizapp.web.guard import Who, allow

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
@allow(Who.ANYONE)
def health() -> dict[str, str]:
    db().execute(select(1))
    return {"status": "ok"}
