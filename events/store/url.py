"""Redis URLs: those of redis-py, plus `+cluster` and `+sentinel` schemes that list several hosts."""

import re
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urlsplit

Mode = Literal["single", "cluster", "sentinel"]
# A host and port, or a Unix socket's path and 0.
Address = tuple[str, int]

_MODES: dict[str, Mode] = {"": "single", "cluster": "cluster", "sentinel": "sentinel"}
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")
_OPTIONS = ("db", "max_connections", "sentinel_username", "sentinel_password", *_TLS_OPTIONS)


@dataclass(frozen=True, repr=False)
class RedisUrl:
    mode: Mode
    addresses: tuple[Address, ...]
    # Keyword arguments for a redis-py connection to a data server, and to a Sentinel.
    options: dict[str, Any]
    sentinel_options: dict[str, Any]
    service: str
    tls: bool

    def __repr__(self) -> str:
        """Gives the addresses alone, so that no password is printed."""
        return ",".join(map(describe, self.addresses))


def describe(address: Address) -> str:
    return f"{address[0]}:{address[1]}" if address[1] else address[0]


def parse_url(text: str) -> RedisUrl:
    """Raises ValueError, in words that never repeat the URL, which may hold a password."""
    scheme, found, rest = text.partition("://")
    transport, _, kind = scheme.partition("+")
    if not found or kind not in _MODES or (transport not in ("redis", "rediss") and scheme != "unix"):
        raise ValueError(
            "must begin with redis://, rediss://, unix://, redis[s]+cluster:// or redis[s]+sentinel://"
        )
    mode = _MODES[kind]
    rest, _, query_text = rest.partition("?")
    authority, _, path = rest.partition("/")
    credentials, _, hosts = authority.rpartition("@")
    username, _, password = credentials.partition(":")
    # A plus stays a plus, as it does before the @: generated passwords are full of them.
    query = dict(parse_qsl(query_text.replace("+", "%2B")))
    if not set(query) <= set(_OPTIONS):
        raise ValueError(f"has an unknown option; the options are {', '.join(_OPTIONS)}")
    if transport != "rediss" and set(query) & set(_TLS_OPTIONS):
        raise ValueError("has an ssl_ option, and would not use TLS: begin it with rediss")
    if transport == "unix" and (hosts or not path):
        raise ValueError("must give the socket's whole path, as in unix:///run/redis.sock")

    service = ""
    if transport == "unix":
        addresses: tuple[Address, ...] = ((unquote("/" + path), 0),)
        path = ""
    else:
        addresses = tuple(_address(host, 26379 if mode == "sentinel" else 6379) for host in hosts.split(","))
    if mode == "single" and len(addresses) > 1:
        raise ValueError("lists several hosts, which needs a +cluster or +sentinel scheme")
    if mode == "sentinel":
        service, _, path = path.partition("/")
        if not service:
            raise ValueError("must name the primary, as in redis+sentinel://host:26379/NAME")
    db = query.get("db", path or "0")
    if not (db.isascii() and db.isdigit()):
        raise ValueError("must end with a database number, or with the host")
    if mode == "cluster" and int(db):
        raise ValueError("names a database, and a cluster has only database 0")
    options = {"username": unquote(username) or None, "password": unquote(password) or None, "db": int(db)}
    if (most := query.get("max_connections")) is not None:
        if not re.fullmatch(r"[1-9][0-9]{0,2}", most):
            raise ValueError("must set max_connections to a whole number from 1 to 999")
        options["max_connections"] = int(most)

    tls = _tls_options(query) if transport == "rediss" else {}
    return RedisUrl(
        mode,
        addresses,
        options | tls,
        {"username": query.get("sentinel_username"), "password": query.get("sentinel_password"), **tls},
        unquote(service),
        transport == "rediss",
    )


def _address(text: str, default_port: int) -> Address:
    try:
        parts = urlsplit("//" + text)
        return parts.hostname or "localhost", parts.port or default_port
    except ValueError:
        raise ValueError("has a bad host or port (percent-encode any / ? or @ in a password)") from None


def _tls_options(query: dict[str, str]) -> dict[str, Any]:
    options: dict[str, Any] = {name: query[name] for name in _TLS_OPTIONS if name in query}
    if options.get("ssl_cert_reqs", "required") not in ("none", "optional", "required"):
        raise ValueError("must set ssl_cert_reqs to none, optional or required")
    if "ssl_check_hostname" in options:
        options["ssl_check_hostname"] = options["ssl_check_hostname"].lower() not in (
            "0",
            "false",
            "no",
            "off",
        )
    return options
