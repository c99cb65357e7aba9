"""The composition root."""

import os

from ninelives.events.archive import Archive, open_archive
from ninelives.events.sealing import Entropy
from ninelives.events.signing import Signer
from ninelives.events.store.claims import Claims
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock, RedisClock
from ninelives.events.store.keyring import Keyring
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.url import parse_url
from ninelives.projections.stored.dispute_lists import DisputeLists
from ninelives.projections.stored.game_lists import GameLists
from ninelives.projections.stored.standings import Standings
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.accounts.rates import Rates
from ninelives.service.context import Context
from ninelives.service.deadlines.uptime import Uptime, Witness
from ninelives.service.games.games import Games
from ninelives.service.games.open_games import OpenGames
from ninelives.service.settings import Settings
from ninelives.service.webhooks.webhooks import Webhooks


def wire(
    settings: Settings,
    *,
    store: Store | None = None,
    clock: Clock | None = None,
    witness: Witness | None = None,
    archive: Archive | None = None,
    entropy: Entropy = os.urandom,
) -> Context:
    """Connects to nothing yet. A simulation passes its own parts."""
    assert settings.redis_url
    store = store or Store(parse_url(settings.redis_url), settings.wait_replicas)
    clock = clock or RedisClock(store)
    meta, keyring = Meta(store, settings.partitions), Keyring(store)
    uptime = Uptime(store, meta)
    signer = Signer(settings.signing_key) if settings.signing_key else None
    log = Log(
        store, keyring, archive or (open_archive(settings.archive_url) if settings.archive_url else None)
    )
    return Context(
        settings=settings,
        store=store,
        meta=meta,
        clock=clock,
        entropy=entropy,
        signer=signer,
        keyring=keyring,
        uptime=uptime,
        log=log,
        games=Games(log, clock, witness or uptime, signer, entropy, settings),
        game_lists=GameLists(store),
        standings=Standings(store),
        dispute_lists=DisputeLists(store),
        accounts=Accounts(store),
        open_games=OpenGames(store),
        rates=Rates(store, clock, settings.rate_limits),
        webhooks=Webhooks(store),
        invites=Claims(store, "invite"),
        reservations=Claims(store, "reservation"),
        tickets=Claims(store, "ticket"),
        tables=Claims(store, "table"),
        app_users=Claims(store, "app-user"),
    )


def check_in(ctx: Context) -> None:
    """Done at start and then once a second, in case Redis has failed over or been emptied."""
    ctx.store.topology.refresh()
    ctx.clock.sync()
    ctx.meta.refresh()
    if ctx.signer:
        ctx.keyring.add(ctx.signer.public_key)
