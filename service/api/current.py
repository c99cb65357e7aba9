"""What a view can reach, beside its arguments.

`flask.g` has the `request_id` and the request's `slot`. On a route that needs a token it also has
`received_ms`, the `caller`, their account as `who` and, if the route creates something, its `reservation`.
"""

from typing import cast

from flask import current_app
from werkzeug.local import LocalProxy

from ninelives.service.wiring import Services


def current_services() -> Services:
    found: Services = current_app.extensions["ninelives"]
    return found


# Each use is a look-up, so the path of a move calls the function once instead.
services = cast("Services", LocalProxy(current_services))
