"""The baseline: a Flask route that does nothing."""

from flask import Flask

from quizapp.web.serving.gateway import Gateway

wsgi = Flask(__name__)
wsgi.add_url_rule("/", "bare", lambda: "ok")
rsgi = Gateway(wsgi)
