"""What may happen to a tournament. Each decision gives its events: none, if the thing is done already."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from ninelives.events.chain import Entry
from ninelives.events.game import CancelReason as GameCancelReason
from ninelives.events.game import StakesSet
from ninelives.events.seeds import commitment_to
from ninelives.events.terms import Entrant
from ninelives.projections.state import State
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments import seating
from ninelives.service.leagues.tournaments.standings import standings
from ninelives.service.leagues.tournaments.state import Status, Tournament
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules.commands import Create
from ninelives.service.rules.terms import check_terms

MIN_ENTRANTS, MAX_ENTRANTS = 2, 1_000
# Counting those who have withdrawn.
MAX_EVER_ENTERED = 2_000
MAX_ENTRIES_EACH = 5
MAX_AMENDMENTS = 50
MAX_ROUNDS = 20
MAX_PAIRS_APART = 5_000
_DAY_MS = 24 * 3_600_000
MAX_BREAK_MS = 7 * _DAY_MS
MAX_START_AHEAD_MS = 365 * _DAY_MS
# For one with no start time.
MAX_IDLE_MS = 30 * _DAY_MS

Events = list[ev.TournamentEvent]


def table_terms(tournament_id: str, terms: ev.Terms, number: int, player_ids: Sequence[str]) -> Create:
    stakes = StakesSet(terms.rated, terms.label, tournament_id, number, terms.organiser_id, terms.check_in_ms)
    players = tuple(map(Entrant, player_ids))
    return Create(players, len(players), terms.visibility, terms.options, terms.app_id, stakes=stakes)


def create(terms: ev.Terms, seed: str, now_ms: int) -> ev.TournamentCreated:
    if terms.organiser_id != terms.app_id and (terms.rated or terms.label):
        detail = "Only an app may do this: a player could fill a tournament with their friends."
        raise invalid("/rated", detail) if terms.rated else invalid("/label", "Only an app gives labels.")
    # Terms that no table could have are refused now, and not when a round is due.
    check_terms(table_terms("any", terms, 1, [str(seat) for seat in range(terms.table_size)]))
    _check_start(terms.starts_at_ms, now_ms)
    return ev.TournamentCreated(terms, commitment_to(seed), seed, ev.NEWEST_METHOD, v=ev.TournamentCreated.V)


def amend(state: Tournament, renamed: bool, starts_at_ms: int | None, now_ms: int) -> Events:
    """Records a correction. With no `starts_at_ms`, the start stays as it is."""
    moved = starts_at_ms not in (None, state.terms.starts_at_ms)
    if not renamed and not moved:
        return []
    if state.status is not Status.OPEN:
        raise Refusal(Code.NOT_IN_LOBBY, f"The tournament is {state.status}, and can no longer be changed.")
    if state.times_amended >= MAX_AMENDMENTS:
        raise Refusal(Code.LIMIT_REACHED, f"A tournament may be changed {MAX_AMENDMENTS} times.")
    if moved:
        _check_start(starts_at_ms, now_ms)
    return [ev.TournamentAmended(starts_at_ms if moved else state.terms.starts_at_ms)]


def _check_start(starts_at_ms: int | None, now_ms: int) -> None:
    if starts_at_ms is not None and not now_ms < starts_at_ms <= now_ms + MAX_START_AHEAD_MS:
        days = MAX_START_AHEAD_MS // _DAY_MS
        raise invalid("/starts_at_ms", f"Must be within {days} days after now, which is {now_ms}.")


def you_were_removed() -> Refusal:
    return Refusal(Code.FORBIDDEN, "The organiser removed you from this tournament.")


def enter(state: Tournament, player_id: str, by: ev.By) -> Events:
    if state.is_active(player_id):
        return []
    player = state.players.get(player_id)
    if state.is_removed(player_id) and by is not ev.By.ORGANISER:
        raise you_were_removed()
    if state.over or len(state.rounds) == state.terms.rounds:
        raise Refusal(Code.NOT_IN_LOBBY, "This tournament has no round left to join.")
    if len(state.active) >= MAX_ENTRANTS or (not player and len(state.players) >= MAX_EVER_ENTERED):
        detail = f"A tournament takes {MAX_ENTRANTS} players at once, and {MAX_EVER_ENTERED} in all."
        raise Refusal(Code.GAME_FULL, detail)
    if player and player.times_entered >= MAX_ENTRIES_EACH:
        raise Refusal(Code.LIMIT_REACHED, f"A player may join one tournament {MAX_ENTRIES_EACH} times.")
    return [ev.PlayerEntered(player_id)]


def withdraw(state: Tournament, player_id: str, by: ev.By) -> Events:
    player = state.players.get(player_id)
    # The organiser can shut out someone who has withdrawn by themselves.
    if not player or player.withdrawn_by is by or (player.withdrawn_by and by is not ev.By.ORGANISER):
        return []
    if state.over:
        raise Refusal(Code.NOT_PLAYING, f"The tournament is {state.status}.")
    return [ev.PlayerWithdrew(player_id, by)]


def check_can_start(state: Tournament, barred: Collection[str]) -> None:
    if state.status is Status.CANCELLED:
        raise Refusal(Code.NOT_IN_LOBBY, "The tournament is cancelled.")
    if not state.rounds and len(set(state.active).difference(barred)) < MIN_ENTRANTS:
        raise Refusal(Code.NOT_ENOUGH_PLAYERS, f"A tournament needs at least {MIN_ENTRANTS} players.")


def next_round_ms(state: Tournament) -> int | None:
    """Gives the time at which the next round is seated by itself, if there is one."""
    if state.status is Status.OPEN:
        return state.terms.starts_at_ms
    if state.status is Status.RUNNING and (closed_ms := state.rounds[-1].closed_ms) is not None:
        return closed_ms + state.terms.break_ms
    return None


def lapse_ms(state: Tournament) -> int | None:
    """Gives the time at which a tournament that nobody starts is cancelled."""
    idle = state.status is Status.OPEN and state.terms.starts_at_ms is None
    return state.at_ms + MAX_IDLE_MS if idle else None


def blocks_each(players: int, table_size: int) -> int:
    """Gives how many of a player's blocks count, so that nobody picks their table by blocking the field."""
    return max(1, min(players // 2, players - 1 - table_size))


def seat_round(
    state: Tournament,
    barred: Collection[str],
    blocked: Iterable[Collection[str]],
    game_id_from: Callable[[bytes], str],
) -> Events:
    """Withdraws the erased and the suspended, and seats the rest. With too few, it ends the tournament."""
    events: Events = [ev.PlayerWithdrew(each, ev.By.SERVICE) for each in state.active if each in barred]
    staying = set(state.active).difference(barred)
    if len(staying) < MIN_ENTRANTS:
        too_few = ev.TournamentCancelled(ev.CancelReason.TOO_FEW_PLAYERS, None)
        return [*events, _ending(state) if state.rounds else too_few]
    number = len(state.rounds) + 1
    pairs = sorted(tuple(sorted(pair)) for pair in blocked if staying.issuperset(pair))
    # A few who block many must not use up the bound.
    counts = Counter(each for pair in pairs for each in pair)
    pairs.sort(key=lambda pair: max(counts[each] for each in pair))
    apart = tuple(sorted(pairs[:MAX_PAIRS_APART]))
    # Derived, so that a chain restored from before this round finds the games that it had.
    tables = tuple(
        ev.Table(game_id_from(seating.lot(state.seed, "game", number, player_ids)), player_ids)
        for player_ids in next_tables(state, staying, apart)
    )
    return [*events, ev.RoundSeated(number, tables, apart)]


def next_tables(
    state: Tournament, player_ids: Collection[str], apart: Iterable[Sequence[str]]
) -> list[tuple[str, ...]]:
    points = {each.player_id: each.points for each in standings(state) if each.player_id in player_ids}
    costs = seating.costs_of((table.player_ids for table, _ in state.tables()), apart)
    exact = state.method >= 2 and len(points) <= seating.SEATED_EXACTLY_UP_TO
    seat = seating.seat_exactly if exact else seating.seat_by_swaps
    return seat(state.seed, len(state.rounds) + 1, points, state.terms.table_size, costs)


def result_of(table: ev.Table, game: State, voided: bool, last: Entry) -> ev.TableEnded:
    """Gives the result of a game that is over, whose last event is `last`."""
    placed = {player.id: player.place for player in game.players}
    if last["data"].get("reason") == GameCancelReason.NO_OPPONENT:
        placed = dict.fromkeys(placed, 1)
    elif voided or game.winner is None:
        return ev.TableEnded(
            table.game_id, ev.Ending.VOIDED if voided else ev.Ending.CANCELLED, (), last["hash"]
        )
    return ev.TableEnded(
        table.game_id, ev.Ending.FINISHED, tuple(map(placed.get, table.player_ids)), last["hash"]
    )


def open_round(state: Tournament, number: int) -> Events:
    return [] if state.over or state.rounds[number - 1].opened else [ev.RoundOpened(number)]


def record(state: Tournament, results: Iterable[ev.TableEnded]) -> Events:
    """Records the results that are new. A voiding corrects even a tournament that is over."""
    events: Events = []
    for result in results:
        if number := state.round_of(result.game_id):
            known = state.rounds[number - 1].results.get(result.game_id)
            # A voiding is for good, so anything else after one was read before it. Damage undoes no result.
            final = known and (known.ending is ev.Ending.VOIDED or result.ending is ev.Ending.DAMAGED)
            if known != result and not final:
                events.append(result)
    return events


def close_round(state: Tournament) -> Events:
    if state.status is not Status.RUNNING:
        return []
    number, last = len(state.rounds), state.rounds[-1]
    if not last.opened or last.closed_ms is not None or last.unended:
        return []
    return [ev.RoundClosed(number), *[_ending(state)] * (number == state.terms.rounds)]


def _ending(state: Tournament) -> ev.TournamentEvent:
    """Finishes a tournament, or cancels one that nobody came to, so that no lot can make a winner."""
    endings = {result.ending for _, result in state.tables() if result}
    if endings & {ev.Ending.FINISHED, ev.Ending.VOIDED}:
        return ev.TournamentFinished()
    return ev.TournamentCancelled(ev.CancelReason.NO_GAMES_PLAYED, None)


def cancel(state: Tournament, reason: ev.CancelReason, by_id: str | None) -> Events:
    if state.status is Status.FINISHED:
        raise Refusal(Code.NOT_PLAYING, "The tournament has finished.")
    return [] if state.cancelled else [ev.TournamentCancelled(reason, by_id)]
