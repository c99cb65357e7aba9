"""What is checked before anything starts, so that a mistake gets one clear line."""

import errno
import os
import socket
from contextlib import closing, suppress

from redis.exceptions import NoPermissionError

from ninelives.events.archive import WrongArchive, folder_of, open_archive
from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.meta import STORE_FORMAT, Meta
from ninelives.events.store.node import Node
from ninelives.events.store.topology import Topology
from ninelives.events.store.url import describe, parse_url
from ninelives.service.logs import log
from ninelives.service.processes.programs import LEAST_VERSION
from ninelives.service.settings import CannotStart, Settings


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=4_096)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotStart(
                f"Port {port} on {host} is in use. Stop what uses it, or pass another --port."
            ) from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise CannotStart(f"Cannot listen on {host} port {port}: {cause}.") from None
    except UnicodeError:
        raise CannotStart(f"Cannot listen on {host!r}: it is not a host name.") from None


def require_deployment(settings: Settings) -> None:
    """Requires a signing key and a Redis, since `web` and `worker` have no data folder to keep them in."""
    if not settings.signing_key:
        raise CannotStart(
            "NINELIVES_SIGNING_KEY is not set. Make one with `ninelives signing-key`, "
            "and give the same one to every web and worker process."
        )
    if not settings.redis_url:
        raise CannotStart(
            "REDIS_URL is not set. Set it, or use `ninelives serve`, which brings its own Redis."
        )


def check_store(store: Store, meta: Meta, to_restore: bool = False, may_be_new: bool = True) -> None:
    topology = store.topology
    try:
        for node in topology.primaries():
            _check_server(node, clustered=topology.url.mode == "cluster")
        if not may_be_new and not store.call("EXISTS", keys.META):
            raise CannotStart(f"Redis at {topology.url!r} holds no Nine Lives data. Check REDIS_URL.")
        store.follow_primaries()
        meta.refresh()
        half_restored = meta.restoring() is not None
    except Unavailable as error:
        raise CannotStart(f"Cannot use REDIS_URL: {str(error).rstrip('.')}.") from None
    if meta.format > STORE_FORMAT:
        raise CannotStart("This Redis holds data from a later release of Nine Lives. Upgrade this process.")
    if half_restored and not to_restore:
        raise CannotStart(
            "A restore into this store has not finished. "
            "Wait for it, or run `ninelives restore` again with the same file."
        )


def check_channels(store: Store) -> None:
    """Requires the right to publish. Without it, a stream would hear of a move only at its next heartbeat."""
    channel = keys.game("0" * 20)
    (reply,) = store.topology.node_for(channel).exchange([("SPUBLISH", channel, "")])
    if isinstance(reply, NoPermissionError):
        raise CannotStart(
            "The user in REDIS_URL may not use the channels that wake streams. "
            "Add `&nl:* +@pubsub` to its ACL."
        )


def check_queue(settings: Settings) -> None:
    url = parse_url(settings.queue_redis_url or settings.redis_url or "")
    if url.mode == "cluster":
        raise CannotStart(
            "RQ does not run on a cluster. Set NINELIVES_QUEUE_REDIS_URL to a Redis that is not one."
        )
    try:
        with closing(Topology(url)) as topology:
            # A key like RQ's, which an ACL may forbid.
            topology.primaries()[0].ask("EXISTS", "rq:workers")
    except Unavailable as error:
        raise CannotStart(f"Cannot use NINELIVES_QUEUE_REDIS_URL: {str(error).rstrip('.')}.") from None


def check_archive(settings: Settings, writing: bool) -> None:
    """Refuses an archive that is wrong. One that may only be away is logged: running games do not need it."""
    if not (url := settings.archive_url):
        return
    if not url.startswith("s3://"):
        try:
            folder_of(url).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise CannotStart(
                f"NINELIVES_ARCHIVE_URL names {folder_of(url)}, which cannot be used: {error.strerror}."
            ) from None
    try:
        open_archive(url).check(writing)
    except WrongArchive as error:
        raise CannotStart(f"Cannot use NINELIVES_ARCHIVE_URL: {error}.") from None
    except OSError as error:
        log.warning("archive_unusable", cause=str(error))


def _check_server(node: Node, clustered: bool) -> None:
    where = f"Redis at {describe(node.address)}"
    # INFO and not CONFIG, which hosted servers forbid.
    info = node.info()
    if tuple(map(int, info["redis_version"].split(".")[:2])) < LEAST_VERSION:
        raise CannotStart(f"{where} is version {info['redis_version']}, and 7.0 or later is needed.")
    if (info.get("cluster_enabled") == "1") != clustered:
        raise CannotStart(f"{where} is part of a cluster. Use a redis+cluster:// URL.")
    if info.get("role") == "slave" or "sentinel" in (info.get("redis_mode"), info.get("server_mode")):
        raise CannotStart(f"{where} is not a primary. Name the primary, or use a redis+sentinel:// URL.")
    policy = info.get("maxmemory_policy", "")
    if policy.startswith("allkeys"):
        raise CannotStart(
            f"{where} has maxmemory-policy {policy}, which could delete a game. Set it to noeviction."
        )
    if policy.startswith("volatile"):
        if info.get("maxmemory", "0") != "0":
            raise CannotStart(
                f"{where} has maxmemory-policy {policy}, which could delete invite codes, and the "
                "idempotency keys that keep a retry from being done twice. Set it to noeviction."
            )
        # With no limit nothing is evicted, until someone sets one.
        log.warning("redis_may_evict", redis=describe(node.address), advice="set maxmemory-policy noeviction")
    if info.get("aof_enabled") != "1":
        log.warning(
            "redis_does_not_persist",
            redis=describe(node.address),
            advice="set appendonly yes and appendfsync always",
        )
        return
    with suppress(Unavailable):
        if node.ask("CONFIG", "GET", "appendfsync")[1:] not in ([], [b"always"]):
            log.warning(
                "redis_may_lose_recent_moves", redis=describe(node.address), advice="set appendfsync always"
            )
