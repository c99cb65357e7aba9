"""`ninelives verify`: judges saved records, with no server and no Redis."""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from os.path import exists
from typing import TypeVar

import click

from ninelives.service.audit.audit import Audit, Result, moment
from ninelives.service.audit.documents import Unreadable, json_or_text_in
from ninelives.service.audit.evidence import files_in, key_from, keys_at, keys_in, receipts_in, records_for
from ninelives.service.audit.findings import SIGNER_UNCHECKED, counted
from ninelives.service.audit.ledger_check import BadLedger, CheckedLedger, Trust
from ninelives.service.audit.ledger_sources import checkpoints_in, ledger_at
from ninelives.service.audit.notes import NoteKey, witness_key_from
from ninelives.service.audit.terminal import printable
from ninelives.service.cli.times import period_options, require_period

T = TypeVar("T")
EXIT_UNSOUND, EXIT_UNCHECKED = 1, 2
# Each result, with its words in the tally and its exit status.
_RESULTS = {
    "sound": ("sound", 0),
    "duplicate": ("repeated", 0),
    "unsound": ("unsound", EXIT_UNSOUND),
    "missing": ("missing", EXIT_UNSOUND),
    "bad_receipt": ("with a bad receipt", EXIT_UNSOUND),
    "bad_ledger": ("against the ledger itself", EXIT_UNSOUND),
    "not_proved": ("not proved", EXIT_UNCHECKED),
    "unknown_version": ("of an unknown version", EXIT_UNCHECKED),
    "unreadable": ("unreadable", EXIT_UNCHECKED),
    "unmatched_receipts": ("with receipts and no record", EXIT_UNCHECKED),
}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--public-key",
    "public_keys",
    metavar="HEX",
    multiple=True,
    help="A public key of the server's, or the path of a saved /v1/signing-keys reply. Repeatable.",
)
@click.option(
    "--signing-keys",
    "--keys",
    "key_files",
    metavar="FILE",
    multiple=True,
    help="A saved /v1/signing-keys reply. Repeatable.",
)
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
@click.option(
    "--witness",
    "witnesses",
    metavar="KEY",
    multiple=True,
    help="The key of a witness that must have cosigned, or a file of such keys. Repeatable.",
)
@click.option("--quorum", type=click.IntRange(min=1), metavar="N", help="Require only N of the witnesses.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line, for scripts.")
def verify(
    files: tuple[str, ...],
    public_keys: tuple[str, ...],
    key_files: tuple[str, ...],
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
    """Check that recorded games were played by the rules and, with a ledger, that none is missing.

    Each FILE holds one record or an export of many, gzipped or not, or is a folder of such files;
    - is standard input.

    Exits with 1 if any record, receipt or ledger is at fault, or a game is missing; otherwise with 2
    if anything was unreadable, of an unknown version or left unchecked; otherwise with 0.
    """
    if source is None and (complete or checkpoint_files):
        raise click.UsageError(f"{'--complete' if complete else '--checkpoint'} needs --ledger.")
    if not complete and (since_ms, until_ms) != (None, None):
        raise click.UsageError("--since and --until are the period of --complete, which is not given.")
    require_period(since_ms, until_ms)
    output = _Output(as_json)
    keys: dict[str, str] = {}
    for given in public_keys:
        keys |= key_from(given) or output.needed(keys_at, given)
    for name in key_files:
        keys |= output.needed(keys_at if key_from(name) else keys_in, name)
    cosigners = list({key for given in witnesses for key in output.needed(_witnesses_at, given)})
    if quorum and quorum > len(cosigners):
        raise click.UsageError(f"--quorum is {quorum}, and --witness names {len(cosigners)}.")
    trust = Trust(keys or None, cosigners, quorum or len(cosigners))
    receipts = [each for name in receipt_files for each in output.needed(receipts_in, name)]

    with ExitStack() as stack:
        ledger = None if source is None else _checked_ledger(source, checkpoint_files, trust, output)
        if ledger:
            stack.callback(ledger.close)
        audit = stack.enter_context(closing(Audit(trust, receipts, ledger)))
        for name in files_in(files):
            try:
                for line, record in records_for(keys, name):
                    output.tell(audit.judge(name, line, record))
            except Unreadable as cause:
                output.unreadable(name, cause)
        period_ms = (since_ms or 0, 2**62 if until_ms is None else until_ms)
        for result in audit.finish(period_ms if complete else None):
            output.tell(result)
    output.close(signer_checked=bool(keys))


def _witnesses_at(given: str) -> list[NoteKey]:
    content = json_or_text_in(given) if exists(given) else given  # noqa: PTH110
    words = content.replace(",", " ").split() if isinstance(content, str) else []
    keys = [witness_key_from(word) for word in words if word.count("+") > 1]
    if not keys or not all(keys):
        raise Unreadable("it is neither a witness's key (NAME+ID+BASE64) nor a file of such keys")
    return [key for key in keys if key]


def _checked_ledger(
    source: str, checkpoint_files: tuple[str, ...], trust: Trust, output: "_Output"
) -> CheckedLedger | None:
    def object_to(reason: str, game_id: str | None = None) -> None:
        fields = {"file": source, "game_id": game_id, "reason": reason}
        output.tell(Result("bad_ledger", fields, f"{source}: BAD LEDGER: {reason}"))

    earlier = [(name, each) for name in checkpoint_files for each in output.needed(checkpoints_in, name)]
    try:
        ledger = output.needed(
            lambda name: CheckedLedger(ledger_at(name), trust, (each for _, each in earlier)), source
        )
    except BadLedger as error:
        object_to(f"{error}. The records are judged without it")
        return None
    for name, checkpoint in earlier:
        if reason := ledger.objection_to(checkpoint):
            object_to(f"{reason} ({name})")
    for game_id, reason in ledger.objections():
        object_to(reason, game_id)
    output.tell(_described(source, ledger, trust))
    return ledger


def _described(source: str, ledger: CheckedLedger, trust: Trust) -> Result:
    origin, size = ledger.checkpoint[:2]
    unended, first_ms = ledger.unended()
    witnessed = ledger.witnessed_size if trust.quorum else None
    facts = [f"the ledger {origin} has {size:,} {'entry' if size == 1 else 'entries'}"]
    if ledger.newest_ms is not None:
        facts[0] += f", up to {moment(ledger.newest_ms)}"
    if ledger.late:
        facts.append(f"{ledger.late:,} entered late")
    if witnessed is not None:
        facts.append(f"{witnessed:,} cosigned by {trust.quorum} of the witnesses given")
    if first_ms is not None:
        facts.append(f"{counted(unended, 'game')} dealt and not ended, the first at {moment(first_ms)}")
    fields = {"file": source, "origin": origin, "size": size, "newest_ms": ledger.newest_ms}
    fields |= {"late": ledger.late or 0, "witnessed_size": witnessed, "unended": unended, "reason": None}
    return Result("ledger", fields, f"{source}: {'; '.join(facts)}.")


class _Output:
    """Prints each result as it comes and keeps only counts, so that memory stays flat."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._counts: Counter[str] = Counter()

    def needed(self, read: Callable[[str], T], name: str) -> T:
        """Stops if keys, receipts or the ledger cannot be read: a verdict without them would mislead."""
        try:
            return read(name)
        except Unreadable as cause:
            self.unreadable(name, cause)
            raise click.exceptions.Exit(EXIT_UNCHECKED) from None

    def unreadable(self, name: str, cause: Unreadable) -> None:
        self.tell(Result("unreadable", {"file": name, "reason": str(cause)}, f"{name}: unreadable: {cause}"))

    def tell(self, result: Result | None) -> None:
        if result is None:
            return
        if result.name in _RESULTS:
            self._counts[result.name] += 1
        # json.dumps escapes all but printable ASCII, so its line is safe for a terminal too.
        click.echo(
            json.dumps({"result": result.name, **result.fields}) if self._as_json else printable(result.words)
        )

    def close(self, signer_checked: bool) -> None:
        counts = self._counts
        if not self._as_json and counts.total() > 1:
            tally = ", ".join(
                f"{counts[name]:,} {words}" for name, (words, _) in _RESULTS.items() if counts[name]
            )
            click.echo(f"In all: {tally}.")
        if not self._as_json and counts["sound"] and not signer_checked:
            click.echo(f"{SIGNER_UNCHECKED} Pass --public-key or --signing-keys.")
        if statuses := {_RESULTS[name][1] for name in counts} - {0}:
            raise click.exceptions.Exit(min(statuses))
