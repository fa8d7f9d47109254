"""Recognises a value again without storing it."""

import hmac
import json
import secrets

from sqlalchemy.orm import Session

from quizapp.store.database import secret

_KEY = "fingerprints"


def fingerprint(db: Session, *parts: str | int) -> str:
    """A hash under the installation's own key."""
    if _KEY not in db.info:
        db.info[_KEY] = secret(db, _KEY, secrets.token_hex).encode()
    return hmac.digest(db.info[_KEY], json.dumps(parts).encode(), "sha256")[:16].hex()
