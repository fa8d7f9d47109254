import pytest

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    "tests.support.apps",
    "tests.support.browsers",
    "tests.support.servers",
    "tests.support.students",
]
