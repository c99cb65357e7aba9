"""The View of the API: the public table, plus what the visibility filter adds for one viewer."""

from collections.abc import Callable, Mapping

from ninelives.events.chain import Json
from ninelives.events.codec import plain
from ninelives.projections.state import State
from ninelives.projections.visibility import Viewer, shown_cards, shown_own

# A seat's legal actions, as the API shows them. The rules sit above this layer, so they are passed in.
Offers = Callable[[State, int], list[Json]]


def public_view(state: State, names: Mapping[str, str | None], voided: bool) -> Json:
    """The part that is the same for everyone, which can be built once for all of a game's streams."""
    terms, turn, prompt, play = state.terms, state.turn, state.prompt, state.play
    check, check_in, stakes = state.ready_check, state.check_in, state.stakes
    return {
        "id": state.id,
        "version": state.version,
        "status": state.status,
        "visibility": terms.visibility,
        "max_players": terms.max_players,
        "rules_version": terms.rules_version,
        "options": plain(terms.options),
        "seed_commitment": terms.seed_commitment,
        "host": state.host,
        "auto_start": state.auto_start,
        "quick_match": state.quick_match,
        "rated": stakes.rated,
        "label": stakes.label,
        "tournament_id": stakes.tournament_id,
        "players": [
            {
                "seat": seat,
                "player_id": player.id,
                "name": names.get(player.id),
                "bot": player.bot,
                "alive": player.alive,
                "away": player.away,
                "cards": len(player.hand),
                "place": player.place,
            }
            for seat, player in enumerate(state.players)
        ],
        "draw_pile": len(state.draw_pile),
        "discard_pile": state.discard_pile,
        "turn": turn and turn._asdict(),
        "prompt": prompt
        and {
            "id": prompt.id,
            "kind": prompt.kind,
            "waiting_for": prompt.waiting_for,
            "since_ms": prompt.since_ms,
            "deadline_ms": prompt.deadline_ms,
            "play": play and play._asdict(),
        },
        "ready_check": check and {"waiting_for": check.waiting_for, "deadline_ms": check.deadline_ms},
        "check_in": check_in and {"waiting_for": check_in.waiting_for, "deadline_ms": check_in.deadline_ms},
        "winner": state.winner,
        "voided": voided,
    }


def view(public: Json, state: State, viewer: Viewer, offers: Offers, now_ms: int) -> Json:
    own, revealed = shown_own(state, viewer), shown_cards(state, viewer)
    return {
        **public,
        "server_time_ms": now_ms,
        "invite_code": own and own.invite_code,
        "you": own
        and {
            "seat": own.seat,
            "hand": own.hand,
            "known_cards": [{"position": position, "card": card} for position, card in own.known],
            "actions": offers(state, own.seat),
        },
        "revealed": revealed and revealed._asdict(),
    }
