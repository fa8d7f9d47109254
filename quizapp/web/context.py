"""What belongs to the current request: the settings, and one database session."""

from collections.abc import MutableMapping
from typing import Any, cast

from flask import Flask, current_app, g, request
from flask.templating import Environment
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session, sessionmaker
from werkzeug.exceptions import HTTPException

from quizapp.settings import Settings
from quizapp.store.database import OUTAGES


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, which it slowly copies for each include and import."""
        return {**self.globals, **(d or {})}


class App(Flask):
    jinja_environment = _Templates
    settings: Settings
    new_session: sessionmaker[Session]

    def dispatch_request(self) -> ResponseReturnValue:
        """A view's writes are committed before its reply leaves, or not at all if it raises."""
        try:
            response = super().dispatch_request()
            if "db" in g:
                g.db.commit()
        except BaseException:
            if "db" in g:
                g.db.rollback()
            raise
        return response

    def handle_user_exception(self, e: Exception) -> HTTPException | ResponseReturnValue:
        """An error page may be the first to find that the database is away."""
        try:
            return super().handle_user_exception(e)
        except OUTAGES as outage:
            return super().handle_user_exception(outage)

    def log_exception(self, exc_info: Any) -> None:
        """Names the route, because the path may hold a one-time code."""
        self.logger.error("%s %s failed.", request.method, request.url_rule, exc_info=exc_info)


def settings() -> Settings:
    return cast(App, current_app).settings


def db() -> Session:
    if "db" not in g:
        g.db = cast(App, current_app).new_session()
    return cast(Session, g.db)


def close_db(_error: BaseException | None) -> None:
    if "db" in g:
        g.pop("db").close()
