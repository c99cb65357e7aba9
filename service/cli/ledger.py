"""`ninelives ledger`."""

from contextlib import closing
from pathlib import Path

import click

from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.ledger_check import BadLedger, CheckedLedger, Trust
from ninelives.service.audit.ledger_sources import ledger_at
from ninelives.service.audit.terminal import printable
from ninelives.service.cli.connecting import connected, data_dir_option
from ninelives.service.ledger.formats.notes import ORIGIN
from ninelives.service.ledger.write_ahead import CannotGoOn
from ninelives.service.ledger.writer import random_origin
from ninelives.service.wiring import Services


@click.group()
def ledger() -> None:
    """Look after the signed log of all games."""


@ledger.command()
@data_dir_option
def status(data_dir: Path) -> None:
    """Show the ledger's name, size, key and witnesses. It reads every entry.

    Exits with 1 if the ledger has stopped or lost entries, or if this store is a restored copy.
    """
    with connected(data_dir) as services:
        trouble = services.ledger_recovery.trouble()
        if services.stored_ledger.state().checkpoint or not trouble:
            shown = services.ledger.status()
            lines = [f"Name: {shown['origin']}", f"Entries: {shown['size']:,}"]
            lines += [f"Key: {key}" for key in shown["verifier_keys"]]
            cosigned = {key: notes[0].size for key, notes in services.stored_ledger.witnessed().items()}
            for key in dict.fromkeys([*(str(each.key) for each in services.cosigners), *cosigned]):
                lines.append(
                    f"Witness {key.partition('+')[0]}: has cosigned {cosigned.get(key, 0):,} entries"
                )
            click.echo("\n".join(map(printable, lines)))
    if trouble:
        raise _error(trouble)


@ledger.command()
@click.option("--from", "source", metavar="LEDGER", help="A saved ledger that holds the latest checkpoint.")
@data_dir_option
def resume(source: str | None, data_dir: Path) -> None:
    """Let a stopped ledger go on, and a restored store take over from its original.

    This is your word that no checkpoint was published after the one in the store, or in LEDGER. If one was,
    whoever kept it can prove that the ledger has two histories.
    """
    with connected(data_dir) as services:
        was_wrong = source or services.ledger_recovery.trouble()
        _require_no_original(services)
        if source:
            _replace(services, source)
        state = services.stored_ledger.state()
        if not was_wrong:
            raise click.ClickException("The ledger has not stopped.")
        if state.size and not state.checkpoint:
            raise click.ClickException(
                "The ledger is half replaced. Pass --from, or restore the backup again."
            )
        try:
            services.ledger_recovery.resume()
        except CannotGoOn as cause:
            raise _error(f"Not resumed. {cause}") from None
    click.echo(f"The ledger goes on from its {state.size:,} entries.", err=True)


@ledger.command()
@click.option("--origin", metavar="NAME", help="One that no ledger has had. By default, a random one.")
@click.confirmation_option(prompt="Give up this ledger, and enter every game as late in a new one?")
@data_dir_option
def restart(origin: str | None, data_dir: Path) -> None:
    """Give up the ledger, and begin another under a new name. A restored store takes over."""
    if origin is not None and not ORIGIN.fullmatch(origin):
        raise click.BadParameter("must be a name such as games.example/v1/ledger/2.", param_hint="--origin")
    with connected(data_dir) as services:
        if origin and origin == services.stored_ledger.origin():
            raise click.ClickException("That is the name of the ledger now. A new one needs another.")
        _require_no_original(services)
        origin = origin or random_origin()
        services.ledger_recovery.restart(origin, services.clock.now_ms())
    click.echo(f"The new ledger is {origin}. Tell your auditors and witnesses.", err=True)


def _require_no_original(services: Services) -> None:
    if reason := services.ownership.reason_to_stay_a_copy():
        raise click.ClickException(f"Nothing was changed: {reason}.")


def _error(text: str) -> click.ClickException:
    return click.ClickException("\n".join(map(printable, text.split("\n"))))


def _replace(services: Services, source: str) -> None:
    own = services.stored_ledger.state().checkpoint
    try:
        trust, earlier = Trust(services.keyring.public_keys()), [own] if own else []
        with closing(CheckedLedger(ledger_at(source), trust, earlier)) as checked:
            if reason := own and checked.objection_to(own):
                raise BadLedger(f"beside the store's checkpoint, {reason}")
            services.ledger_recovery.load(checked.checkpoint, checked.leaves(), services.clock.now_ms(), own)
    except (Unreadable, BadLedger) as cause:
        raise click.ClickException(printable(f"Cannot resume from {source}: {cause}.")) from None
