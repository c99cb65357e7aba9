"""Copying a running service into a backup. Each game and account is whole, as of when it was read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from ninelives.events.store.bounded_hash import unpacked
from ninelives.events.store.client import BadKey
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.service.accounts.accounts import Account, Accounts, Role
from ninelives.service.backup.file import BackupWriter
from ninelives.service.backup.league_lines import Leagues
from ninelives.service.backup.ledger_lines import ledger_items
from ninelives.service.backup.lines import (
    AppWebhook,
    Item,
    Omitted,
    PendingMessage,
    SigningKey,
    item_from,
    line_of,
)
from ninelives.service.games.games import folded_or_damaged
from ninelives.service.ledger.reading import LedgerReading
from ninelives.service.ledger.stored import LedgerDamaged
from ninelives.service.moderation.reports import Report
from ninelives.service.webhooks.outbox import Outbox
from ninelives.service.webhooks.webhooks import Webhooks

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
    leagues: Leagues

    def back_up(self, output: IO[bytes], track: Track = untracked) -> tuple[Counter[str], list[Omitted]]:
        """Gives the number of lines of each type, and what was left out as damaged."""
        writer, omitted = BackupWriter(output, self.clock.now_ms()), []
        for item in self._items(track):
            writer.add(line_of(item))
            if isinstance(item, Omitted):
                omitted.append(item)
        writer.end()
        return writer.counts, omitted

    def _items(self, track: Track) -> Iterator[Item]:
        yield from self._keys_and_games(track)
        # Listed after the games were read, so that everyone who sits in one is here.
        account_ids, app_ids = sorted(set(self.accounts.ids())), set()
        for account_id in track(account_ids, len(account_ids), "Accounts"):
            if account := self._account(account_id):
                yield account
                if isinstance(account, Account) and account.role is Role.APP and account.app_id:
                    app_ids.add(account.app_id)
                if isinstance(account, Account) and account.role is Role.PLAYER:
                    yield from self._moderation(account_id)
        yield from self._reports()
        # After the accounts, so that a suspended player who is erased meanwhile is in one or the other.
        yield from self._sanctions()
        for app_id in sorted(app_ids):
            yield from self._webhooks(app_id)
        # Last, so that no game in the backup is ahead of its messages.
        yield from self._messages()

    def _keys_and_games(self, track: Track) -> Iterator[Item]:
        written: set[str] = set()

        def new_keys() -> Iterator[SigningKey]:
            for key_id, public_key in sorted(self.keyring.public_keys().items()):
                if key_id not in written:
                    written.add(key_id)
                    yield SigningKey(public_key)

        # Before the games, so that it tells of nothing that they lack.
        try:
            if checkpoint := self.ledger.stored.state().checkpoint:
                yield from new_keys()
                if not checkpoint.is_signed_by_any(self.keyring.public_keys().values()):
                    raise ValueError("its checkpoint is not signed by a known key")
                yield from map(_restorable, ledger_items(checkpoint, self.ledger.leaves(checkpoint)))
        except (LedgerDamaged, *_UNREADABLE) as error:
            yield Omitted("ledger", "entries", str(error))
        yield from new_keys()
        # Before the games too. A tournament that is behind its games catches up with them.
        for tournament_id in sorted(set(self.leagues.repository.ids())):
            try:
                if loaded := self.leagues.repository.find(tournament_id):
                    yield from new_keys() if loaded.stored.receipt["key_id"] not in written else ()
                    yield loaded.stored
            except Damaged as damage:
                yield Omitted("tournament", tournament_id, damage.reason)
        game_ids = sorted(set(self.log.game_ids(self.meta.partitions)))
        for game_id in track(game_ids, len(game_ids), "Games"):
            try:
                if (stored := self.log.load(game_id)) is None:
                    raise Damaged(game_id, "it went missing during the backup")
                # A restore folds every game, and would refuse the whole file for one that does not fold.
                folded_or_damaged(stored)
            except Damaged as damage:
                yield Omitted("game", game_id, damage.reason)
                continue
            # The signing key may have been rotated since the backup began.
            if any(
                each and each["key_id"] not in written for each in (stored.receipt, stored.annex["receipt"])
            ):
                yield from new_keys()
            yield stored
        yield from new_keys()

    def _account(self, account_id: str) -> Item | None:
        """None if it has been erased since it was listed."""
        try:
            account = self.accounts.fresh(account_id)
            return account and _restorable(account)
        except _UNREADABLE:
            return _unreadable("account", account_id)
        finally:
            self.accounts.forget(account_id)

    def _moderation(self, player_id: str) -> list[Item]:
        try:
            return list(map(_restorable, self.leagues.of_player(player_id)))
        except _UNREADABLE:
            return [_unreadable("moderation", player_id)]

    def _sanctions(self) -> Iterator[Item]:
        for sanction_id in sorted(set(self.leagues.sanctions.ids())):
            try:
                if sanction := self.leagues.sanctions.get(sanction_id):
                    yield _restorable(sanction)
            except _UNREADABLE:
                yield _unreadable("sanction", sanction_id)

    def _reports(self) -> Iterator[Item]:
        for report_id, packed in self.leagues.reports.every():
            try:
                yield _restorable(unpacked(Report, packed))
            except _UNREADABLE:
                yield _unreadable("report", report_id)

    def _webhooks(self, app_id: str) -> Iterator[Item]:
        stored = self.webhooks.stored(app_id)
        for webhook_id in stored.unreadable:
            yield _unreadable("webhook", f"{webhook_id} of {app_id}")
        for webhook_id, webhook in sorted(stored.webhooks.items()):
            try:
                yield _restorable(AppWebhook(app_id, webhook))
            except _UNREADABLE:
                yield _unreadable("webhook", f"{webhook_id} of {app_id}")

    def _messages(self) -> Iterator[Item]:
        for message_id, message in self.outbox.pending():
            unreadable = _unreadable("webhook_message", message_id)
            try:
                yield _restorable(PendingMessage(message_id, message)) if message else unreadable
            except _UNREADABLE:
                yield unreadable


def _unreadable(kind: str, item_id: str) -> Omitted:
    return Omitted(kind, item_id, "it cannot be read")


def _restorable(item: Item) -> Item:
    return item_from(line_of(item))
