"""Neither another language nor an expired form leads to a dead end, or loses what was typed."""

from importlib import import_module
from pkgutil import walk_packages

import pytest
from werkzeug.datastructures import MultiDict
from wtforms import PasswordField

from quizapp import web
from quizapp.web.addresses import page_ending_in
from quizapp.web.expired_forms import PASSWORD_FIELDS
from quizapp.web.forms import Form
from tests.support.visitors import Visitor, add_person, page, text_of

OWN_PAGE = {"Referer": "http://localhost/explorer"}
NETWORK = {"sent": "1", "shape": "3x8x8", "layers": 'Conv2d(3, 5, 3)  # "><b>'}


def send_again(visitor, url, response):
    fields = MultiDict(page(response).xpath("//main//form")[0].form_values())
    return visitor.client.post(url, data=fields, headers=OWN_PAGE, follow_redirects=True)


@pytest.mark.parametrize(
    ("method", "url", "referrer", "link"),
    [
        ("GET", "/progress?a=1&lang=de&a=2&b=", None, "?a=1&a=2&b=&lang=pl"),
        ("POST", "/explorer?kind=network", "http://localhost/", "?kind=network&lang=pl"),
        ("POST", "/continue", "http://localhost/progress?course=7", "/progress?course=7&lang=pl"),
        ("POST", "/continue", "http://localhost/practice", "/?lang=pl"),
        ("POST", "/continue", "https://other.example/progress", "/?lang=pl"),
        ("POST", "/continue", "http://localhost//other.example/", "/?lang=pl"),
    ],
)
def test_a_language_link_leads_to_a_page_that_opens(shared_app, method, url, referrer, link):
    with shared_app.test_request_context(url, method=method, headers={"Referer": referrer or ""}):
        assert page_ending_in("lang") + "pl" == link


def test_the_language_of_a_refused_form_can_be_switched(app):
    visitor = Visitor(app)
    refused = visitor.post("/practice", {"family": "patch", "level": 9}, headers=OWN_PAGE)
    (link,) = page(refused).xpath("//header//a[@lang='pl']/@href")
    assert (refused.status_code, visitor.get(link).status_code) == (422, 200)
    assert page(visitor.get("/sign-in")).get("lang") == "pl"


def test_a_language_chosen_in_a_frame_can_be_remembered_there(app):
    reply = Visitor(app).get("/sign-in?lang=pl", headers={"Sec-Fetch-Dest": "iframe"})
    (cookie,) = [c for c in reply.headers.getlist("Set-Cookie") if c.startswith("lang=")]
    assert {"SameSite=None", "Partitioned"} <= set(cookie.split("; "))


def test_an_expired_form_can_be_sent_again(app):
    visitor, url = Visitor(app), "/explorer?kind=network"
    expired = visitor.client.post(url, data={**NETWORK, "csrf_token": "old"}, headers=OWN_PAGE)
    assert expired.status_code == 400
    result = send_again(visitor, url, expired)
    assert "5 × 6 × 6" in text_of(result)
    assert page(result).xpath("string(//textarea)").strip() == NETWORK["layers"]


@pytest.mark.parametrize("headers", [{}, {"Referer": "http://localhost.example/"}])
def test_a_form_from_elsewhere_is_not_offered_again(app, headers):
    refused = app.test_client().post("/explorer?kind=network", data=NETWORK, headers=headers)
    assert (refused.status_code, page(refused).xpath("//main//form")) == (400, [])


def test_a_form_outlasts_its_sign_in(app, db):
    fields = {"name": "Signals", "lang": "en", "time_zone": "UTC"}
    waiting = Visitor(app).post("/courses/new", fields, headers=OWN_PAGE)
    assert waiting.status_code == 401
    teacher = Visitor(app, add_person(db, "teacher"))
    expired = send_again(teacher, "/courses/new", waiting)
    assert "Signals" in send_again(teacher, "/courses/new", expired).text


def test_no_password_is_written_into_the_page(app):
    fields = {"login": "ada", "password": "open sesame"}
    expired = app.test_client().post("/sign-in", data=fields, headers=OWN_PAGE)
    assert 'value="ada"' in expired.text
    assert "sesame" not in expired.text

    modules = [import_module(found.name) for found in walk_packages(web.__path__, "quizapp.web.")]
    classes = [
        item for module in modules for item in vars(module).values() if type(item) is type(Form)
    ]
    passwords = {
        name
        for form in classes
        for name, field in vars(form).items()
        if getattr(field, "field_class", None) is PasswordField
    }
    assert passwords == PASSWORD_FIELDS
