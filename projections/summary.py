"""What lists and webhooks know of a game. It holds nothing that a spectator could not see."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any, NamedTuple

from ninelives.events.game import NO_STAKES
from ninelives.events.record import Chain, is_voided
from ninelives.events.terms import Options, Visibility
from ninelives.projections.state import OVER, State, Status

_OPTION_COUNT = len(fields(Options))


class Summary(NamedTuple):
    """Stored as a JSON array, because one is kept for every game ever played.

    Add fields only at the end, and with a default, which rows written before then take.
    """

    version: int
    status: str
    public: bool
    app_id: str | None
    max_players: int
    option_values: list[Any]
    auto_start: bool
    player_ids: list[str]
    bots: list[int]
    conceded: list[int]
    created_ms: int
    updated_ms: int
    # The open prompt's id, kind and deadline, and whether its clock started with the last event.
    prompt: tuple[int, str, int, bool] | None
    waiting_for: list[int]
    winner: int | None
    voided: bool
    hosted_by_app: bool = False
    rules_version: int = 1
    # By seat. None until somebody is out.
    places: list[int | None] | None = None
    # The deadline of the open ready check or check-in, whose seats are in `waiting_for`.
    ready_by_ms: int | None = None
    rematch_of: str | None = None
    started_ms: int | None = None
    # The next three properties, in one field since most games have none.
    stakes: tuple[bool, str | None, str | None] | None = None

    @property
    def rated(self) -> bool:
        return self.stakes is not None and self.stakes[0]

    @property
    def label(self) -> str | None:
        return self.stakes and self.stakes[1]

    @property
    def tournament_id(self) -> str | None:
        return self.stakes and self.stakes[2]

    @property
    def quick_match(self) -> bool:
        return self.public and self.auto_start

    @property
    def over(self) -> bool:
        return self.status in OVER

    @property
    def options(self) -> Options:
        """A row has those of its rule set. An enum may be its bare string, so compare with `==`."""
        return Options(*self.option_values[:_OPTION_COUNT])

    def place_of(self, seat: int) -> int | None:
        """A row from before places were kept knows only the winner's, until the lists are rebuilt."""
        return self.places[seat] if self.places else 1 if seat == self.winner else None

    @property
    def humans(self) -> dict[int, str]:
        return {seat: player_id for seat, player_id in enumerate(self.player_ids) if seat not in self.bots}

    @property
    def listed_ms(self) -> int:
        """A game's place in lists: when it ended or, until then, when it was created."""
        return self.updated_ms if self.over else self.created_ms

    def supersedes(self, other: "Summary") -> bool:
        """Time comes first, since after a failover a later event can have a lower number."""
        return (self.updated_ms, self.version, self.voided) > (other.updated_ms, other.version, other.voided)


def summary_of(state: State, annex: Chain | None = None) -> Summary:
    """Sums up a game. An append needs no annex: only a game that is over can be voided."""
    terms, options, prompt = state.terms, state.terms.options, state.prompt
    check, stakes = state.ready_check or state.check_in, state.stakes
    asking = prompt if state.status is Status.PLAYING else check
    places = [player.place for player in state.players]
    return Summary(
        state.version,
        state.status,
        terms.visibility is Visibility.PUBLIC,
        terms.app_id,
        terms.max_players,
        [getattr(options, name) for name in state.shapes.options],
        state.auto_start,
        [player.id for player in state.players],
        [seat for seat, player in enumerate(state.players) if player.bot],
        [seat for seat, player in enumerate(state.players) if player.conceded],
        state.created_ms,
        state.at_ms,
        (prompt.id, prompt.kind, prompt.deadline_ms, prompt.since_seq == state.version) if prompt else None,
        list(asking.waiting_for) if asking else [],
        state.winner,
        annex is not None and is_voided(annex),
        terms.hosted_by_app,
        terms.rules_version,
        places if any(places) else None,
        check and check.deadline_ms,
        terms.rematch_of,
        state.started_ms,
        None if stakes is NO_STAKES else (stakes.rated, stakes.label, stakes.tournament_id),
    )


def summary_from(values: Iterable[Any]) -> Summary:
    """The row may be longer, from a later release, or shorter, from an earlier one."""
    return Summary(*list(values)[: len(Summary._fields)])
