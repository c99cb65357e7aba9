"""`ninelives audit`: fetches a server's games, verifies that they are sound and complete, and reports."""

import hashlib
import os
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import click

from ninelives.service.audit.audit import Audit, Examined, Result, bad_ledger, described, unreadable
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.findings import counted
from ninelives.service.audit.ledger_check import MAX_DELAY_MS, BadLedger, CheckedLedger, Trust
from ninelives.service.audit.ledger_sources import fetched_ledger
from ninelives.service.audit.saved_files import records_in
from ninelives.service.audit.server import Server, gaps_between
from ninelives.service.cli.audit_folder import AuditFolder
from ninelives.service.cli.files import whole_file
from ninelives.service.cli.progress import progress_bar
from ninelives.service.cli.times import period_of, period_options, require_period
from ninelives.service.cli.verdicts import (
    EXIT_UNCHECKED,
    RESULTS,
    Output,
    json_option,
    quorum_option,
    witness_option,
)
from ninelives.service.report.collected import Cause, Games, Omission, game_of, packed
from ninelives.service.report.figures import report_on
from ninelives.service.report.page import page_of
from ninelives.service.report.wording import headline

_FAULTS_LISTED = 20
# Enough for the ledger to take in a game that has only just ended.
_LEDGER_WAIT_S = 2


@click.command()
@click.argument("url")
@click.argument("path", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path))
@period_options
@witness_option
@quorum_option
@json_option
def audit(
    url: str,
    path: Path,
    since_ms: int | None,
    until_ms: int | None,
    witnesses: tuple[str, ...],
    quorum: int | None,
    as_json: bool,
) -> None:
    """Check that every game of a server is sound and that none is missing, and write a report.

    Set NINELIVES_TOKEN to a staff key. FOLDER keeps the server's keys, its ledger, the records and
    report.html. A later run fetches only what is new, and holds the server to what was kept.

    Exits with 1 if a record, the ledger or the keys are at fault, or a game is missing; otherwise with 2
    if anything could not be fetched or was left unchecked; otherwise with 0.
    """
    if not re.match("https?://[^/]", url, re.IGNORECASE):
        raise click.UsageError("URL comes first, and is the server's address, such as https://games.example.")
    token = os.environ.get("NINELIVES_TOKEN", "").strip().removeprefix("Bearer ")
    if not re.fullmatch("[!-~]+", token):
        raise click.UsageError("Set NINELIVES_TOKEN to a key from `ninelives keys create --role auditor`.")
    require_period(since_ms, until_ms)
    output = Output(as_json)
    trust = output.trust((), witnesses, quorum)
    try:
        with ExitStack() as stack:
            server = stack.enter_context(closing(Server(url, token)))
            output.needed(lambda _: server.require_staff(), server.url)
            folder = stack.enter_context(closing(output.needed(lambda _: AuditFolder(path), str(path))))
            _Run(server, folder, output, trust, period_of(since_ms, until_ms)).run()
    except BadLedger as fault:
        output.tell(bad_ledger(url, str(fault)))
        output.say("Nothing was audited. Keep the folder as evidence, and use a new one to begin afresh.")
    except Unreadable as cause:
        output.tell(unreadable(url, cause))
        output.say("The audit is not finished. Run it again, and it carries on from here.")
    except (OSError, sqlite3.Error, click.ClickException) as error:
        output.tell(unreadable(str(path), Unreadable(error)))
    except KeyboardInterrupt:
        click.echo("Interrupted. Run it again, and it carries on from here.", err=True)
        raise click.exceptions.Exit(output.exit_status() or EXIT_UNCHECKED) from None
    raise click.exceptions.Exit(output.exit_status())


@dataclass
class _Run:
    server: Server
    folder: AuditFolder
    output: Output
    trust: Trust
    period_ms: tuple[int, int]
    fetched: int = 0
    # Games that ended too lately for the ledger or its witnesses to cover them.
    too_recent: int = 0
    faults: int = 0

    def run(self) -> None:
        started_ms = int(time.time() * 1_000)
        kept_keys = self.output.needed(lambda _: self.folder.keys(), str(self.folder.keys_file))
        keys = self.server.keys()
        if dropped := kept_keys.keys() - keys.keys():
            raise BadLedger(
                f"the server no longer lists the key {', '.join(sorted(dropped))}, which "
                f"{self.folder.keys_file} keeps. It is another server, or its keys were replaced"
            )
        self.trust = self.trust._replace(keys=keys)
        if not kept_keys:
            self.folder.keep_keys(keys)
        with ExitStack() as stack:
            ledger = stack.enter_context(closing(self._ledger()))
            if self._fetch_records(ledger):
                time.sleep(_LEDGER_WAIT_S)
                ledger = stack.enter_context(closing(self._ledger()))
                self._fetch_records(ledger)
            judge = stack.enter_context(closing(Audit(self.trust, (), ledger)))
            self._examine(judge)
            for game_id, reason in ledger.objections():
                self._tell(bad_ledger(self.server.url, reason, game_id))
            summary = self._judge_and_report(judge, ledger, started_ms)
            if self.faults > _FAULTS_LISTED:
                self.output.say(f"And {self.faults - _FAULTS_LISTED:,} more, which --json lists.")
            self.output.tell(described(self.server.url, ledger, self.trust))
        self._conclude(
            summary, [key for key_id, key in keys.items() if key_id not in kept_keys], not kept_keys
        )
        # Last, so that an interruption cannot take in a new key without telling of it.
        self.folder.keep_keys(keys)

    def _ledger(self) -> CheckedLedger:
        folder, url = self.folder, self.server.url
        kept = self.output.needed(lambda _: folder.checkpoint(), str(folder.checkpoint_file))
        if kept:
            # If new entries do not fit the kept ones, only the server's whole ledger tells which are wrong.
            with suppress(BadLedger, Unreadable):
                return folder.keep_ledger(fetched_ledger(url, folder.leaves()), self.trust, kept)
        return folder.keep_ledger(fetched_ledger(url), self.trust, kept)

    def _fetch_records(self, ledger: CheckedLedger) -> bool:
        """Fetches what the folder lacks. True if that brought a game whose ending is not in the ledger."""
        unentered = False
        while True:
            before = self.fetched
            gaps = list(gaps_between(ledger.endings(*self.period_ms), self.folder.holds, self.period_ms))
            records = (each for gap in gaps for each in self.server.records(gap))
            try:
                with progress_bar(transient=not any(gap.games for gap in gaps)) as bar:
                    total = sum(gap.games for gap in gaps)
                    for record, line in bar.track(records, total, description="Fetching"):
                        if self.folder.keep_record(record, line):
                            self.fetched += 1
                            unentered |= not ledger.has_ending(str(record.get("game_id")))
            except Unreadable:
                # A long reply can break off. It is worth asking again for as long as that brings something.
                if self.fetched == before:
                    raise
            else:
                return unentered

    def _examine(self, judge: Audit) -> None:
        """Verifies each record that the cache does not know, and caches those that are sound."""
        cache = self.folder.cache
        total = sum(not cache.has(file) for file in self.folder.record_files())
        new = (file for file in self.folder.record_files() if not cache.has(file))
        with progress_bar(transient=not total) as bar:
            for file in bar.track(new, total, description="Verifying"):
                with suppress(Unreadable):
                    examined, game = _examined(judge, file)
                    if examined.verdict.sound:
                        cache.put(file, examined, game)

    def _judge_and_report(self, judge: Audit, ledger: CheckedLedger, started_ms: int) -> str:
        """Tells each result, writes the report if anything has changed, and gives its headline."""
        inputs, cache = hashlib.sha256(version("ninelives").encode()), self.folder.cache
        with closing(Games(self.trust.keys)) as games:
            for result, examined, game in self._results(judge, ledger, started_ms):
                self._tell(result)
                fields = result.fields
                inputs.update(ascii([result.name, *map(fields.get, ("file", "game_id", "reason"))]).encode())
                if RESULTS[result.name][1]:
                    cause = Cause.UNSOUND if result.name == "bad_receipt" else Cause(result.name)
                    games.omit(
                        Omission(cause, fields.get("file"), None, fields.get("game_id"), fields["reason"])
                    )
                elif examined and examined.outline:
                    games.add(fields["file"], 1, examined.outline, game)
            if self.folder.report_file.exists() and (known := cache.headline(inputs.hexdigest())):
                return known
            found = report_on(games)
        with whole_file(self.folder.report_file) as file:
            file.write(page_of(found))
        cache.put_headline(inputs.hexdigest(), headline(found))
        return headline(found)

    def _results(
        self, judge: Audit, ledger: CheckedLedger, started_ms: int
    ) -> Iterator[tuple[Result, Examined | None, bytes]]:
        cache, (since_ms, until_ms) = self.folder.cache, self.period_ms
        for file in self.folder.record_files():
            try:
                examined, game = cache.get(file) if cache.has(file) else _examined(judge, file)
            except Unreadable as cause:
                yield unreadable(str(file), cause), None, b""
                continue
            if outline := examined.outline:
                if not since_ms <= outline.ended_ms < until_ms:
                    continue
                recent = started_ms - MAX_DELAY_MS < outline.ended_ms < time.time() * 1_000 + MAX_DELAY_MS
                if recent and ledger.standing(outline).undecided:
                    ledger.note_seen(outline.game_id)
                    self.too_recent += 1
                    continue
            if result := judge.judge(str(file), 1, examined):
                yield result, examined, game
        for result in judge.finish(self.period_ms):
            yield result, None, b""

    def _tell(self, result: Result) -> None:
        at_fault = bool(RESULTS[result.name][1])
        self.faults += at_fault
        self.output.tell(result, in_words=at_fault and self.faults <= _FAULTS_LISTED)

    def _conclude(self, summary: str, new_keys: list[str], first_run: bool) -> None:
        output, report = self.output, str(self.folder.report_file)
        for key in new_keys:
            if first_run:
                output.say(f"The server's key is {key}. Later runs hold the server to it.")
            else:
                output.say(f"The server has a NEW KEY, {key}. Ask its operator whether they made it.")
        fetched = f"{counted(self.fetched, 'record')} fetched in this run"
        if output.exit_status():
            output.say(f"The audit did NOT PASS: {output.tally()}; {fetched}.")
        else:
            games = counted(output.counts["sound"], "game")
            output.say(f"The audit passed: {games}, all sound, none missing; {fetched}.")
        if self.too_recent:
            games = counted(self.too_recent, "game")
            output.say(f"{games} ended too lately to be proved, and will be in the next run.")
        output.say(f"{summary} See {report}.")
        if output.as_json:
            fields = {"passed": not output.exit_status(), "counts": output.counts, "fetched": self.fetched}
            fields |= {"too_recent": self.too_recent, "new_keys": new_keys, "report": report, "reason": None}
            output.tell(Result("audit", fields, ""))


def _examined(judge: Audit, file: Path) -> tuple[Examined, bytes]:
    """Verifies a kept record and, if it is sound, packs its game for the report."""
    (_, record), *_ = records_in(str(file))
    examined = judge.examine(record)
    return examined, packed(game_of(record, examined.verdict)) if examined.verdict.sound else b""
