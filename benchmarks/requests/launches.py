"""An LMS that launches students. Its key is already known, so nothing is fetched."""

from functools import partial
from urllib.parse import parse_qsl, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

from benchmarks.requests.calls import Calls
from benchmarks.requests.school import School
from quizapp import clock
from quizapp.store.tables.lms import Context, Platform

_SITE, _LTI = "https://lms.invalid", "https://purl.imsglobal.org/spec/lti/claim/"


def launches(school: School) -> Calls:
    """Each is a new student's first launch into the school's course."""
    key, target = RSAKey.generate_key(2048), f"{school.app.settings.public_url}/lti/launch"
    _register(school, key)
    while True:
        client = school.app.test_client()
        login = {"iss": _SITE, "login_hint": "student", "target_link_uri": target}
        onward = client.post("/lti/login", data=login, headers={"Sec-Fetch-Dest": "document"})
        asked = dict(parse_qsl(urlsplit(onward.location).query))
        token = jwt.encode({"alg": "RS256", "kid": "1"}, _claims(asked["nonce"], target), key)
        yield partial(client.post, "/lti/launch", data={"id_token": token, "state": asked["state"]})


def _register(school: School, key: RSAKey) -> None:
    urls = dict.fromkeys(("issuer", "auth_url", "token_url", "keys_url"), _SITE)
    keys = {"1": key.as_dict(private=False)}
    platform = Platform(name="LMS", client_id="1", sites=[], deployments=["1"], keys=keys, **urls)
    place = {"course_id": school.arguments["course_id"], "outside_id": "context:1"}
    with school.app.new_session.begin() as db:
        db.add(Context(platform=platform, deployment="1", **place))


def _claims(nonce: str, target: str) -> dict[str, object]:
    now = int(clock.now().timestamp())
    usual = {"iss": _SITE, "aud": "1", "iat": now, "exp": now + 60, "nonce": nonce, "sub": nonce}
    return {
        **usual,
        "name": "Simulated Student",
        f"{_LTI}version": "1.3.0",
        f"{_LTI}message_type": "LtiResourceLinkRequest",
        f"{_LTI}deployment_id": "1",
        f"{_LTI}target_link_uri": target,
        f"{_LTI}roles": ["http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"],
        f"{_LTI}context": {"id": "1"},
        f"{_LTI}resource_link": {"id": "1"},
    }
