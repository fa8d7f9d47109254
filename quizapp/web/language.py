"""The language of a page, and the functions with which templates speak it."""

from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import cast
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time
from flask import Flask, Response, flash, g, request, session
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from quizapp.text import LANGUAGES, Count, Lang, Message, Sayable, msg, plural, translator
from quizapp.web.addresses import page_with
from quizapp.web.security import set_cookie

_REMEMBERED_FOR = timedelta(days=365)


def lang() -> Lang:
    """The visitor's own choice, else their course's or LMS's, else their browser's."""
    if "lang" not in g:
        wishes = (request.args.get("lang"), request.cookies.get("lang"), session.get("lang"))
        chosen = next((wish for wish in wishes if wish in LANGUAGES), None)
        g.lang = chosen or browser_language()
    return cast(Lang, g.lang)


def browser_language() -> str:
    return _best_match(request.headers.get("Accept-Language", "")[:200])


@lru_cache(maxsize=256)
def _best_match(accepted: str) -> str:
    return parse_accept_header(accepted, LanguageAccept).best_match(list(LANGUAGES), "en")


def say(value: Sayable) -> str:
    return translator(lang())(value)


def tell(message: Message, kind: str = "good") -> None:
    """Shows a notice on the next page. Its kind is "good", "warn" or "bad"."""
    flash(say(message), kind)


def _gettext(template: str, /, **values: Sayable) -> str:
    return say(msg(template, **values)) if values else _fixed_text(template, lang())


@lru_cache(maxsize=4096)
def _fixed_text(template: str, lang: Lang) -> str:
    return translator(lang)(msg(template))


def _ngettext(one: str, many: str, n: int, /, **values: Sayable) -> str:
    return say(plural(one, many, n, **values))


def _percent(share: float) -> str:
    # Only a whole score may read as 100%.
    return say(msg("{number}%", number=min(round(share * 100), 99) if share < 1 else 100))


def _day(time: date) -> str:
    return format_date(time, locale=lang())


def _moment(time: datetime, zone: str = "UTC") -> str:
    local = time.astimezone(ZoneInfo(zone))
    return f"{_day(local)}, {format_time(local, 'HH:mm', locale=lang())}"


def _remember_choice(response: Response) -> Response:
    if (chosen := request.args.get("lang")) in LANGUAGES:
        set_cookie(response, "lang", chosen, _REMEMBERED_FOR)
    return response


def install(app: Flask) -> None:
    app.jinja_env.globals.update(
        _=_gettext, _n=_ngettext, say=say, lang=lang, languages=LANGUAGES, Count=Count
    )
    app.add_template_global(page_with)
    app.jinja_env.filters.update(percent=_percent, day=_day, moment=_moment)
    app.after_request(_remember_choice)
