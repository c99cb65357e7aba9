"""The application factory."""

from typing import Any

import flask
import orjson
from flask import Flask
from flask.json.provider import JSONProvider

from ninelives.service.api import errors, hooks
from ninelives.service.api.routes import (
    apps,
    audit,
    catalogue,
    disputes,
    following,
    health,
    ledger,
    lists,
    lobbies,
    moderation,
    pages,
    play,
    players,
    ratings,
    tournaments,
)
from ninelives.service.wiring import Services


class Response(flask.Response):
    # A reply with no body has no type.
    default_mimetype = None


class OrjsonProvider(JSONProvider):
    def dumps(self, obj: Any, **_: Any) -> str:
        return orjson.dumps(obj).decode()

    def loads(self, s: str | bytes, **_: Any) -> Any:
        return orjson.loads(s)


def create_app(services: Services | None) -> Flask:
    """With no services it can be described, and not served."""
    app = Flask(__name__, static_folder=None)
    app.extensions["ninelives"] = services
    app.response_class, app.json = Response, OrjsonProvider(app)
    # A redirect would make some clients turn a POST into a GET.
    app.url_map.merge_slashes = app.url_map.strict_slashes = False
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False

    if services and services.settings.cors_origins:
        hooks.allow_origins(app, services.settings.cors_origins)
    app.before_request(hooks.receive)
    app.after_request(hooks.finish)
    app.register_blueprint(errors.bp)
    for resource in (
        players,
        lobbies,
        play,
        following,
        lists,
        audit,
        disputes,
        ledger,
        ratings,
        tournaments,
        moderation,
        apps,
        catalogue,
        health,
        pages,
    ):
        app.register_blueprint(resource.bp)
    return app
