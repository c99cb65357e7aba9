"""`ninelives keys`: the bearer tokens of staff and apps."""

import json
import unicodedata
from datetime import UTC, datetime
from pathlib import Path

import click

from ninelives.service.accounts.accounts import STAFF, Account, Role
from ninelives.service.accounts.players import MAX_TOKEN_LIFETIME_MS
from ninelives.service.audit.terminal import printable
from ninelives.service.cli.connecting import connected, data_dir_option
from ninelives.service.text import is_blank

MAX_KEY_NAME_CHARS = 100
_DAY_MS = 24 * 3_600_000


@click.group()
def keys() -> None:
    """Create, list and revoke the keys of auditors, operators and apps."""


@keys.command()
@click.option(
    "--role", required=True, type=click.Choice([role.value for role in Role if role is not Role.PLAYER])
)
@click.option("--name", help="Whose it is. Players see this beside a staff read or a ruling.")
@click.option(
    "--live", is_flag=True, help="Let this staff key see the cards of running games. Each look is noted."
)
@click.option(
    "--app",
    "app_id",
    metavar="APP_ID",
    help="Make a further key for this app, and not a new app. A staff key is confined to it.",
)
@click.option(
    "--lifetime-days",
    type=click.IntRange(1, MAX_TOKEN_LIFETIME_MS // _DAY_MS),
    help="End the key after this long, and with it the tokens that it issued.",
)
@data_dir_option
def create(
    role: str, name: str | None, live: bool, app_id: str | None, lifetime_days: int | None, data_dir: Path
) -> None:
    """Print a new bearer token on stdout. It cannot be shown again."""
    if live and role not in STAFF:
        raise click.UsageError("--live is for an auditor or an operator.")
    if name is not None and not (
        0 < len(name) <= MAX_KEY_NAME_CHARS and printable(name) == name and not is_blank(name)
    ):
        raise click.UsageError(f"--name must be 1 to {MAX_KEY_NAME_CHARS} printable characters.")
    with connected(data_dir, may_be_new=True) as services:
        existing = services.accounts.key_accounts()
        if app_id and all(key.app_id != app_id for key in existing):
            raise click.ClickException(
                f"There is no app {printable(app_id)}. `ninelives keys list` shows them."
            )
        if role == Role.APP and name and not app_id:
            _require_new_app_name(name, existing)
        if not services.keyring.listed():
            click.echo("Warning: this store is new. No service has run on it yet.", err=True)
        key, token = services.players.create_key(
            Role(role), name, live, app_id, lifetime_days and lifetime_days * _DAY_MS
        )
    click.echo(f"Created {role} key {key.id}" + (f" for app {key.app_id}." if key.app_id else "."), err=True)
    click.echo(token)


def _require_new_app_name(name: str, existing: list[Account]) -> None:
    """Refuses a name that an app's key has, even a revoked one: a new app would have none of its players."""
    for key in existing:
        if key.role is Role.APP and key.name and _plain(key.name) == _plain(name):
            raise click.ClickException(
                f"App {key.app_id} is already named {printable(key.name)}. For a further key of that app, "
                f"pass --app {key.app_id}. For another app, choose another --name."
            )


def _plain(name: str) -> list[str]:
    return unicodedata.normalize("NFKC", name).casefold().split()


@keys.command("list")
@click.option(
    "--json", "as_json", is_flag=True, help="For scripts. It adds when each key expires, and its last use."
)
@data_dir_option
def list_keys(as_json: bool, data_dir: Path) -> None:
    """List the keys, revoked ones too."""
    with connected(data_dir) as services:
        now_ms = services.clock.now_ms()
        found = [
            key._replace(tokens=tuple(each for each in key.tokens if each.stands_at(now_ms)))
            for key in services.accounts.key_accounts()
        ]
    if as_json:
        click.echo(json.dumps([_described(key) for key in found]))
        return
    click.echo(f"{'ID':20}  {'ROLE':8}  {'STATE':7}  {'CREATED':10}  {'APP':20}  NAME")
    for key in found:
        state = "revoked" if not key.tokens else "live" if key.live else "active"
        created = datetime.fromtimestamp(key.created_ms / 1_000, UTC).date()
        name = printable(key.name or "-")
        click.echo(f"{key.id}  {key.role:8}  {state:7}  {created}  {key.app_id or '-':20}  {name}")


def _described(key: Account) -> dict[str, object]:
    shown = {name: getattr(key, name) for name in ("id", "role", "name", "live", "app_id", "created_ms")}
    times = {
        name: getattr(key.tokens[0], name) if key.tokens else None for name in ("expires_ms", "last_used_ms")
    }
    return {**shown, "revoked": not key.tokens, **times}


@keys.command()
@click.argument("key_id")
@data_dir_option
def revoke(key_id: str, data_dir: Path) -> None:
    """End a key, named by its id or its token."""
    with connected(data_dir) as services:
        caller = services.accounts.authenticate(key_id)
        key = caller.account if caller else services.accounts.fresh(key_id)
        if key is None or key.role is Role.PLAYER:
            raise click.ClickException("There is no such key. `ninelives keys list` shows their ids.")
        services.players.revoke_key(key)
    click.echo(f"Revoked {key.id}.", err=True)
