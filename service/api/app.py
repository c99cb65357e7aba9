"""The Flask application."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import flask
from flask import Flask, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from ninelives.service.api.catalogue import ROUTES
from ninelives.service.api.gateway import Gateway, Response
from ninelives.service.api.routes.play import act
from ninelives.service.api.routing import Environ, Route
from ninelives.service.games.followers import Followers
from ninelives.service.refusals import Code, Refusal
from ninelives.service.wiring import Services

Wsgi = Callable[[Environ, Any], Iterable[bytes]]


class _Response(flask.Response):
    # The gateway sets the type, and a reply with no body has none.
    default_mimetype = None


def create_app(services: Services, hub: Followers) -> Flask:
    app = Flask(__name__, static_folder=None)
    # A redirect would make some clients turn a POST into a GET.
    app.url_map.merge_slashes = False
    app.url_map.strict_slashes = False
    gateway = Gateway(services, hub)

    def view_for(route: Route) -> Callable[..., flask.Response]:
        return lambda **path: _for_flask(gateway.serve(route, request.environ, path))

    for route in ROUTES:
        rule = route.path.replace("{", "<").replace("}", ">")
        app.add_url_rule(
            rule,
            route.handler.__name__,
            view_for(route),
            methods=[route.method],
            provide_automatic_options=False,
        )

    @app.errorhandler(HTTPException)
    def no_route(error: HTTPException) -> flask.Response:
        if not isinstance(error, MethodNotAllowed):
            refusal = Refusal(Code.NOT_FOUND, "There is no such route. /docs lists them.")
            return _for_flask(gateway.refuse(request.environ, refusal, needs_token=False))
        methods = sorted(error.valid_methods or ())
        endpoint, _ = app.url_map.bind("").match(request.path, methods[0])
        allow = ", ".join(methods)
        refusal = Refusal(Code.METHOD_NOT_ALLOWED, f"This route takes {allow}.", allow=allow)
        needs_token = any(route.handler.__name__ == endpoint and route.roles for route in ROUTES)
        return _for_flask(gateway.refuse(request.environ, refusal, needs_token))

    app.wsgi_app = _with_shortcut(app.wsgi_app, gateway)  # type: ignore[method-assign, assignment]
    return app


def _for_flask(response: Response) -> flask.Response:
    return _Response(response.body, response.status, response.headers)


def _with_shortcut(whole_app: Wsgi, gateway: Gateway) -> Wsgi:
    """Takes moves straight to the gateway: Flask's routing and contexts cost a fifth of a move's CPU."""
    route = next(route for route in ROUTES if route.handler is act)
    pattern = re.compile(route.path.format(game_id="(?P<game_id>[0-9a-f]+)"))

    def app(environ: Environ, start_response: Any) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] == route.method and (found := pattern.fullmatch(environ["PATH_INFO"])):
            status, headers, body = gateway.serve(route, environ, found.groupdict())
            start_response(status, headers)
            return body
        return whole_app(environ, start_response)

    return app
