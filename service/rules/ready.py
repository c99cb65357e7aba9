"""Sealed seeds: commit, freeze, reveal.

A game is dealt only from seeds that were all fixed before any sealed one was shown, and every seated
player's sealed seed is among them. So nothing that the deal depends on changes during a check, a check
that anyone misses never deals, and a seal that has been through a check is never taken again.
"""

from ninelives.events import game as ev
from ninelives.events.seeds import hash_of_seed
from ninelives.projections.state import State
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import rules_of
from ninelives.service.rules.terms import no_ready_check


def require_sealable(state: State, player_id: str, seed_hash: str) -> None:
    if not state.terms.options.ready_check:
        raise no_ready_check()
    _require_unspent(state, seed_hash, "/seed_hash")
    if state.sealings.count(player_id) >= (most := rules_of(state).max_sealings):
        raise Refusal(Code.LIMIT_REACHED, f"You have sealed {most} seeds at this table, which is the most.")


def check_length_ms(state: State) -> int:
    choice_ms = state.terms.options.choice_ms
    return min(choice_ms, rules_of(state).max_ready_check_ms or choice_ms)


def open_check(draft: Draft, first_seat: int | None, automatic: bool) -> bool:
    """False if nobody has sealed a seed, so that there is nothing to wait for."""
    sealed = tuple(seat for seat, player in enumerate(draft.state.players) if player.seed_hash is not None)
    if sealed:
        deadline_ms = draft.at_ms + check_length_ms(draft.state)
        draft.emit(ev.ReadyCheckOpened(sealed, deadline_ms, first_seat, automatic))
    return bool(sealed)


def reveal(draft: Draft, seat: int, seed: str, next_seed_hash: str) -> None:
    state = draft.state
    player, check = state.players[seat], state.ready_check
    revealed = ev.SeedRevealed(seat, player.id, seed, next_seed_hash)
    if (player.id, seed, next_seed_hash) in [(e.player_id, e.seed, e.next_seed_hash) for e in state.reveals]:
        return
    if check is None:
        raise Refusal(Code.STALE_PROMPT, "No ready check is open.")
    if player.seed_hash is None:
        raise Refusal(Code.ILLEGAL_ACTION, "You sealed no seed, so the ready check is not waiting for you.")
    if hash_of_seed(seed) != player.seed_hash:
        raise invalid("/seed", f"Its SHA-256 must be the hash that you sealed, {player.seed_hash}.")
    if seat not in check.waiting_for:
        raise Refusal(Code.ALREADY_SEEDED, "You have answered this check, with another `next_seed_hash`.")
    _require_unspent(state, next_seed_hash, "/next_seed_hash")
    draft.emit(revealed)


def fail_check(draft: Draft) -> None:
    state = draft.state
    assert state.ready_check
    missing = state.ready_check.waiting_for
    draft.emit(ev.ReadyCheckFailed(missing, tuple(state.players[seat].id for seat in missing)))
    if draft.state.failed_checks >= rules_of(state).max_failed_checks:
        draft.emit(ev.GameCancelled(ev.CancelReason.NOT_READY, staff_id=None))
    elif all(player.bot for player in draft.state.players):
        draft.emit(ev.GameCancelled(ev.CancelReason.EMPTY, staff_id=None))


def _require_unspent(state: State, seed_hash: str, pointer: str) -> None:
    """Even a seed that the log does not show may have reached the server, in a reveal that it dropped."""
    if seed_hash in state.spent_hashes:
        raise invalid(pointer, "This seed has been through a ready check. Seal a new one.")
