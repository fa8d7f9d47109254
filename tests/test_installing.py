"""The package works when it is installed outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from pypdf import PdfReader

from tests.support.servers import Server

CHECKOUT = Path(__file__).parent.parent

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not os.environ.get("CI"), reason="installs every dependency; set CI=1"),
]


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, CHECKOUT)
    return next(folder.glob("quizapp-*.whl"))


def git_url(_folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_serves_pages_and_exports_a_pdf(
    source, unused_settings, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    run(sys.executable, "-m", "venv", "venv")
    python = tmp_path / "venv" / "bin" / "python"
    driver = ["psycopg[binary]"] if unused_settings.database_url else []
    run(python, "-m", "pip", "install", "--quiet", source(tmp_path), *driver)

    run(python.with_name("quizapp"), "worksheet", "--task=pooling", "--lang=pl", "-o", "sheet.pdf")
    assert "Zastosuj" in PdfReader("sheet.pdf").pages[0].extract_text()

    monkeypatch.setattr(sys, "executable", str(python))
    server = Server(unused_settings, tmp_path).start()
    try:
        with httpx.Client(base_url=server.url, trust_env=False) as client:
            assert "Eingabe" in client.get("/skills/pooling?lang=de").text
            for path in ("/", "/static/base.css", "/api/v1/docs"):
                assert client.get(path).status_code == 200
    finally:
        server.stop()
