"""`ninelives verify`: judges saved records, with no server and no Redis."""

from collections.abc import Iterator
from contextlib import ExitStack, closing

import click

from ninelives.events.tournament_record import TOURNAMENT_FORMAT
from ninelives.service.audit.audit import Audit, Result, bad_ledger, described, unreadable
from ninelives.service.audit.documents import Empty, Unreadable
from ninelives.service.audit.findings import brought_keys, counted
from ninelives.service.audit.ledger_check import BadLedger, CheckedLedger, Trust
from ninelives.service.audit.ledger_sources import checkpoints_in, ledger_at
from ninelives.service.audit.saved_files import files_in, receipts_in, records_in
from ninelives.service.cli.times import period_of, period_options, require_period
from ninelives.service.cli.verdicts import Output, json_option, keys_option, quorum_option, witness_option
from ninelives.service.cli.verify_tournament import judge_tournament


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@keys_option
@click.option(
    "--receipt",
    "receipt_files",
    metavar="FILE",
    multiple=True,
    help="Receipts, or saved replies that hold them, to hold against the records. Repeatable.",
)
@click.option("--ledger", "source", metavar="LEDGER", help="A saved ledger, or the server's URL.")
@click.option(
    "--complete", is_flag=True, help="Every game that ended in the ledger must be among the records."
)
@period_options
@click.option(
    "--checkpoint",
    "checkpoint_files",
    metavar="FILE",
    multiple=True,
    help="A checkpoint, proof or ledger kept from earlier, which LEDGER must carry on from. Repeatable.",
)
@witness_option
@quorum_option
@json_option
def verify(
    files: tuple[str, ...],
    given_keys: tuple[str, ...],
    receipt_files: tuple[str, ...],
    source: str | None,
    complete: bool,
    since_ms: int | None,
    until_ms: int | None,
    checkpoint_files: tuple[str, ...],
    witnesses: tuple[str, ...],
    quorum: int | None,
    as_json: bool,
) -> None:
    """Check that saved games were played by the rules, and who signed them.

    Each FILE holds one record or an export of many, gzipped or not, or is a folder of such files;
    - is standard input. To check a whole server, use `audit`.

    Exits with 1 if any record, receipt or ledger is at fault, or a game is missing; otherwise with 2
    if anything was unreadable, of an unknown version or left unchecked; otherwise with 0.
    """
    if source is None and (complete or checkpoint_files):
        raise click.UsageError(f"{'--complete' if complete else '--checkpoint'} needs --ledger.")
    if not complete and (since_ms, until_ms) != (None, None):
        raise click.UsageError("--since and --until are the period of --complete, which is not given.")
    require_period(since_ms, until_ms)
    output, period_ms = Output(as_json), period_of(since_ms, until_ms)
    trust = output.trust(given_keys, witnesses, quorum)
    receipts = [each for name in receipt_files for each in output.needed(receipts_in, name)]
    signers: set[str] = set()
    with ExitStack() as stack:
        ledger = None if source is None else _checked_ledger(source, checkpoint_files, trust, output)
        if ledger:
            stack.callback(ledger.close)
        audit = stack.enter_context(closing(Audit(trust, receipts, ledger)))
        for name in files_in(files, TOURNAMENT_FORMAT):
            for result in _results(audit, trust, name, may_be_empty=complete):
                output.tell(result)
                signers.update(result.fields.get("signed_by", ()))
        for result in audit.finish(period_ms if complete else None):
            output.tell(result)
        if output.counts.total() > 1:
            output.say(f"In all: {output.tally()}.")
        elif not output.counts:
            output.say("There is no record, and the ledger has no game that ended in that period.")
        if ledger and not complete and (absent := sum(1 for _ in ledger.missing(*period_ms))):
            others = counted(absent, "other game")
            output.say(f"The ledger also has the ending of {others}, which --complete would call missing.")
        if ledger and ledger.signed_by:
            signers.add(ledger.signed_by)
    for line in () if trust.keys else brought_keys(signers):
        output.say(line)
    raise click.exceptions.Exit(output.exit_status())


def _results(audit: Audit, trust: Trust, name: str, may_be_empty: bool) -> Iterator[Result]:
    try:
        for line, record in records_in(name, trust.keys, TOURNAMENT_FORMAT):
            if record["format"] == TOURNAMENT_FORMAT:
                yield judge_tournament(name, line, record, trust.keys)[0]
            elif result := audit.judge(name, line, audit.examine(record)):
                yield result
    except Unreadable as cause:
        if not (may_be_empty and isinstance(cause, Empty)):
            yield unreadable(name, cause)


def _checked_ledger(
    source: str, checkpoint_files: tuple[str, ...], trust: Trust, output: Output
) -> CheckedLedger | None:
    earlier = [(name, each) for name in checkpoint_files for each in output.needed(checkpoints_in, name)]
    try:
        ledger = output.needed(
            lambda name: CheckedLedger(ledger_at(name), trust, (each for _, each in earlier)), source
        )
    except BadLedger as error:
        output.tell(bad_ledger(source, f"{error}. The records are judged without it"))
        return None
    for name, checkpoint in earlier:
        if reason := ledger.objection_to(checkpoint):
            output.tell(bad_ledger(source, f"{reason} ({name})"))
    for game_id, reason in ledger.objections():
        output.tell(bad_ledger(source, reason, game_id))
    output.tell(described(source, ledger, trust))
    return ledger
