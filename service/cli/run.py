"""The commands that run the service."""

import http.client
import os
import socket
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import click

from ninelives.events.signing import Signer
from ninelives.events.store.client import Store
from ninelives.events.store.keyring import Keyring, pin
from ninelives.events.store.meta import Meta
from ninelives.events.store.url import parse_url
from ninelives.service.cli.connecting import checked_settings, data_dir_option, require_unix
from ninelives.service.processes import preflight
from ninelives.service.processes.data_folder import DataFolder
from ninelives.service.processes.embedded_redis import EmbeddedRedis
from ninelives.service.processes.supervisor import Child, Supervisor, module_command
from ninelives.service.settings import CannotStart, Settings, read_settings

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}

port_option = click.option(
    "--port", type=int, metavar="PORT", help="[default: $PORT, or 8000; 0 picks a free one]"
)
host_option = click.option(
    "--host",
    default="127.0.0.1",
    envvar="NINELIVES_HOST",
    show_default=True,
    help="0.0.0.0 listens on every address.",
)


@click.command()
@host_option
@port_option
@data_dir_option
def serve(host: str, port: int | None, data_dir: Path) -> None:
    """Run everything: Redis (unless REDIS_URL is set), the web server and the workers."""
    require_unix()
    settings, folder = checked_settings("serve"), DataFolder(data_dir)
    listener = preflight.listen(host, _port(port))
    lock = folder.lock()
    if not settings.redis_url and not folder.exists and folder.is_full():
        raise CannotStart(f"The disk that holds {folder.path} is full. Free some space.")
    redis_url = settings.redis_url or folder.redis_url
    environ = os.environ | {
        "REDIS_URL": redis_url,
        "NINELIVES_SIGNING_KEY": settings.signing_key or folder.signing_key(),
        "NINELIVES_ARCHIVE_URL": settings.archive_url or str(folder.archive),
    }
    redis = None if settings.redis_url else EmbeddedRedis(folder, lock, settings.redis_server)
    with Supervisor() as supervisor:
        if redis:
            supervisor.start(redis)
            redis.wait_until_loaded()
        listed_keys = _check(read_settings(environ), for_worker=True)
        folder.note_serving(redis_url)
        # With a store that other machines may share, their keys are not known here.
        shared = settings.redis_url and (settings.signing_key or settings.archive_url)
        if not settings.public_keys and not shared:
            # Those that Redis lists are taken on trust, the first time. From then on only our own are added.
            if not (pins := folder.public_keys(redis_url)).exists():
                pin(pins, listed_keys)
            environ["NINELIVES_PUBLIC_KEYS"] = str(pins)
        web_server = Child("web", module_command("web", str(listener.fileno())), environ, [listener.fileno()])
        supervisor.start(web_server, Child("worker", module_command("worker_group"), environ))
        supervisor.watch(until=lambda: _is_ready(listener))
        if not supervisor.stopping:
            url = _url_of(listener)
            places = f"  Play  {url}/\n  Docs  {url}/docs\n  Data  {folder.path}"
            click.echo(f"Nine Lives is ready. Press Ctrl-C to stop.\n{places}")
        supervisor.watch(also=redis.guard_disk if redis else None)


@click.command()
@host_option
@port_option
def web(host: str, port: int | None) -> None:
    """Run the web server alone. It needs REDIS_URL and NINELIVES_SIGNING_KEY."""
    require_unix()
    settings = checked_settings("web")
    preflight.require_deployment(settings)
    listener = preflight.listen(host, _port(port))
    _check(settings, for_worker=False)
    click.echo(f"Listening on {_url_of(listener)}")
    listener.set_inheritable(True)
    _become(module_command("web", str(listener.fileno())))


@click.command()
def worker() -> None:
    """Run deadlines, bots, lists, webhooks and archiving. It needs REDIS_URL and NINELIVES_SIGNING_KEY."""
    require_unix()
    settings = checked_settings("worker")
    preflight.require_deployment(settings)
    _check(settings, for_worker=True)
    _become(module_command("worker_group"))


def _become(command: list[str]) -> NoReturn:
    """Starts a fresh interpreter in this process: gevent must patch it first, and a fork needs no threads."""
    os.execv(command[0], command)


def _port(given: int | None) -> int:
    name, text = (
        ("PORT", os.environ.get("PORT", "").strip() or "8000") if given is None else ("--port", str(given))
    )
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65_535):
        raise CannotStart(f"{name} must be a whole number from 0 to 65535, not {text!r}.")
    return int(text)


def _check(settings: Settings, for_worker: bool) -> set[str]:
    """Checks the archive and Redis, and lists our public key there. Gives every key that is listed."""
    assert settings.redis_url and settings.signing_key
    preflight.check_archive(settings, writing=for_worker)
    with closing(Store(parse_url(settings.redis_url), settings.wait_replicas)) as store:
        preflight.check_store(store, Meta(store, settings.partitions))
        preflight.check_channels(store)
        if for_worker:
            preflight.check_queue(settings)
        keyring = Keyring(store, settings.public_keys)
        keyring.add(Signer(settings.signing_key).public_key)
        return keyring.listed()


def _reachable_at(listener: socket.socket) -> tuple[str, int]:
    host, port = listener.getsockname()[:2]
    return _EVERY_ADDRESS.get(host, host), port


def _url_of(listener: socket.socket) -> str:
    host, port = _reachable_at(listener)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _is_ready(listener: socket.socket) -> bool:
    connection = http.client.HTTPConnection(*_reachable_at(listener), timeout=1)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
