"""The composition root. Only the edges see it: blueprints, jobs, processes and commands."""

import os

from ninelives.events.archive import Archive, open_archive
from ninelives.events.sealing import Entropy
from ninelives.events.signing import Signer
from ninelives.events.store import keys
from ninelives.events.store.appending import Appender
from ninelives.events.store.claims import Claims
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock, RedisClock
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.schedule import Schedule
from ninelives.events.store.url import parse_url
from ninelives.events.store.wakeups import Wakeups
from ninelives.projections.stored.consumer import FeedConsumer
from ninelives.projections.stored.dispute_lists import DisputeLists
from ninelives.projections.stored.ended_tables import ENDED_TABLES, EndedTables
from ninelives.projections.stored.game_lists import GameLists
from ninelives.projections.stored.inboxes import Inboxes
from ninelives.projections.stored.standings import Standings
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.accounts.blocks import Blocks
from ninelives.service.accounts.players import Players
from ninelives.service.accounts.rates import Rates
from ninelives.service.accounts.sanctions import Sanctions
from ninelives.service.accounts.sign_in_codes import SignInCodes
from ninelives.service.accounts.tickets import Tickets
from ninelives.service.backup.backup import Backup
from ninelives.service.backup.restore import Restore
from ninelives.service.deadlines.handler import DueGameHandler
from ninelives.service.deadlines.pending_answers import PendingAnswers
from ninelives.service.deadlines.scheduler import DeadlineScheduler
from ninelives.service.deadlines.timeouts import Timeouts
from ninelives.service.deadlines.uptime import Availability, Uptime
from ninelives.service.disputes.disputes import Disputes
from ninelives.service.disputes.evidence import Evidence
from ninelives.service.disputes.texts import DisputeTexts
from ninelives.service.erasure import ERASURES, Erasure
from ninelives.service.games.annex import Annexes
from ninelives.service.games.archiving import Archiver
from ninelives.service.games.failures import report_failure
from ninelives.service.games.games import Games
from ninelives.service.games.listing import Listing
from ninelives.service.games.open_games import OpenGames
from ninelives.service.games.playing import Playing
from ninelives.service.games.projecting import Projector
from ninelives.service.games.reading import Reading
from ninelives.service.games.seating import Seating
from ninelives.service.games.updates import Updates
from ninelives.service.heartbeats import Heartbeats
from ninelives.service.leagues.ratings.projector import RatingsProjector
from ninelives.service.leagues.ratings.ratings import Ratings
from ninelives.service.leagues.tournaments import repository
from ninelives.service.leagues.tournaments.announcer import Announcer
from ninelives.service.leagues.tournaments.lists import TournamentLists
from ninelives.service.leagues.tournaments.rounds import Rounds
from ninelives.service.leagues.tournaments.tournaments import Tournaments
from ninelives.service.leagues.tournaments.views import TournamentViews
from ninelives.service.ledger.ownership import Ownership
from ninelives.service.ledger.queue import LedgerQueue
from ninelives.service.ledger.reading import LedgerReading
from ninelives.service.ledger.recovery import LedgerRecovery
from ninelives.service.ledger.scanner import LedgerScanner
from ninelives.service.ledger.settings import cosigners_from, origin_from
from ninelives.service.ledger.stored import StoredLedger
from ninelives.service.ledger.writer import LedgerWriter
from ninelives.service.live.hub import Hub
from ninelives.service.live.presence import Presence
from ninelives.service.lobbies.lobbies import Lobbies
from ninelives.service.lobbies.matchmaker import Matchmaker
from ninelives.service.lobbies.queues import Queues
from ninelives.service.lobbies.quick_match import QuickMatch
from ninelives.service.lobbies.rematches import Rematches
from ninelives.service.lobbies.waits import Waits
from ninelives.service.moderation.moderation import Moderation
from ninelives.service.moderation.reports import Reports
from ninelives.service.moderation.suspended import SuspendedPlayers
from ninelives.service.overload.admission import Admission
from ninelives.service.overload.shares import Shares
from ninelives.service.settings import Settings
from ninelives.service.suspensions import REVIEWS, Suspensions
from ninelives.service.webhooks.deliveries import Deliveries
from ninelives.service.webhooks.outbox import Outbox, due_key
from ninelives.service.webhooks.registration import Registration
from ninelives.service.webhooks.webhooks import Webhooks


class Services:
    """Connects to nothing yet. A simulation passes its own parts."""

    def __init__(
        self,
        settings: Settings,
        *,
        store: Store | None = None,
        clock: Clock | None = None,
        availability: Availability | None = None,
        archive: Archive | None = None,
        entropy: Entropy = os.urandom,
    ) -> None:
        assert settings.redis_url
        self.settings = settings
        self.store = store = store or Store(parse_url(settings.redis_url), settings.wait_replicas)
        self.clock = clock = clock or RedisClock(store)
        self.meta = meta = Meta(store, settings.partitions)
        self.keyring = Keyring(store, settings.public_keys)
        # Admin commands have none, and append nothing.
        self.signer = Signer(settings.signing_key) if settings.signing_key else None
        archive = archive or (open_archive(settings.archive_url) if settings.archive_url else None)
        if archive:
            archive.public_keys = lambda: self.keyring.public_keys().values()
        self.log = log = Log(store, self.keyring, archive)
        tournament_log = Log(store, self.keyring, archive, keys.TOURNAMENTS)
        self.reservations = Claims(store, "reservation")
        appender = Appender(self.signer, entropy)

        self.accounts = accounts = Accounts(store, clock)
        app_users, sanctions = Claims(store, "app-user"), Sanctions(store, clock)
        self.players = Players(accounts, app_users, clock, entropy, settings.open_signup, sanctions)
        self.blocks = Blocks(store)
        self.sign_in_codes = SignInCodes(store, self.players)
        self.tickets = Tickets(Claims(store, "ticket"), accounts, clock, entropy)
        self.admission, self.shares = Admission(), Shares()
        self.rates = Rates(store, clock, settings.rate_limits)

        self.feeds = FeedConsumer(store, meta)
        self.game_lists = GameLists(store)
        self.standings = Standings(store, accounts.missing, accounts.suspended)
        self.dispute_lists = DisputeLists(store)
        self.inboxes = Inboxes(store, clock)
        rankings = self.standings, RatingsProjector(store, accounts)
        read_models = self.game_lists, self.inboxes, *rankings, self.dispute_lists, EndedTables(store)

        texts = DisputeTexts(log, accounts, meta)
        self.heartbeats = heartbeats = Heartbeats(store, meta, clock, self.admission.monitor.is_flooded)
        self.uptime = Uptime(store, heartbeats)
        wakeups = Wakeups(store)
        pending_answers = PendingAnswers(store, clock, wakeups)
        timeouts = Timeouts(availability or self.uptime, pending_answers, clock, settings.bot_delay_ms)
        self.games = games = Games(log, appender, clock, timeouts, settings.cached_games)
        self.annexes = Annexes(log, appender, clock, self.signer, self.rates)
        self.updates = Updates(games, accounts, clock)
        self.seating = Seating(
            games, OpenGames(store), Claims(store, "invite"), clock, entropy, settings, self.blocks
        )
        self.lobbies = Lobbies(games, self.seating, self.players, entropy)
        self.presence = Presence(store, clock)
        races, queues = Claims(store, "deal"), Queues(store, games, clock)
        self.waits = Waits(games, self.seating.open_games, self.game_lists, self.blocks, races, clock)
        games.before_deal = self.waits.before_deal
        self.matchmaker = Matchmaker(games, queues, self.waits, self.blocks, self.presence, clock, entropy)
        self.quick_match = QuickMatch(games, self.seating, queues, self.matchmaker, self.waits, clock)
        self.rematches = Rematches(games, self.seating)
        self.playing = Playing(games, self.updates, self.annexes)
        self.reading = Reading(games, log, self.updates, self.annexes, accounts, self.keyring)
        self.listing = Listing(self.game_lists, self.standings, self.players, log)
        self.hub = Hub(store, wakeups, heartbeats, games, accounts, clock, settings, self.admission.is_behind)
        self.projector = Projector(
            store, meta, read_models, log, timeouts, self.seating, texts.erase_orphans_in
        )
        ended = Schedule(store, meta, keys.ended)
        self.archiver = Archiver(log, meta, self.seating, ended, clock, tournament_log, repository.is_settled)

        due_games = DueGameHandler(games, log, self.playing, self.matchmaker, timeouts, clock, entropy)
        deadlines = Schedule(store, meta, keys.deadlines)
        self.deadlines = DeadlineScheduler(deadlines, games, due_games, pending_answers, clock)

        self.disputes = Disputes(
            games, log, self.annexes, self.dispute_lists, accounts, self.inboxes, self.listing, entropy
        )
        self.evidence = Evidence(self.disputes, self.reading, self.updates, self.annexes)

        self.webhooks = Webhooks(store)
        self.registration = Registration(self.webhooks, self.reservations, clock, entropy, settings)
        self.outbox = Outbox(store, meta, self.webhooks, accounts, self.projector, clock)
        due_messages = Schedule(store, meta, due_key)
        self.deliveries = Deliveries(
            store, meta, self.webhooks, due_messages, clock, settings, self.projector, self.presence
        )

        self.stored_ledger = stored_ledger = StoredLedger(store, archive)
        self.ledger = LedgerReading(stored_ledger, meta, self.keyring, settings.witness_every_ms)
        self.ownership = Ownership(meta, stored_ledger, settings.archive_url)
        self.ledger_recovery = LedgerRecovery(stored_ledger, self.ledger, self.ownership)
        self.ledger_queue, self.cosigners = (
            LedgerQueue(stored_ledger),
            cosigners_from(settings.ledger_witnesses),
        )
        scanner = LedgerScanner(store, meta, log, stored_ledger, self.ledger_queue, clock, report_failure)
        self.ledger_writer = LedgerWriter(
            stored_ledger,
            scanner,
            self.ownership,
            self.keyring,
            self.signer,
            clock,
            origin_from(settings.ledger_origin),
        )
        self._ledger_begun = False

        self.ratings = Ratings(store, self.players, self.projector)
        stored = repository.TournamentRepository(tournament_log, meta, appender, clock)
        lists, announcer = (
            TournamentLists(store, stored, clock),
            Announcer(stored, self.inboxes, self.outbox, accounts),
        )
        due, ended_tables = (
            Schedule(store, meta, keys.TOURNAMENTS.deadlines),
            Schedule(store, meta, ENDED_TABLES),
        )
        self.rounds = Rounds(stored, lists, due, ended_tables, self.seating, accounts, announcer, clock)
        self.tournaments = Tournaments(stored, lists, self.rounds, self.players, self.seating, entropy)
        self.tournament_views = TournamentViews(accounts, self.keyring)
        self.suspended_players = SuspendedPlayers(store, accounts, clock)

        self.moderation = Moderation(store, accounts, clock)
        self.reports = Reports(store, self.players, self.seating, clock)
        self.suspensions = Suspensions(
            store,
            Schedule(store, meta, REVIEWS),
            accounts,
            self.moderation,
            self.seating,
            self.projector,
            self.standings,
            self.ratings,
            self.tournaments,
            clock,
            self.suspended_players,
        )
        self.projector.after_rebuild += [lists.rebuild, self.suspensions.rebuild]
        self.erasure = Erasure(
            store,
            Schedule(store, meta, ERASURES),
            self.players,
            self.seating,
            self.listing,
            self.projector,
            texts,
            clock,
            self.moderation,
            self.reports,
            self.ratings,
            self.tournaments,
        )

        leagues = stored, self.blocks, self.moderation, self.reports, sanctions
        self.backup = Backup(
            log, meta, self.keyring, accounts, self.webhooks, self.outbox, clock, self.ledger, *leagues
        )
        self.restore = Restore(
            log,
            meta,
            self.keyring,
            self.players,
            self.webhooks,
            self.outbox,
            heartbeats,
            self.projector,
            self.archiver,
            timeouts,
            clock,
            settings,
            self.ledger_recovery,
            *leagues,
            self.suspensions,
        )

    def check_in(self) -> None:
        """Done at start and then once a second, in case Redis has failed over or been emptied."""
        self.store.follow_primaries()
        self.clock.sync()
        self.meta.refresh()
        if self.signer:
            self.keyring.add(self.signer.public_key)
            self._ledger_begun = self._ledger_begun or self.stored_ledger.note_beginning(self.clock.now_ms())
