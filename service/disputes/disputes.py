"""Disputes: opening one, ruling on it, and gathering its evidence."""

from ninelives.events.annex import ActionRefused, AnnexEvent, DisputeOpened, DisputeRuled, Outcome
from ninelives.events.chain import Json
from ninelives.events.record import Chain
from ninelives.events.store.errors import Damaged
from ninelives.projections.disputes import Dispute, disputes_in
from ninelives.projections.history import state_at, state_before
from ninelives.projections.state import PromptKind, State, Status
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.visibility import SPECTATOR, Sight, shown_annex, shown_entries
from ninelives.service.accounts.accounts import STAFF, Account
from ninelives.service.accounts.names import names_of
from ninelives.service.context import Context
from ninelives.service.games.access import (
    may_see_all,
    own_seat,
    own_sight,
    require_all_cards,
    require_staff,
)
from ninelives.service.games.annex import add_to_annex, note_staff_read
from ninelives.service.games.failures import report_damage
from ninelives.service.games.games import game_from
from ninelives.service.games.reading import load, sight_then, verdict_on
from ninelives.service.games.updates import view_of
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal, invalid

MAX_DISPUTES_EACH = 10
# A report holds the refusals that answer the disputed prompt, or came within this many events.
NEARBY_EVENTS = 10


def open_dispute(
    ctx: Context, who: Account, game_id: str, seq: int, reason: str, reservation: Reservation
) -> Json:
    state = ctx.games.get(game_id).state
    seat = own_seat(who, state)
    if seq > state.version:
        raise invalid("/seq", f"Must be an event of this game, from 1 to {state.version}.")
    if state.status is Status.LOBBY:
        raise Refusal(Code.NOT_PLAYING, "There is nothing to dispute before the game starts.")
    dispute_id = reservation.id(ctx.new_id())

    def addition(annex: Chain) -> AnnexEvent | None:
        disputes = disputes_in(annex["events"])
        if dispute_id in disputes:
            return None
        if sum(each.opened.seat == seat for each in disputes.values()) >= MAX_DISPUTES_EACH:
            raise Refusal(Code.LIMIT_REACHED, f"A player may open {MAX_DISPUTES_EACH} disputes on one game.")
        return DisputeOpened(seat, state.version, dispute_id, who.id, seq)

    add_to_annex(ctx, state, addition, (f"{dispute_id}:reason", reason))
    return _stored(ctx, game_id, dispute_id)


def rule(
    ctx: Context, who: Account, game_id: str, dispute_id: str, outcome: Outcome, note: str, void: bool
) -> Json:
    state = ctx.games.get(game_id).state
    require_staff(who, state)
    ruling = DisputeRuled(state.version, dispute_id, who.id, outcome, void)

    def addition(annex: Chain) -> AnnexEvent | None:
        if _found(disputes_in(annex["events"]), dispute_id).ruling:
            return None
        if void and state.status is not Status.FINISHED:
            raise Refusal(Code.NOT_OVER, "Only a finished game has a result to void.")
        return ruling

    add_to_annex(ctx, state, addition, (f"{dispute_id}:note", note))
    dispute = _stored(ctx, game_id, dispute_id)
    standing = [dispute["ruling"][name] for name in ("staff_id", "outcome", "voided", "note")]
    if standing != [who.id, outcome, void, note]:
        raise Refusal(Code.ALREADY_RULED, "This dispute has another ruling, and a ruling is final.")
    return dispute


def disputes_of(ctx: Context, who: Account, game_id: str) -> list[Json]:
    state = ctx.games.get(game_id).state
    annex, texts = ctx.log.annex(game_id)
    return [_shown(ctx, game_id, each, texts) for each in _visible(who, state, annex).values()]


def list_disputes(ctx: Context, ruled: bool, paging: Paging) -> Page[Json]:
    page = ctx.dispute_lists.disputes(ruled, paging)
    items = []
    for game_id, dispute_id in page.items:
        try:
            items.append(_stored(ctx, game_id, dispute_id))
        except Damaged as damage:
            report_damage(damage)
        except Refusal:
            # A failover has lost the dispute, though the list had already taken it in.
            continue
    return Page(items, page.next_cursor)


def report(ctx: Context, who: Account, game_id: str, dispute_id: str) -> Json:
    stored = load(ctx, game_id)
    state, log = game_from(stored).state, stored.events
    dispute = _found(_visible(who, state, stored.annex), dispute_id)
    seat, seq = dispute.opened.seat, dispute.opened.seq
    sight = Sight(seat)
    if own_sight(who, state) != sight:
        if may_see_all(who, state):
            note_staff_read(ctx, who, state, seq, seat)
        else:
            sight = SPECTATOR

    moments = state_before(game_id, log, seq), state_at(game_id, log, seq)
    before, after = (view_of(ctx, then, sight_then(sight, state, then)) for then in moments)
    # A Nope window comes first, whether the event opened or closed it: its deadline is what gets disputed.
    open_then = [view["prompt"] for view in (before, after) if view["prompt"]]
    windows = [each for each in reversed(open_then) if each["kind"] is PromptKind.NOPE]
    opened = [each for each in open_then if each["id"] == seq]
    prompts = {each["id"] for each in open_then}
    refusals = [
        entry
        for entry in shown_annex(stored.annex["events"], sight, state.over)
        if entry["type"] == ActionRefused.TYPE
        and entry["data"]["seat"] == seat
        and (entry["data"]["prompt"] in prompts or abs(entry["data"]["game_seq"] - seq) <= NEARBY_EVENTS)
    ]
    return {
        "dispute": _shown(ctx, game_id, dispute, stored.texts),
        "verdict": verdict_on(ctx, stored.record, state.over),
        "event": shown_entries([log[seq - 1]], sight, state.over)[0],
        "view_before": before,
        "view": after,
        "prompt": next(iter(windows + opened + open_then), None),
        "refused_actions": None if sight == SPECTATOR else refusals,
        "secrets_withheld": sight == SPECTATOR,
    }


def _visible(who: Account, state: State, annex: Chain) -> dict[str, Dispute]:
    """Staff see every dispute, since they rule on them. A dispute's events hold no secret."""
    sight = own_sight(who, state)
    if who.role in STAFF:
        return disputes_in(annex["events"])
    if sight.seat is None:
        require_all_cards(who, state)
    return disputes_in(shown_annex(annex["events"], sight, state.over))


def _found(disputes: dict[str, Dispute], dispute_id: str) -> Dispute:
    if dispute_id not in disputes:
        raise Refusal(Code.NOT_FOUND, "This game has no such dispute.")
    return disputes[dispute_id]


def _stored(ctx: Context, game_id: str, dispute_id: str) -> Json:
    annex, texts = ctx.log.annex(game_id)
    return _shown(ctx, game_id, _found(disputes_in(annex["events"]), dispute_id), texts)


def _shown(ctx: Context, game_id: str, dispute: Dispute, texts: dict[str, str]) -> Json:
    opened, ruling = dispute.opened, dispute.ruling
    names = names_of(ctx, [opened.player_id, *([ruling.staff_id] if ruling else [])])
    return {
        "id": opened.dispute_id,
        "game_id": game_id,
        "status": ruling.outcome if ruling else "open",
        "seat": opened.seat,
        "player_id": opened.player_id,
        "player_name": names[opened.player_id],
        "seq": opened.seq,
        "reason": texts.get(f"{opened.dispute_id}:reason", ""),
        "opened_ms": dispute.opened_ms,
        "ruling": ruling
        and {
            "outcome": ruling.outcome,
            "note": texts.get(f"{opened.dispute_id}:note", ""),
            "voided": ruling.voided,
            "staff_id": ruling.staff_id,
            "staff_name": names[ruling.staff_id],
            "ruled_ms": dispute.ruled_ms,
        },
    }
