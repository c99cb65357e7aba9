"""One of everything that is stored since 1.1, made through the use cases, and the check that it all opens."""

from dataclasses import replace

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.annex import Outcome
from ninelives.events.game import NO_STAKES
from ninelives.events.seeds import hash_of_seed
from ninelives.events.terms import Deal, Options, Visibility
from ninelives.projections.stored.model import Paging
from ninelives.service.accounts.accounts import Role
from ninelives.service.audit.verifier import verify
from ninelives.service.leagues.tournaments.events import Terms
from ninelives.service.rules.commands import Create, Join
from ninelives.service.webhooks.webhooks import Topic, Webhook
from tests.ledger.keeping import settle
from tests.storage.world import NOTE, REASON, unkeyed
from tests.support.http_games import UNHURRIED
from tests.support.tasks import run_tournaments

ALL = Paging(None, 100)
YEAR_MS = 365 * 24 * 3_600_000
# No worker runs on these stores, so nothing is ever sent to it.
PUSH = Webhook(
    *(
        "0" * 20,
        "http://127.0.0.1:9/push",
        [Topic.SEAT_MUST_ACT, Topic.TOURNAMENT_FINISHED],
        "whsec_cHVzaA==",
        1,
    ),
    prompt_kinds=["turn"],
    unanswered_after_ms=30_000,
    when_disconnected=True,
)


def catch_up(wired):
    """What a worker would do, but for delivering and archiving."""
    wired.projector.catch_up()
    for _ in range(5):
        run_tournaments(wired)
    settle(wired)
    wired.projector.catch_up()


def populate(wired):
    now_ms = wired.clock.now_ms
    app, _ = wired.players.create_key(Role.APP, "League")
    referee, _ = wired.players.create_key(Role.OPERATOR, "Referee", app_id=app.app_id, lifetime_ms=YEAR_MS)
    players = [
        wired.players.create_for_app(app, name, name, unkeyed(wired))[0] for name in ("Cy", "Di", "Ed", "Flo")
    ]
    cy, di, ed, flo = players
    _, token = wired.players.issue_token(cy, "Phone")
    wired.webhooks.add(app.app_id, PUSH)
    wired.inboxes.open(cy.id)
    wired.blocks.block(cy.id, flo.id, now_ms())

    options = Options(**UNHURRIED, deal=Deal.BOOKLET, grace_ms=500, ready_check=True)
    terms = Create((), 2, options=options, stakes=replace(NO_STAKES, rated=True, label="spring"))
    sealed = wired.lobbies.create_for_app(app, [cy.id, flo.id], terms, unkeyed(wired)).state.id
    wired.lobbies.seal_seed(cy, sealed, hash_of_seed("a" * 32), now_ms())
    wired.lobbies.start(app, sealed, None, now_ms())
    state = wired.lobbies.reveal(cy, sealed, "a" * 32, "b" * 64, now_ms()).state
    wired.playing.act(
        (cy, flo)[state.turn.seat], sealed, Answer(Action(ActionType.DRAW, state.prompt.id), 700), now_ms()
    )
    wired.playing.forfeit(referee, sealed, 1, now_ms())

    def tournament(name, rounds):
        terms = Terms(
            app.app_id,
            app.app_id,
            rounds,
            2,
            Visibility.PUBLIC,
            True,
            "cup",
            None,
            10_000,
            0,
            Options(**UNHURRIED),
        )
        tournament_id = wired.tournaments.create(name, terms, unkeyed(wired)).state.id
        for player in players:
            wired.tournaments.join(player, tournament_id, None)
        return tournament_id, list(
            wired.tournaments.start(app, tournament_id).state.rounds[0].tables.values()
        )

    finished, tables = tournament("Cup 🏆", 1)
    for table in tables:
        play(wired, table)
    voided = tables[0].game_id
    dispute = wired.disputes.open_dispute(referee, voided, 2, REASON, unkeyed(wired))
    catch_up(wired)
    wired.disputes.rule(app, voided, dispute["id"], Outcome.UPHELD, NOTE, True)
    running, (ended, waiting) = tournament("Still running", 2)
    play(wired, ended)

    reports = [wired.reports.file(each, flo.id, None, REASON, unkeyed(wired)) for each in (cy, di)]
    wired.reports.close(referee, reports[0].id, Outcome.UPHELD, NOTE)
    wired.moderation.rename(referee, flo, "Renamed", True, REASON)
    banned, rested = (
        wired.players.create_for_app(app, name, name, unkeyed(wired))[0] for name in ("Gus", "Hal")
    )
    wired.suspensions.suspend(referee, banned, REASON, None)
    wired.suspensions.suspend(app, rested, None, now_ms() + YEAR_MS)
    catch_up(wired)
    wired.feeds.step(wired.outbox)
    wired.archiver.archive_game(sealed)
    catch_up(wired)
    wired.heartbeats.beat()
    made = {
        "keys": {"app": app.id, "referee": referee.id},
        "players": [each.id for each in (cy, di, ed, flo, banned, rested)],
        "token": token,
        "games": [sealed, *(each.game_id for each in (*tables, ended, waiting))],
        "tournaments": [finished, running],
    }
    return made | {"kept": kept(wired, made), "notices": notices(wired, cy.id)}


def play(wired, table):
    players = [wired.accounts.get(each) for each in table.player_ids]
    for player in players:
        wired.lobbies.join(player, table.game_id, None, wired.clock.now_ms(), Join(player.id))
    wired.playing.concede(players[1], table.game_id, wired.clock.now_ms())


def notices(wired, player_id):
    return [line.notice for line in wired.inboxes.after(player_id, "0-0") if line.notice]


def kept(wired, made):
    """What a backup must bring back, as plain JSON."""
    app, referee = map(wired.accounts.fresh, made["keys"].values())
    accounts = [wired.accounts.fresh(each) for each in made["players"]]
    chains = [wired.tournaments.read(app, each) for each in made["tournaments"]]
    checkpoint = wired.stored_ledger.state().checkpoint
    return {
        "confined": [referee.app_id, referee.tokens[0].expires_ms],
        "restraints": [
            [each.name, each.name_locked, each.suspension and list(each.suspension)] for each in accounts
        ],
        "blocks": wired.blocks.held(accounts[0].id),
        "actions": [[list(action) for action in wired.moderation.actions_on(each.id)] for each in accounts],
        "reports": [wired.reports.queue(app, closed, ALL).items for closed in (False, True)],
        "ratings": wired.ratings.ranked(app, ALL).items,
        "histories": [wired.ratings.history(app, each.id, ALL).items for each in accounts],
        "tournaments": [[each.stored.name, each.stored.receipt["hash"]] for each in chains],
        "standings": [wired.tournament_views.whole(None, each)["standings"] for each in chains],
        "listed": [each.id for each in wired.tournaments.listed(accounts[0], True, ALL).items],
        "heads": [wired.log.load(each).receipt["hash"] for each in made["games"]],
        "ledger": [
            checkpoint.origin,
            checkpoint.size,
            checkpoint.root.hex(),
            len(list(wired.ledger.leaves(checkpoint))),
        ],
        "messages": sorted({name for name, message in wired.outbox.pending() if message}),
    }


def fits(was, now):
    """The same, but that a later release may add fields."""
    if isinstance(was, dict):
        return all(fits(value, now[name]) for name, value in was.items())
    if isinstance(was, list):
        return len(was) == len(now) and all(map(fits, was, now))
    return was == now


def assert_holds(wired, made, public_keys):
    now = kept(wired, made)
    for name, was in made["kept"].items():
        assert was and fits(was, now[name]), (name, was, now[name])
    assert list(wired.webhooks.of(now["confined"][0]).values()) == [PUSH]
    for game_id in made["games"]:
        assert verify(wired.log.load(game_id).record, public_keys, running=game_id == made["games"][-1]).sound

    # The check-in had its time again, since nobody could come meanwhile, and the tournament goes on.
    wired.heartbeats.beat()
    running = made["tournaments"][-1]
    play(wired, wired.tournaments.repository.get(running).state.rounds[0].unended[0])
    wired.projector.catch_up()
    for _ in range(5):
        run_tournaments(wired)
    assert wired.tournaments.repository.get(running).state.opened == 2
