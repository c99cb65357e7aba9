"""What lists and webhooks know of a game. It holds nothing that a spectator could not see."""

from collections.abc import Iterable
from dataclasses import fields
from functools import lru_cache
from typing import Any, NamedTuple

import orjson

from ninelives.events.game import NO_STAKES
from ninelives.events.record import Chain, is_voided
from ninelives.events.terms import Options, Visibility
from ninelives.projections.disputes import disputes_in
from ninelives.projections.state import OVER, State, Status

# Feed lines of another version are not parsed: their game is folded from its log instead.
FACTS_VERSION = 1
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


class DisputeLine(NamedTuple):
    id: str
    opened_ms: int
    ruled: bool


class Facts(NamedTuple):
    summary: Summary
    disputes: list[DisputeLine]


def facts_of(state: State, annex: Chain | None = None) -> Facts:
    """An append leaves out the annex: only a game that is over can be voided, and then none follows."""
    terms, options, prompt = state.terms, state.terms.options, state.prompt
    check, stakes = state.ready_check or state.check_in, state.stakes
    asking = prompt if state.status is Status.PLAYING else check
    places = [player.place for player in state.players]
    summary = Summary(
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
    disputes = disputes_in(annex["events"]) if annex else {}
    return Facts(
        summary, [DisputeLine(key, each.opened_ms, each.ruling is not None) for key, each in disputes.items()]
    )


def pack_facts(facts: Facts) -> bytes:
    return orjson.dumps((FACTS_VERSION, tuple(facts.summary), [tuple(each) for each in facts.disputes]))


@lru_cache(maxsize=2_048)
def unpack_facts(packed: bytes) -> Facts | None:
    """None for a line of another version or a damaged one, so that neither can stop its readers.

    Each reader of a feed asks for the same lines, and must not change what it is given.
    """
    try:
        version, summary, disputes = orjson.loads(packed)
        if version == FACTS_VERSION:
            facts = Facts(summary_from(summary), [DisputeLine(*each) for each in disputes])
            return facts if _well_formed(facts) else None
    except (ValueError, TypeError):
        pass
    return None


def summary_from(values: Iterable[Any]) -> Summary:
    """The row may be longer, from a later release, or shorter, from an earlier one."""
    return Summary(*list(values)[: len(Summary._fields)])


def _well_formed(facts: Facts) -> bool:
    row = facts.summary
    seats = [*row.bots, *row.conceded, *row.waiting_for, *([] if row.winner is None else [row.winner])]
    return (
        _all(list, row.option_values, row.player_ids, row.bots, row.conceded, row.waiting_for)
        and _all(int, row.version, row.max_players, row.created_ms, row.updated_ms, row.rules_version, *seats)
        and _all(bool, row.public, row.auto_start, row.voided, row.hosted_by_app)
        and _all(str, row.status, *row.player_ids)
        and all(0 <= seat < len(row.player_ids) for seat in seats)
        and all(type(value) in (int, bool, str) for value in row.option_values[:_OPTION_COUNT])
        and _all(str, *(each for each in (row.app_id, row.rematch_of) if each is not None))
        and _all(int, *(each for each in (row.ready_by_ms, row.started_ms) if each is not None))
        and (row.prompt is None or list(map(type, row.prompt)) == [int, str, int, bool])
        and (row.places is None or _are_places(row.places, len(row.player_ids)))
        and (row.stakes is None or _are_stakes(*row.stakes))
        and all(list(map(type, each)) == [str, int, bool] for each in facts.disputes)
    )


def _are_places(places: list[int | None], seats: int) -> bool:
    return len(places) == seats and _all(int, *(place for place in places if place is not None))


def _are_stakes(rated: object, label: object, tournament_id: object) -> bool:
    return _all(bool, rated) and _all(str, *(each for each in (label, tournament_id) if each is not None))


def _all(kind: type, *values: object) -> bool:
    return set(map(type, values)) <= {kind}
