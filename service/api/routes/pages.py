"""The browser client, the interactive docs and the OpenAPI document. None uses a CDN."""

import os
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path, PurePosixPath
from zlib import crc32

import orjson
from flask import Blueprint, current_app
from flask.typing import ResponseReturnValue

from ninelives.service.api.operations import JSON, Operation
from ninelives.service.api.routes.conversions import unless_held
from ninelives.service.api.spec import document
from ninelives.service.overload.admission import Priority
from ninelives.service.refusals import Code, Refusal

bp = Blueprint("pages", __name__)
_API_FOLDER = Path(__file__).parents[1]
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Swagger UI sets inline styles and draws its icons from data URLs.
_DOCS_POLICY = _POLICY.replace(
    "style-src 'self'; img-src 'self'", "style-src 'self' 'unsafe-inline'; img-src 'self' data:"
)
_SWAGGER_FILES = ("swagger-ui.css", "swagger-ui-bundle.js")


@bp.get("/")
@Operation(None, roles=None, documented=False, priority=Priority.FOLLOWING)
def get_client() -> ResponseReturnValue:
    return _file(_client_files(), "index.html", _POLICY)


@bp.get("/assets/<path:name>")
@Operation(None, roles=None, documented=False, priority=Priority.FOLLOWING)
def get_client_file(name: str) -> ResponseReturnValue:
    return _file(_client_files(), name, _POLICY)


@bp.get("/docs")
@Operation(None, media_type="text/html", roles=None)
def get_docs() -> ResponseReturnValue:
    """Browse and try this API."""
    return _file(_docs_files(), "docs.html", _DOCS_POLICY)


@bp.get("/docs/<name>")
@Operation(None, roles=None, documented=False)
def get_docs_file(name: str) -> ResponseReturnValue:
    return _file(_docs_files(), name, _DOCS_POLICY)


@bp.get("/openapi.json")
@Operation(None, roles=None)
def get_openapi() -> ResponseReturnValue:
    """Get this document."""
    return _openapi(), {"Content-Type": JSON}


@cache
def _openapi() -> bytes:
    return orjson.dumps(document(current_app))


@cache
def _client_files() -> dict[str, Path]:
    """Finds the browser's files. Their `client` folder is a link to the library, which a wheel copies."""
    root = _API_FOLDER.with_name("web")
    found = (Path(folder, name) for folder, _, names in os.walk(root, followlinks=True) for name in names)
    return {each.relative_to(root).as_posix(): each for each in found}


@cache
def _docs_files() -> dict[str, Traversable]:
    own, swagger = ("docs.html", "docs.js"), files("flask_swagger_ui") / "dist"
    return {**{name: _API_FOLDER / name for name in own}, **{name: swagger / name for name in _SWAGGER_FILES}}


def _file(known: Mapping[str, Traversable], name: str, policy: str) -> ResponseReturnValue:
    """Serves a file. Its name is looked up and never joined to a path, so it cannot reach another."""
    media_type = _MEDIA_TYPES.get(PurePosixPath(name).suffix)
    if name not in known or not media_type:
        raise Refusal(Code.NOT_FOUND, "There is no such file.")
    content = known[name].read_bytes()
    tag = f"{crc32(content):x}-{len(content):x}"
    headers = {
        "Content-Type": media_type,
        "Cache-Control": "no-cache",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
    }
    return unless_held(tag, (content, headers))
