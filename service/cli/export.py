"""`ninelives export`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click
import orjson

from ninelives.events.record import Record, with_public_keys
from ninelives.events.store.errors import Damaged
from ninelives.projections.state import OVER, Status
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.service.accounts.accounts import ACCOUNT_ID, Role
from ninelives.service.audit.findings import counted
from ninelives.service.audit.ledger_sources import write_ledger
from ninelives.service.audit.terminal import printable
from ninelives.service.cli.connecting import connected, data_dir_option
from ninelives.service.cli.files import whole_file
from ninelives.service.cli.progress import progress_bar
from ninelives.service.cli.times import period_options, require_period
from ninelives.service.wiring import Services

_TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".html", ".htm", ".pdf")
_PACKED = (".zip", ".7z", ".bz2", ".xz", ".zst", ".tar", ".tgz")
_NAMESAKES_LISTED = 10


def _json_name(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""
    if suffix in _TABLES:
        raise click.BadParameter(
            f"an export is JSON, and not {suffix}. Export to games.ndjson, then make a table or a page "
            "with `ninelives report games.ndjson --csv OUT` or `--html OUT`."
        )
    if suffix in _PACKED:
        raise click.BadParameter(f"an export is not packed as {suffix}. End the name in .ndjson.gz for gzip.")
    return path


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), callback=_json_name)
@click.option("--player", metavar="ID", help="Only this player's games. A name will do, if only one has it.")
@click.option(
    "--status",
    "statuses",
    multiple=True,
    type=click.Choice(sorted(map(str, OVER)), case_sensitive=False),
    help="Only the games that ended so. By default both kinds.",
)
@period_options
@click.option(
    "--ledger",
    "ledger_file",
    metavar="LEDGER",
    type=click.Path(path_type=Path, allow_dash=True),
    callback=_json_name,
    help="Also save the ledger, for `ninelives verify --ledger`.",
)
@data_dir_option
def export(
    file: Path,
    player: str | None,
    statuses: tuple[str, ...],
    ledger_file: Path | None,
    data_dir: Path,
    **period: Any,
) -> None:
    """Write the record of each game that is over to a line of FILE. A name ending in .gz is compressed."""
    require_period(**period)
    if ledger_file and ledger_file.resolve() == file.resolve():
        raise click.UsageError("FILE and --ledger must be two files.")
    wanted = GameFilter(
        [Status(each) for each in statuses or sorted(OVER)],
        **{name: value for name, value in period.items() if value is not None},
    )
    written, damaged = 0, []
    with connected(data_dir) as services, whole_file(file) as output, progress_bar() as bar:
        began_ms = services.clock.now_ms()
        # The ledger comes first, so that every ending in it is among the records.
        ledger = services.ledger.copy() if ledger_file else None
        services.projector.catch_up()
        if player is not None:
            wanted = wanted._replace(player_id=_player_id(services, player))
        records, public_keys = services.listing.records(wanted), services.keyring.public_keys().values()
        if ledger and ledger_file:
            with whole_file(ledger_file) as saved:
                write_ledger(ledger._replace(public_keys=sorted(public_keys)), saved)
            records = _as_far_as(services, ledger.checkpoint.size, began_ms, records)
        total = sum(1 for _ in services.listing.matching_ids(wanted))
        for each in bar.track(records, total, description="Exporting"):
            if isinstance(each, Damaged):
                damaged.append(each.game_id)
            else:
                output.write(orjson.dumps(with_public_keys(each, public_keys)) + b"\n")
                written += 1
    click.echo(f"Exported {counted(written, 'game')}.", err=True)
    if ledger:
        click.echo(f"Saved the ledger, up to its checkpoint of size {ledger.checkpoint.size:,}.", err=True)
    if damaged:
        raise click.ClickException(f"Left out as damaged: {', '.join(damaged)}.")


def _as_far_as(
    services: Services, size: int, began_ms: int, records: Iterator[Record | Damaged]
) -> Iterator[Record | Damaged]:
    """Leaves out a game that ended during the export, too late for the ledger of that size."""
    unentered = 0
    for each in records:
        if not isinstance(each, Damaged):
            place = services.stored_ledger.progress([each["game_id"]])[each["game_id"]].ending_place
            if place is None or place >= size:
                if each["events"][-1]["at_ms"] >= began_ms:
                    continue
                unentered += 1
        yield each
    if unentered:
        advice = "Is a worker running? `ninelives ledger status` says more."
        click.echo(
            f"Warning: the ledger lacks the ending of {counted(unentered, 'game')}. {advice}", err=True
        )


def _player_id(services: Services, given: str) -> str:
    """Finds a player by id or by name. An erased one has games and no account."""
    accounts, text = services.accounts, given.strip()
    if ACCOUNT_ID.fullmatch(as_id := text.lower()) and (
        accounts.fresh(as_id) or any(services.listing.matching_ids(GameFilter(tuple(OVER), as_id)))
    ):
        return as_id

    def is_named(account_id: str) -> bool:
        account = accounts.fresh(account_id)
        accounts.forget(account_id)
        return bool(
            account and account.role is Role.PLAYER and (account.name or "").casefold() == text.casefold()
        )

    found = sorted(set(islice(filter(is_named, accounts.ids()), _NAMESAKES_LISTED)))
    if not found:
        raise click.ClickException(printable(f"No player has the id or the name {text!r}."))
    if len(found) > 1:
        raise click.ClickException(
            printable(f"Several players are named {text!r}. Give an id: {', '.join(found)}.")
        )
    click.echo(printable(f"{text} is the player {found[0]}."), err=True)
    return found[0]
