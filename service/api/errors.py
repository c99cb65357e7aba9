"""The error handlers. Whatever goes wrong, the reply is a Problem."""

import orjson
from flask import Blueprint, current_app, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from ninelives.service.api import admitting, callers, problems
from ninelives.service.api.operations import operation_of
from ninelives.service.refusals import Code, Refusal

bp = Blueprint("errors", __name__)


@bp.app_errorhandler(Exception)
def refuse(error: Exception) -> ResponseReturnValue:
    refusal = problems.refusal_for(error, g.request_id)
    body = problems.problem(refusal, g.request_id)
    headers = [("Content-Type", problems.MEDIA_TYPE), *problems.headers_of(refusal)]
    return orjson.dumps(body), body["status"], headers


@bp.app_errorhandler(HTTPException)
def not_ours(error: HTTPException) -> ResponseReturnValue:
    """Werkzeug's objection to a request, or an extension's own reply."""
    if error.code == 400:
        return refuse(Refusal(Code.MALFORMED_REQUEST, f"The request is not valid HTTP: {error.name}."))
    return error


@bp.app_errorhandler(NotFound)
def no_such_route(_: NotFound) -> ResponseReturnValue:
    try:
        with admitting.unrouted():
            return refuse(Refusal(Code.NOT_FOUND, "There is no such route. /docs lists them."))
    except Refusal as earlier:
        return refuse(earlier)


@bp.app_errorhandler(MethodNotAllowed)
def no_such_method(error: MethodNotAllowed) -> ResponseReturnValue:
    methods = sorted(error.valid_methods or ())
    allow = ", ".join(methods)
    try:
        with admitting.unrouted():
            if request.method == "OPTIONS":
                return b"", 204, {"Allow": allow}
            endpoint, _ = current_app.url_map.bind("").match(request.path, methods[0])
            if (operation := operation_of(current_app.view_functions[endpoint])) and operation.roles:
                callers.sign_in()
    except Exception as earlier:
        return refuse(earlier)
    return refuse(Refusal(Code.METHOD_NOT_ALLOWED, f"This route takes {allow}.", allow=allow))
