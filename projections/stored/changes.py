"""What a game adds to the read models. A write is the difference between its old and new summary.

So facts that arrive twice, or after newer ones, change nothing.
"""

from collections.abc import Iterator, Mapping

import orjson

from ninelives.projections.state import Status
from ninelives.projections.stored.generation import Generation, Order, Tally, by_time
from ninelives.projections.summary import DisputeLine, Summary

Write = list[str]
_MAX_COUNT = 16**8 - 1


def index_writes(generation: Generation, game_id: str, old: Summary | None, new: Summary) -> Iterator[Write]:
    yield ["HSET", generation.summaries, game_id, orjson.dumps(tuple(new)).decode()]
    if old and (old.status, old.player_ids, old.listed_ms) == (new.status, new.player_ids, new.listed_ms):
        return
    yield from _moves(_places(generation, game_id, old) if old else set(), _places(generation, game_id, new))


def credits(summary: Summary | None) -> dict[str, Tally]:
    """What a game adds to each of its players' statistics."""
    if summary is None or summary.status != Status.FINISHED or summary.voided:
        return {}
    return {
        player_id: Tally(played_with_bots=1, won_with_bots=int(seat == summary.winner))
        if summary.bots
        else Tally(played=1, won=int(seat == summary.winner), conceded=int(seat in summary.conceded))
        for seat, player_id in summary.humans.items()
    }


def tally_writes(
    generation: Generation, old: Summary | None, new: Summary, tallies: dict[str, Tally]
) -> Iterator[Write]:
    """Also brings `tallies` up to date, for the next game of the batch."""
    lost, gained = credits(old), credits(new)
    for player_id in lost.keys() | gained.keys():
        before = tallies[player_id]
        parts = zip(before, lost.get(player_id, Tally()), gained.get(player_id, Tally()), strict=True)
        tallies[player_id] = after = Tally(*(had - less + more for had, less, more in parts))
        if any(after):
            yield ["HSET", generation.tallies, player_id, orjson.dumps(tuple(after)).decode()]
        else:
            yield ["HDEL", generation.tallies, player_id]
        yield from _moves(*(_ranks(generation, new.app_id, player_id, tally) for tally in (before, after)))


def dispute_member(game_id: str, dispute: DisputeLine) -> str:
    return by_time(dispute.opened_ms, f"{game_id}.{dispute.id}")


def dispute_writes(generation: Generation, ruled: Mapping[str, bool]) -> Iterator[Write]:
    for member, is_ruled in ruled.items():
        yield from _moves(
            {(generation.disputes(not is_ruled), member)}, {(generation.disputes(is_ruled), member)}
        )


def _places(generation: Generation, game_id: str, summary: Summary) -> set[tuple[str, str]]:
    owners = [*summary.humans.values(), *([summary.app_id] if summary.app_id else [])]
    indexes = [
        generation.with_status(summary.status),
        *(generation.games_of(each, summary.over) for each in owners),
    ]
    open_to_all = summary.public and not summary.hosted_by_app
    if summary.status == Status.LOBBY and open_to_all and len(summary.player_ids) < summary.max_players:
        indexes.append(generation.lobbies(summary.app_id))
    return {(index, by_time(summary.listed_ms, game_id)) for index in indexes}


def _ranks(generation: Generation, app_id: str | None, player_id: str, tally: Tally) -> set[tuple[str, str]]:
    if not tally.played:
        return set()
    # Best first. Among equal wins, fewer games is better; among equal games, more wins.
    most_won, most_played = f"{_MAX_COUNT - tally.won:08x}", f"{_MAX_COUNT - tally.played:08x}"
    return {
        (generation.standings(app_id, Order.WINS), f"{most_won}{tally.played:08x}.{player_id}"),
        (generation.standings(app_id, Order.PLAYED), f"{most_played}{most_won}.{player_id}"),
    }


def _moves(before: set[tuple[str, str]], after: set[tuple[str, str]]) -> Iterator[Write]:
    for index, member in before - after:
        yield ["ZREM", index, member]
    for index, member in after - before:
        yield ["ZADD", index, "0", member]
