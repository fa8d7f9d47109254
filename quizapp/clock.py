"""The server's time. Deadlines, leases and expiry all ask here, so that a test can move it."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)
