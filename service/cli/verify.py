"""`ninelives verify`: judges saved records, with no server and no Redis."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict
from os.path import exists
from typing import TypeVar

import click

from ninelives.events.chain import Json
from ninelives.events.signing import Receipt
from ninelives.service.audit import verifier
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.evidence import key_from, keys_in, receipts_in, records_in
from ninelives.service.audit.findings import SIGNER_UNCHECKED, counted, finding
from ninelives.service.audit.terminal import printable

T = TypeVar("T")
EXIT_UNSOUND, EXIT_UNCHECKED = 1, 2
_RESULTS = {
    "sound": "sound",
    "unsound": "unsound",
    "bad_receipt": "with a bad receipt",
    "unknown_version": "of an unknown version",
    "unreadable": "unreadable",
    "unmatched_receipts": "with receipts and no record",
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
    help="Receipts or Updates kept during play, to hold against the records. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line, for scripts.")
def verify(
    files: tuple[str, ...],
    public_keys: tuple[str, ...],
    key_files: tuple[str, ...],
    receipt_files: tuple[str, ...],
    as_json: bool,
) -> None:
    """Check that recorded games were played by the rules.

    Each FILE holds one record or an export of many, gzipped or not; - is standard input.

    Exits with 1 if any record or receipt is unsound; otherwise with 2 if anything was unreadable,
    of an unknown version or left unchecked; otherwise with 0.
    """
    report = _Report(as_json)
    keys: dict[str, str] = {}
    for given in public_keys:
        keys |= key_from(given) or report.needed(_keys_at, given)
    for name in key_files:
        keys |= report.needed(keys_in, name)
    receipts = _by_game(each for name in receipt_files for each in report.needed(receipts_in, name))

    unmatched = dict.fromkeys(receipts)
    for name in files:
        try:
            for line, record in records_in(name):
                game_id = verifier.game_id_of(record) or ""
                unmatched.pop(game_id, None)
                report.verdict(name, line, verifier.verify(record, keys or None, receipts.get(game_id, ())))
        except Unreadable as cause:
            report.unreadable(name, cause)
    for game_id in unmatched:
        report.unmatched(game_id, len(receipts[game_id]))
    report.close(signer_checked=bool(keys))


def _keys_at(given: str) -> dict[str, str]:
    # Unlike Path.exists, this does not raise on a name that is too long.
    if given != "-" and not exists(given):  # noqa: PTH110
        raise Unreadable("it is neither a public key of 64 hex digits nor the name of a file")
    return keys_in(given)


def _by_game(receipts: Iterable[Receipt]) -> dict[str, list[Receipt]]:
    games = defaultdict(list)
    for receipt in receipts:
        games[receipt["game_id"]].append(receipt)
    return games


class _Report:
    """Prints each result as it comes and keeps only counts, so that memory stays flat."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._counts: Counter[str] = Counter()

    def needed(self, read: Callable[[str], T], name: str) -> T:
        """Stops if keys or receipts cannot be read: a verdict without them would mislead."""
        try:
            return read(name)
        except Unreadable as cause:
            self.unreadable(name, cause)
            raise click.exceptions.Exit(EXIT_UNCHECKED) from None

    def verdict(self, name: str, line: int, verdict: verifier.Verdict) -> None:
        subject = f"{name}: game {verdict.game_id}" if verdict.game_id else f"{name}: line {line}"
        fields = {"file": name, "line": line, **asdict(verdict)}
        self._tell(_result_of(verdict), fields, f"{subject}: {finding(verdict)}")

    def unreadable(self, name: str, cause: Unreadable) -> None:
        self._tell("unreadable", {"file": name, "reason": str(cause)}, f"{name}: unreadable: {cause}")

    def unmatched(self, game_id: str, count: int) -> None:
        reason = f"{counted(count, 'kept receipt')} left unchecked: no record of this game was read"
        self._tell("unmatched_receipts", {"game_id": game_id, "reason": reason}, f"game {game_id}: {reason}")

    def close(self, signer_checked: bool) -> None:
        counts = self._counts
        if not self._as_json and counts.total() > 1:
            tally = ", ".join(f"{counts[name]:,} {words}" for name, words in _RESULTS.items() if counts[name])
            click.echo(f"In all: {tally}.")
        if not self._as_json and counts["sound"] and not signer_checked:
            click.echo(f"{SIGNER_UNCHECKED} Pass --public-key or --signing-keys.")
        if counts["unsound"] or counts["bad_receipt"]:
            raise click.exceptions.Exit(EXIT_UNSOUND)
        if counts["sound"] < counts.total():
            raise click.exceptions.Exit(EXIT_UNCHECKED)

    def _tell(self, result: str, fields: Json, words: str) -> None:
        self._counts[result] += 1
        # json.dumps escapes all but printable ASCII, so its line is safe for a terminal too.
        click.echo(json.dumps({"result": result, **fields}) if self._as_json else printable(words))


def _result_of(verdict: verifier.Verdict) -> str:
    if verdict.sound:
        return "sound"
    if verdict.unknown_version:
        return "unknown_version"
    return "bad_receipt" if verdict.chain == "receipt" else "unsound"
