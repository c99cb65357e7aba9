"""Filling an empty store from a backup. Every step is safe to repeat, so a restore can be resumed."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, NamedTuple

from ninelives.events.signing import Receipt, is_signed_by
from ninelives.events.store import keys
from ninelives.events.store.bounded_sets import UNBOUNDED
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.stored_game import StoredGame, check_stored_game
from ninelives.projections.stored.rebuild import LOCK_MS, RebuildRefused
from ninelives.service.accounts.accounts import Account
from ninelives.service.accounts.blocks import Blocks
from ninelives.service.accounts.players import Players, app_user
from ninelives.service.accounts.sanctions import Sanctions
from ninelives.service.audit.documents import Unreadable
from ninelives.service.backup import lines
from ninelives.service.backup.backup import Track, untracked
from ninelives.service.backup.file import BackupReader
from ninelives.service.backup.lines import Line, OmittedLine
from ninelives.service.deadlines.timeouts import Timeouts
from ninelives.service.games.archiving import Archiver
from ninelives.service.games.games import folded_or_damaged, game_from
from ninelives.service.games.projecting import Projector
from ninelives.service.heartbeats import Heartbeats
from ninelives.service.leagues.tournaments.repository import TournamentRepository, check_tournament
from ninelives.service.ledger.formats.merkle import Frontier
from ninelives.service.ledger.formats.notes import Checkpoint, checkpoint_from
from ninelives.service.ledger.recovery import LedgerRecovery
from ninelives.service.moderation.moderation import Moderation
from ninelives.service.moderation.reports import Reports
from ninelives.service.settings import Settings
from ninelives.service.suspensions import Suspensions
from ninelives.service.webhooks.outbox import Outbox
from ninelives.service.webhooks.webhooks import Webhooks

_REBUILD_RETRY_S = 0.25


class RestoreRefused(Exception):
    """The store cannot take this backup. Nothing was written."""


class Checked(NamedTuple):
    """What is known of a backup that has been found sound."""

    sha256: str
    counts: Counter[str]
    partitions: int
    omitted: list[OmittedLine]
    ledger: Checkpoint | None


def check_backup(file: IO[bytes]) -> Checked:
    """Checks the whole file, with every chain and receipt, and needs no store. Raises Unreadable."""
    reader, public_keys, game_ids, omitted = BackupReader(file), dict[str, str](), set[str](), []
    tree, checkpoint = Frontier(), None

    def vouch(receipt: Receipt) -> bool:
        return receipt["key_id"] in public_keys and is_signed_by(receipt, public_keys[receipt["key_id"]])

    for number, line in reader:
        try:
            match line:
                case lines.SigningKeyLine(key_id, public_key):
                    public_keys[key_id] = public_key
                case lines.LedgerEntriesLine() | lines.CheckpointLine() if checkpoint:
                    raise ValueError("the ledger goes on after its checkpoint")
                case lines.LedgerEntriesLine():
                    tree.add_entries(line.leaves())
                case lines.CheckpointLine(text):
                    if not (checkpoint := checkpoint_from(text)).is_signed_by_any(public_keys.values()):
                        raise ValueError("no known key signed the ledger's checkpoint")
                    checkpoint.require_tree(tree)
                case lines.GameLine():
                    if (stored := line.game()).game_id in game_ids:
                        raise ValueError(f"game {stored.game_id} is there twice")
                    game_ids.add(stored.game_id)
                    folded_or_damaged(check_stored_game(stored, vouch))
                case lines.TournamentLine():
                    game_ids.add(line.id)
                    check_tournament(line.tournament(), vouch)
                case OmittedLine():
                    omitted.append(line)
                case _:
                    pass
        except (ValueError, Damaged) as error:
            raise Unreadable(f"at line {number}, {error}") from None
    partitions = max(map(keys.partition_of, game_ids), default=0) + 1
    return Checked(reader.sha256, reader.counts, partitions, omitted, checkpoint)


@dataclass
class Restore:
    log: Log
    meta: Meta
    keyring: Keyring
    players: Players
    webhooks: Webhooks
    outbox: Outbox
    heartbeats: Heartbeats
    projector: Projector
    archiver: Archiver
    timeouts: Timeouts
    clock: Clock
    settings: Settings
    ledger: LedgerRecovery
    tournaments: TournamentRepository
    blocks: Blocks
    moderation: Moderation
    reports: Reports
    sanctions: Sanctions
    suspensions: Suspensions

    def restore(self, file: IO[bytes], checked: Checked, track: Track = untracked) -> list[Damaged]:
        """Fills the store from a checked file. Gives the games that did not read back from the store."""
        self._take_store(checked.sha256)
        self.meta.refresh(at_least=checked.partitions)
        self.heartbeats.mark_down_until(self.clock.now_ms())
        self.ledger.load(
            checked.ledger, _leaves(file, checked) if checked.ledger else (), self.clock.now_ms()
        )
        # Accounts first: if the service is running, a game's clock starts when it is installed.
        others = checked.counts.total() - checked.counts["game"]
        not_games = (each for each in _reread(file, checked) if not isinstance(each, lines.GameLine))
        for line in track(not_games, others, "Accounts"):
            self._put_back(line)
        games = (each for each in _reread(file, checked) if isinstance(each, lines.GameLine))
        for line in track(games, checked.counts["game"], "Games"):
            self._install(line.game())
        if checked.counts["webhook_message"]:
            # After the games, which a worker may look at before it sends one.
            for line in _reread(file, checked):
                if isinstance(line, lines.MessageLine):
                    self.outbox.put_back(line.id, line.message())
        self.heartbeats.mark_down_until(self.clock.now_ms())
        damaged = self._rebuild(track)
        self.ledger.end_restore(self.settings.ledger_origin)
        self.meta.end_restore()
        return damaged

    def _take_store(self, sha256: str) -> None:
        if self.meta.restoring() is None and (
            any(self.players.accounts.ids()) or any(self.log.game_ids(self.meta.partitions))
        ):
            raise RestoreRefused("the store already has accounts or games. Restore into an empty one")
        if self.meta.begin_restore(sha256) != sha256:
            raise RestoreRefused(
                "the store holds part of another backup. Finish that restore, or begin with an empty store"
            )

    def _put_back(self, line: Line) -> None:
        match line:
            case lines.SigningKeyLine():
                self.keyring.add(line.public_key)
            case lines.AccountLine():
                self._put_back_account(line.account())
            case lines.TournamentLine():
                self.tournaments.put_back(line.tournament())
                # Redis need not hold all of history, so one that is over goes straight on to the archive.
                if self.log.archive:
                    self.archiver.archive_game(line.id)
            case lines.SanctionLine():
                self.sanctions.put(line.sanction())
            case lines.BlocksLine():
                for other_id, at_ms in line.blocked.items():
                    self.blocks.hold(line.player_id, other_id, at_ms, UNBOUNDED)
            case lines.ModerationLine():
                self.moderation.put_back(line.player_id, line.history())
            case lines.ReportLine():
                self.reports.put(line.report())
            case lines.WebhookLine():
                self.webhooks.add(line.app_id, line.webhook())
            case _:
                pass

    def _put_back_account(self, account: Account) -> None:
        if account.external_id is not None:
            self.players.app_users.claim(app_user(account), account.id, for_ms=None)
        self.players.accounts.create(account)
        if account.suspension:
            self.suspensions.plan_reviews(account.id, account.suspension.until_ms)

    def _install(self, stored: StoredGame) -> None:
        due = self.timeouts.due(game_from(stored).state)
        now_ms = self.clock.now_ms()
        if not due.over:
            # A running worker looks at it at once, and must find that nobody could have played it until now.
            self.heartbeats.mark_down_until(now_ms)
        self.log.install(stored, due)
        if due.over and self.log.archive and due.at_ms + self.settings.archive_after_ms <= now_ms:
            self.archiver.archive_game(stored.game_id)

    def _rebuild(self, track: Track) -> list[Damaged]:
        """Waits out the lock of a worker's first rebuild, or of a restore that was killed in this step."""
        until_s = time.monotonic() + 2 * LOCK_MS / 1_000
        while True:
            try:
                return self.projector.rebuild(lambda ids: track(ids, len(ids), "Lists"))[1]
            except RebuildRefused as refusal:
                if time.monotonic() > until_s:
                    raise Unavailable(str(refusal)) from None
                time.sleep(_REBUILD_RETRY_S)


def _leaves(file: IO[bytes], checked: Checked) -> Iterator[bytes]:
    for line in _reread(file, checked):
        if isinstance(line, lines.CheckpointLine):
            return
        if isinstance(line, lines.LedgerEntriesLine):
            yield from line.leaves()


def _reread(file: IO[bytes], checked: Checked) -> Iterator[Line]:
    reader = BackupReader(file)
    yield from (line for _, line in reader)
    if reader.sha256 != checked.sha256:
        raise Unreadable("it changed during the restore")
