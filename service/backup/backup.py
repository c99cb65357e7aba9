"""Copying a running service into a backup. Each game and account is whole, as of when it was read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import msgspec

from ninelives.events.signing import Receipt
from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import BadKey
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.service.accounts.accounts import Accounts, Role
from ninelives.service.accounts.blocks import Blocks
from ninelives.service.accounts.sanctions import Sanctions
from ninelives.service.backup import lines
from ninelives.service.backup.file import BackupWriter
from ninelives.service.backup.lines import Line, OmittedLine
from ninelives.service.games.games import folded_or_damaged
from ninelives.service.leagues.tournaments.repository import TournamentRepository
from ninelives.service.ledger.formats.merkle import Frontier
from ninelives.service.ledger.formats.notes import Checkpoint
from ninelives.service.ledger.formats.tiles import WIDTH
from ninelives.service.ledger.reading import LedgerReading
from ninelives.service.ledger.stored import LedgerDamaged
from ninelives.service.moderation.moderation import Moderation
from ninelives.service.moderation.reports import Report, Reports
from ninelives.service.webhooks.outbox import Message, Outbox
from ninelives.service.webhooks.webhooks import Webhook, Webhooks

# Wraps things to go through, as a progress bar does. It is told how many there are, and what they are.
Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
_UNREADABLE = (BadKey, *MISSHAPEN)


def untracked(items: Iterable[Any], total: int, what: str) -> Iterable[Any]:
    return items


@dataclass
class Backup:
    log: Log
    meta: Meta
    keyring: Keyring
    accounts: Accounts
    webhooks: Webhooks
    outbox: Outbox
    clock: Clock
    ledger: LedgerReading
    tournaments: TournamentRepository
    blocks: Blocks
    moderation: Moderation
    reports: Reports
    sanctions: Sanctions

    def back_up(self, output: IO[bytes], track: Track = untracked) -> tuple[Counter[str], list[OmittedLine]]:
        """Writes a backup. Gives the number of lines of each type, and what was left out as damaged."""
        writer, omitted = BackupWriter(output, self.clock.now_ms()), []
        for line in self._lines(track):
            writer.add(line)
            if isinstance(line, OmittedLine):
                omitted.append(line)
        writer.end()
        return writer.counts, omitted

    def _lines(self, track: Track) -> Iterator[Line]:
        yield from self._signed_lines(track)
        # Listed after the games were read, so that everyone who sits in one is here.
        account_ids, app_ids = sorted(set(self.accounts.ids())), set()
        for account_id in track(account_ids, len(account_ids), "Accounts"):
            for line in _or_omitted("account", account_id, self._account(account_id)):
                yield line
                if isinstance(line, lines.AccountLine) and line.role is Role.APP and line.app_id:
                    app_ids.add(line.app_id)
                if isinstance(line, lines.AccountLine) and line.role is Role.PLAYER:
                    yield from _or_omitted("moderation", account_id, self._moderation(account_id))
        for report_id, packed in self.reports.every():
            yield from _or_omitted("report", report_id, _report(packed))
        # After the accounts, so that a suspended player who is erased meanwhile is in one or the other.
        for sanction_id in sorted(set(self.sanctions.ids())):
            yield from _or_omitted("sanction", sanction_id, self._sanction(sanction_id))
        for app_id in sorted(app_ids):
            stored = self.webhooks.stored(app_id)
            for each in sorted([*stored.webhooks, *stored.unreadable]):
                webhook = _webhook(app_id, stored.webhooks.get(each))
                yield from _or_omitted("webhook", f"{each} of {app_id}", webhook)
        # Last, so that no game in the backup is ahead of its messages.
        for message_id, message in self.outbox.pending():
            yield from _or_omitted("webhook_message", message_id, _message(message_id, message))

    def _signed_lines(self, track: Track) -> Iterator[Line]:
        """Gives the ledger, the tournaments and the games, each after the key that signed it."""
        written: set[str] = set()

        def new_keys(*receipts: Receipt | None) -> Iterator[Line]:
            # The signing key may have been rotated since the backup began.
            if not receipts or any(each and each["key_id"] not in written for each in receipts):
                for key_id, public_key in sorted(self.keyring.public_keys().items()):
                    if key_id not in written:
                        written.add(key_id)
                        yield lines.SigningKeyLine(key_id, public_key)

        # Before the games, so that it tells of nothing that they lack.
        try:
            if checkpoint := self.ledger.stored.state().checkpoint:
                yield from new_keys()
                yield from self._ledger(checkpoint)
        except (LedgerDamaged, *_UNREADABLE) as error:
            yield OmittedLine("ledger", "entries", str(error))
        # Before the games too. A tournament that is behind its games catches up with them.
        for tournament_id in sorted(set(self.tournaments.ids())):
            try:
                if loaded := self.tournaments.find(tournament_id):
                    yield from new_keys(loaded.stored.receipt)
                    yield lines.TournamentLine.checked(**loaded.stored._asdict())
            except Damaged as damage:
                yield OmittedLine("tournament", tournament_id, damage.reason)
        game_ids = sorted(set(self.log.game_ids(self.meta.partitions)))
        for game_id in track(game_ids, len(game_ids), "Games"):
            try:
                if (stored := self.log.load(game_id)) is None:
                    raise Damaged(game_id, "it went missing during the backup")
                # A restore folds every game, and would refuse the whole file for one that does not fold.
                folded_or_damaged(stored)
                yield from new_keys(stored.receipt, stored.annex["receipt"])
                yield lines.GameLine(stored.to_json())
            except Damaged as damage:
                yield OmittedLine("game", game_id, damage.reason)
        yield from new_keys()

    def _ledger(self, checkpoint: Checkpoint) -> Iterator[Line]:
        """Gives the entries, a tile to a line, and then the checkpoint. Raises ValueError in its place."""
        if not checkpoint.is_signed_by_any(self.keyring.public_keys().values()):
            raise ValueError("its checkpoint is not signed by a known key")
        leaves, tree = self.ledger.leaves(checkpoint), Frontier()
        while tile := list(islice(leaves, WIDTH)):
            line = lines.LedgerEntriesLine.checked(entries=list(map(msgspec.json.decode, tile)))
            tree.add_entries(line.leaves())
            yield line
        checkpoint.require_tree(tree)
        yield lines.CheckpointLine(str(checkpoint))

    def _account(self, account_id: str) -> Iterator[Line]:
        account = self.accounts.fresh(account_id)
        self.accounts.forget(account_id)
        # It may have been erased since it was listed.
        if account:
            yield lines.AccountLine.of(account)

    def _moderation(self, player_id: str) -> Iterator[Line]:
        if blocked := self.blocks.held(player_id):
            yield lines.BlocksLine.checked(player_id=player_id, blocked=blocked)
        if actions := [each._asdict() for each in self.moderation.actions_on(player_id)]:
            yield lines.ModerationLine.checked(player_id=player_id, actions=actions)

    def _sanction(self, sanction_id: str) -> Iterator[Line]:
        if sanction := self.sanctions.get(sanction_id):
            yield lines.SanctionLine.of(sanction)


def _or_omitted(kind: str, item_id: str, reading: Iterator[Line]) -> list[Line]:
    """Reads the lines of one thing, or gives a line that says that it is left out."""
    try:
        return list(reading)
    except _UNREADABLE:
        return [OmittedLine(kind, item_id, "it cannot be read")]


def _report(packed: bytes) -> Iterator[Line]:
    yield lines.ReportLine.checked(**unpacked(Report, packed)._asdict())


def _webhook(app_id: str, webhook: Webhook | None) -> Iterator[Line]:
    if webhook is None:
        raise ValueError("unreadable")
    yield lines.WebhookLine.checked(app_id=app_id, **webhook._asdict())


def _message(message_id: str, message: Message | None) -> Iterator[Line]:
    if message is None:
        raise ValueError("unreadable")
    yield lines.MessageLine.checked(id=message_id, **message._asdict())
