"""What the commands that judge records share: their options for keys, their output and their exit status."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from os.path import exists
from typing import TypeVar

import click

from ninelives.service.audit.audit import Result, unreadable
from ninelives.service.audit.documents import Unreadable, json_or_text_in
from ninelives.service.audit.ledger_check import Trust
from ninelives.service.audit.saved_files import key_from, keys_at
from ninelives.service.audit.terminal import printable
from ninelives.service.ledger.formats.notes import NoteKey, witness_key_from

T = TypeVar("T")
EXIT_UNSOUND, EXIT_UNCHECKED = 1, 2
# Each result, with its words in the tally and its exit status.
RESULTS = {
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

keys_option = click.option(
    "--signing-keys",
    "--keys",
    "--public-key",
    "given_keys",
    metavar="FILE|HEX",
    multiple=True,
    help="Trust only these keys, and not those that the files bring: a saved /v1/signing-keys reply, or one "
    "public key. Repeatable.",
)
witness_option = click.option(
    "--witness",
    "witnesses",
    metavar="KEY",
    multiple=True,
    help="The key of a witness that must have cosigned, or a file of such keys. Repeatable.",
)
quorum_option = click.option(
    "--quorum", type=click.IntRange(min=1), metavar="N", help="Require only N of the witnesses."
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object a line, for scripts."
)


class Output:
    """Prints each result as it comes and keeps only counts, so that memory stays flat."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.counts: Counter[str] = Counter()

    def needed(self, read: Callable[[str], T], name: str) -> T:
        """Reads keys, receipts or a ledger, or else stops: a verdict without them would mislead."""
        try:
            return read(name)
        except Unreadable as cause:
            self.tell(unreadable(name, cause))
            raise click.exceptions.Exit(EXIT_UNCHECKED) from None

    def keys(self, given: Iterable[str]) -> dict[str, str]:
        found = (key_from(each) or self.needed(keys_at, each) for each in given)
        return {key_id: key for keys in found for key_id, key in keys.items()}

    def trust(self, given_keys: Iterable[str], witnesses: Iterable[str], quorum: int | None) -> Trust:
        keys = self.keys(given_keys)
        cosigners = list({key for given in witnesses for key in self.needed(_witnesses_at, given)})
        if quorum and quorum > len(cosigners):
            raise click.UsageError(f"--quorum is {quorum}, and --witness names {len(cosigners)}.")
        return Trust(keys or None, cosigners, quorum or len(cosigners))

    def tell(self, result: Result, in_words: bool = True) -> None:
        if result.name in RESULTS:
            self.counts[result.name] += 1
        if self.as_json:
            # json.dumps escapes all but printable ASCII, so its line is safe for a terminal too.
            click.echo(json.dumps({"result": result.name, **result.fields}))
        elif in_words:
            self.say(result.words)

    def say(self, words: str) -> None:
        """Prints a line that is only for people."""
        if not self.as_json:
            click.echo(printable(words))

    def tally(self) -> str:
        counts = self.counts
        return ", ".join(f"{counts[name]:,} {words}" for name, (words, _) in RESULTS.items() if counts[name])

    def exit_status(self) -> int:
        return min({RESULTS[name][1] for name in self.counts} - {0}, default=0)


def _witnesses_at(given: str) -> list[NoteKey]:
    content = json_or_text_in(given) if exists(given) else given  # noqa: PTH110
    words = content.replace(",", " ").split() if isinstance(content, str) else []
    keys = [witness_key_from(word) for word in words if word.count("+") > 1]
    if not keys or not all(keys):
        raise Unreadable("it is neither a witness's key (NAME+ID+BASE64) nor a file of such keys")
    return [key for key in keys if key]
