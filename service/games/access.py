"""Who may see a game, act in it, and look at which cards."""

from ninelives.events.terms import Visibility
from ninelives.projections.state import State
from ninelives.projections.visibility import Viewer
from ninelives.service.accounts.accounts import STAFF, Account, Role
from ninelives.service.games.games import no_such_game
from ninelives.service.refusals import Code, Refusal


def viewer_of(who: Account, state: State) -> Viewer:
    """Views the game from their seat, or else as a spectator. To anyone else it does not exist."""
    if who.role is Role.PLAYER:
        seat = state.seat_of(who.id)
        if seat is not None or state.terms.visibility is Visibility.PUBLIC or organises(who, state):
            return Viewer(seat)
    elif who.is_staff_for(state.terms.app_id) or is_its_app(who, state):
        return Viewer()
    raise no_such_game()


def own_seat(who: Account, state: State) -> int:
    if (seat := viewer_of(who, state).seat) is None:
        raise Refusal(Code.FORBIDDEN, "Only a player seated in this game may do this.")
    return seat


def is_its_app(who: Account, state: State) -> bool:
    return who.is_app(state.terms.app_id)


def organises(who: Account, state: State) -> bool:
    """Whether they run the tournament that this table is part of, and were not seated at it."""
    organiser_id = state.stakes.organiser_id
    if organiser_id is None:
        return False
    return who.is_app(organiser_id) or (who.id == organiser_id and not state.seated_by_tournament(who.id))


def is_referee(who: Account, state: State) -> bool:
    return who.is_staff_for(state.terms.app_id) or organises(who, state)


def is_arbiter(who: Account, state: State) -> bool:
    """Whether they may read the game's disputes, open one and rule on one."""
    return is_referee(who, state) or is_its_app(who, state)


def require_host(who: Account, state: State) -> None:
    seat = viewer_of(who, state).seat
    if not is_its_app(who, state) and (seat is None or seat != state.host):
        raise Refusal(Code.FORBIDDEN, "Only the host may do this.")


def require_referee(who: Account, state: State) -> None:
    viewer_of(who, state)
    if not is_referee(who, state):
        organiser = ", or its organiser if they do not play at it" * bool(state.stakes.tournament_id)
        raise Refusal(Code.FORBIDDEN, f"This needs an auditor's or an operator's key{organiser}.")


def may_see_all(who: Account, state: State) -> bool:
    seated = viewer_of(who, state).seat is not None
    if state.over:
        return seated or who.role is not Role.PLAYER or organises(who, state)
    return who.role in STAFF and who.live


def require_all_cards(who: Account, state: State) -> None:
    if may_see_all(who, state):
        return
    if state.over:
        raise Refusal(Code.FORBIDDEN, "Only the game's players and staff may see its secrets.")
    raise Refusal(
        Code.FORBIDDEN, "Until the game is over, other seats' cards need a staff key made with --live."
    )


def require_over(who: Account, state: State) -> None:
    viewer_of(who, state)
    if not state.over:
        raise Refusal(
            Code.FORBIDDEN, "This holds the server's seed, so nobody gets it until the game is over."
        )
    require_all_cards(who, state)
