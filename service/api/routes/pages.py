"""The browser client, the interactive docs and the OpenAPI document. None uses a CDN."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath
from zlib import crc32

import orjson

from ninelives.service.api.routes.shapes import unless_held
from ninelives.service.api.routing import JSON, Call, Reply, Routes
from ninelives.service.refusals import Code, Refusal

route = Routes("operations")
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


@route("GET", "/", None, roles=None, documented=False)
def get_client(call: Call) -> Reply:
    return _file(call, _client_files(), "index.html", _POLICY)


@route("GET", "/assets/{name}", None, roles=None, documented=False)
def get_client_file(call: Call, name: str) -> Reply:
    return _file(call, _client_files(), name, _POLICY)


@route("GET", "/docs", None, media_type="text/html", roles=None)
def get_docs(call: Call) -> Reply:
    """Browse and try this API."""
    return _file(call, _docs_files(), "docs.html", _DOCS_POLICY)


@route("GET", "/docs/{name}", None, roles=None, documented=False)
def get_docs_file(call: Call, name: str) -> Reply:
    return _file(call, _docs_files(), name, _DOCS_POLICY)


@route("GET", "/openapi.json", None, roles=None)
def get_openapi(call: Call) -> Reply:
    """Get this document."""
    return Reply(_openapi(), media_type=JSON)


@cache
def _openapi() -> bytes:
    # Imported here because it describes every route, this one included.
    from ninelives.service.api.openapi import document

    return orjson.dumps(document())


@cache
def _client_files() -> dict[str, Traversable]:
    return {each.name: each for each in files("ninelives.service.web").iterdir()}


@cache
def _docs_files() -> dict[str, Traversable]:
    own, swagger = files("ninelives.service.api"), files("flask_swagger_ui") / "dist"
    return {name: own / name for name in ("docs.html", "docs.js")} | {
        name: swagger / name for name in _SWAGGER_FILES
    }


def _file(call: Call, known: dict[str, Traversable], name: str, policy: str) -> Reply:
    """A name is looked up and never joined to a path, so it cannot reach another file."""
    media_type = _MEDIA_TYPES.get(PurePosixPath(name).suffix)
    if name not in known or not media_type:
        raise Refusal(Code.NOT_FOUND, "There is no such file.")
    content = known[name].read_bytes()
    tag = f"{crc32(content):x}-{len(content):x}"
    headers = [
        ("Cache-Control", "no-cache"),
        ("Content-Security-Policy", policy),
        ("Referrer-Policy", "no-referrer"),
    ]
    return unless_held(call, tag, Reply(content, headers=headers, media_type=media_type))
