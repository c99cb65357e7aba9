"""The Flask application."""

from collections.abc import Callable

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from ninelives.service.api.catalogue import ROUTES
from ninelives.service.api.gateway import Gateway
from ninelives.service.api.live import Hub
from ninelives.service.api.routing import Route
from ninelives.service.refusals import Code, Refusal
from ninelives.service.usecases.context import Context


def create_app(ctx: Context, hub: Hub) -> Flask:
    app = Flask(__name__, static_folder=None)
    # A redirect would make some clients turn a POST into a GET.
    app.url_map.merge_slashes = False
    app.url_map.strict_slashes = False
    gateway = Gateway(ctx, hub)

    def view_for(route: Route) -> Callable[..., Response]:
        return lambda **path: gateway.serve(route, request.environ, path)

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
    def no_route(error: HTTPException) -> Response:
        if not isinstance(error, MethodNotAllowed):
            refusal = Refusal(Code.NOT_FOUND, "There is no such route. /docs lists them.")
            return gateway.refuse(request.environ, refusal, needs_token=False)
        methods = sorted(error.valid_methods or ())
        endpoint, _ = app.url_map.bind("").match(request.path, methods[0])
        allow = ", ".join(methods)
        refusal = Refusal(Code.METHOD_NOT_ALLOWED, f"This route takes {allow}.", allow=allow)
        needs_token = any(route.handler.__name__ == endpoint and route.roles for route in ROUTES)
        return gateway.refuse(request.environ, refusal, needs_token)

    return app
