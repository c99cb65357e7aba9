"""Sealed seeds: commit, freeze, reveal.

A game is dealt only from seeds that were all fixed before any sealed one was shown, and every seated
player's sealed seed is among them. So nothing that the deal depends on changes during a check, a check
that anyone misses never deals, and a seal that has been through a check is never taken again.
"""

from ninelives.events import game as ev
from ninelives.events.seeds import hash_of_seed
from ninelives.projections.state import State
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules.commands import Reveal
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import rules_of
from ninelives.service.rules.terms import no_ready_check
from ninelives.service.rules.timing import is_slow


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
    """Opens a ready check. False if nobody has sealed a seed, so that there is nothing to wait for."""
    sealed = tuple(seat for seat, player in enumerate(draft.state.players) if player.seed_hash is not None)
    if sealed:
        deadline_ms = draft.at_ms + check_length_ms(draft.state)
        draft.emit(ev.ReadyCheckOpened(sealed, deadline_ms, first_seat, automatic))
    return bool(sealed)


def answer(draft: Draft, command: Reveal) -> None:
    state, seat, seed, next_hash = draft.state, command.seat, command.seed, command.next_seed_hash
    player, check = state.players[seat], state.ready_check
    if seed is None and ev.SeedWithheld.TYPE not in state.shapes.versions:
        raise invalid("/without_seed", f"Rules version {state.terms.rules_version} needs the seed itself.")
    if _is_repeat(state, command):
        return
    if check is None:
        raise Refusal(Code.STALE_PROMPT, "No ready check is open.")
    if player.seed_hash is None:
        raise Refusal(Code.ILLEGAL_ACTION, "You sealed no seed, so the ready check is not waiting for you.")
    if seed is not None and hash_of_seed(seed) != player.seed_hash:
        raise invalid("/seed", f"Its SHA-256 must be the hash that you sealed, {player.seed_hash}.")
    if seat not in check.waiting_for:
        raise Refusal(Code.ALREADY_SEEDED, "You have answered this check, with another `next_seed_hash`.")
    if next_hash is not None:
        _require_unspent(state, next_hash, "/next_seed_hash")
    if seed is not None:
        assert next_hash is not None
        draft.emit(ev.SeedRevealed(seat, player.id, seed, next_hash))
    else:
        # Only once, or a player could have the check repeated for ever.
        again = any(each.player_id == player.id for each in state.withholdings)
        draft.emit(ev.SeedWithheld(seat, player.id, None if again else next_hash))


def keeps_seats(state: State) -> bool:
    """Whether a missed reveal costs the seed and not the seat: nobody is expected to wait at this table."""
    unattended = bool(state.stakes.tournament_id) or is_slow(state.terms.options)
    return unattended and ev.RevealMissed.TYPE in state.shapes.versions


def fail_check(draft: Draft, unseated: tuple[int, ...]) -> None:
    draft.emit(ev.ReadyCheckFailed(unseated, draft.state.ids_at(unseated)))
    state = draft.state
    must_go_on = state.stakes.tournament_id and keeps_seats(state)
    if state.failed_checks >= rules_of(state).max_failed_checks and not must_go_on:
        draft.emit(ev.GameCancelled(ev.CancelReason.NOT_READY, staff_id=None))
    elif not state.people:
        draft.emit(ev.GameCancelled(ev.CancelReason.EMPTY, staff_id=None))


def _is_repeat(state: State, command: Reveal) -> bool:
    player_id, check = state.players[command.seat].id, state.ready_check
    if command.seed is not None:
        sent = (player_id, command.seed, command.next_seed_hash)
        return any((each.player_id, each.seed, each.next_seed_hash) == sent for each in state.reveals)
    # A null stands for whichever hash was sent, until a check waits for the seat again.
    hashes = [each.next_seed_hash for each in state.withholdings if each.player_id == player_id]
    if check and command.seat in check.waiting_for:
        return command.next_seed_hash is not None and command.next_seed_hash in hashes
    return command.next_seed_hash in hashes or None in hashes


def _require_unspent(state: State, seed_hash: str, pointer: str) -> None:
    """Refuses a seal that has been through a check: the server may have had its seed, and dropped it."""
    if seed_hash in state.spent_hashes:
        raise invalid(pointer, "This seed has been through a ready check. Seal a new one.")
