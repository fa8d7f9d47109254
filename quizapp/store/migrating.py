"""Brings a database up to this version's schema."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Engine

from quizapp.resources import MIGRATIONS
from quizapp.settings import Settings
from quizapp.store.database import connect


def open_database(settings: Settings) -> Engine:
    """Creates or migrates the database."""
    engine = connect(settings)
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    return engine
