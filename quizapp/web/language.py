"""The language of a page, and the functions with which templates speak it."""

from datetime import datetime, timedelta
from typing import cast
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time
from flask import Flask, Response, flash, g, request, session

from quizapp.text import LANGUAGES, Count, Lang, Message, Sayable, msg, plural, translator

_REMEMBERED_FOR = timedelta(days=365)


def lang() -> Lang:
    """The visitor's own choice, else their course's or LMS's, else their browser's."""
    if "lang" not in g:
        wishes = (request.args.get("lang"), request.cookies.get("lang"), session.get("lang"))
        chosen = next((wish for wish in wishes if wish in LANGUAGES), None)
        g.lang = chosen or request.accept_languages.best_match(list(LANGUAGES), "en")
    return cast(Lang, g.lang)


def say(value: Sayable) -> str:
    return translator(lang())(value)


def tell(message: Message, kind: str = "good") -> None:
    """Shows a notice on the next page. Its kind is "good", "warn" or "bad"."""
    flash(say(message), kind)


def _gettext(template: str, /, **values: Sayable) -> str:
    return say(msg(template, **values))


def _ngettext(one: str, many: str, n: int, /, **values: Sayable) -> str:
    return say(plural(one, many, n, **values))


def _percent(share: float) -> str:
    # Only a whole score may read as 100%.
    return say(msg("{number}%", number=min(round(share * 100), 99) if share < 1 else 100))


def _moment(time: datetime, zone: str = "UTC") -> str:
    local = time.astimezone(ZoneInfo(zone))
    return f"{format_date(local, locale=lang())}, {format_time(local, 'HH:mm', locale=lang())}"


def _remember_choice(response: Response) -> Response:
    if (chosen := request.args.get("lang")) in LANGUAGES:
        response.set_cookie("lang", chosen, _REMEMBERED_FOR, httponly=True, samesite="Lax")
    return response


def install(app: Flask) -> None:
    app.jinja_env.globals.update(
        _=_gettext, _n=_ngettext, say=say, lang=lang, languages=LANGUAGES, Count=Count
    )
    app.jinja_env.filters.update(percent=_percent, moment=_moment)
    app.after_request(_remember_choice)
