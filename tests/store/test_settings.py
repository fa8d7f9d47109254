import pytest
from click.testing import CliRunner

from quizapp import settings as module
from quizapp.cli import main
from quizapp.settings import Settings, SetupError


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("public_url", " HTTPS://Quiz.Example.edu:443/ ", "https://quiz.example.edu"),
        ("public_url", "http://[::1]:8000", "http://[::1]:8000"),
        ("public_url", "", None),
        ("database_url", "postgres://u:p@db/quiz", "postgresql+psycopg://u:p@db/quiz"),
        ("database_url", "postgresql:///quiz", "postgresql+psycopg:///quiz"),
        ("database_url", "postgresql+psycopg2://db/quiz", "postgresql+psycopg://db/quiz"),
        ("trusted_proxies", "127.0.0.1, 10.1.2.3/8", ("127.0.0.1/32", "10.0.0.0/8")),
    ],
)
def test_settings_are_read_as_people_write_them(monkeypatch, name, typed, value):
    monkeypatch.setattr(module, "find_spec", lambda _driver: True)
    monkeypatch.setenv(f"QUIZAPP_{name.upper()}", typed)
    assert getattr(Settings.from_environment(), name) == value


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("QUIZAPP_PUBLIC_URL", "quiz.example.edu"),
        ("QUIZAPP_PUBLIC_URL", "https://example.edu/quiz"),
        ("QUIZAPP_PUBLIC_URL", "https://example.edu:99999"),
        ("QUIZAPP_DATABASE_URL", "mysql://u:hunter2@db/quiz"),
        ("QUIZAPP_TRUSTED_PROXIES", "*"),
    ],
)
def test_a_wrong_setting_is_named(name, typed):
    result = CliRunner().invoke(main, ["backup", "unwritten"], env={name: typed})
    assert result.exit_code == 1 and name in result.output and "hunter2" not in result.output


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda _driver: None)
    with pytest.raises(SetupError, match="psycopg"):
        module.postgresql_url("postgres://db/quiz")
