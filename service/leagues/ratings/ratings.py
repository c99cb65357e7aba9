"""Reading the ratings, and who is ranked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ninelives.events.chain import Json
from ninelives.events.store.appending import MAX_ATTEMPTS
from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable
from ninelives.projections.stored.model import Page, Paging, Write, next_cursor
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.names import names_of
from ninelives.service.accounts.players import Players
from ninelives.service.leagues.ratings.stored import (
    Generation,
    Held,
    commit,
    read_state,
    record_of,
    result_from,
)
from ninelives.service.refusals import Code, Refusal, invalid

T = TypeVar("T")


@dataclass
class Ratings:
    store: Store
    players: Players

    def ranked(self, who: Account, paging: Paging) -> Page[Json]:
        def read(generation: Generation) -> Page[Json]:
            index, start = generation.key("ranks", who.app_id), f"({paging.cursor or ''}"
            found = self.store.call("ZRANGEBYLEX", index, start, "+", "LIMIT", 0, paging.limit + 1)
            members = [each.decode() for each in found]
            player_ids = [member.partition(".")[2] for member in members[: paging.limit]]
            return Page(self._rows(generation, who.app_id, player_ids), next_cursor(members, paging))

        return self._from_shown(read)

    def rating_of(self, who: Account, player_id: str) -> Json:
        player = self.players.known_to(who, player_id)
        return self._from_shown(lambda each: self._rows(each, player.app_id, [player.id])[0])

    def history(self, who: Account, player_id: str, paging: Paging) -> Page[Json]:
        """Latest first. It names private games, so other players do not get it."""
        player = self.players.known_to(who, player_id)
        if who.role is Role.PLAYER and who.id != player.id:
            raise Refusal(Code.FORBIDDEN, "A player sees only their own rating's history.")
        if paging.cursor and not paging.cursor.isdigit():
            raise invalid("/cursor", "Must be a page's next_cursor.")

        def read(generation: Generation) -> Page[Json]:
            index, start = generation.key("history", player.id), f"({paging.cursor or 'inf'}"
            found = self.store.call("ZREVRANGEBYSCORE", index, start, 0, "LIMIT", 0, paging.limit + 1)
            numbers, results = [each.decode() for each in found], generation.key("results", player.app_id)
            packed = self.store.batch([("LINDEX", results, each) for each in numbers[: paging.limit]])
            return Page(
                [_shown_result(each, player.id) for each in packed if each], next_cursor(numbers, paging)
            )

        return self._from_shown(read)

    def relist(self, pool: str | None, player_id: str) -> None:
        """An erased or suspended player has no rank. Their games still count for their opponents."""
        for _ in range(MAX_ATTEMPTS):
            state, writes = read_state(self.store), list[Write]()
            barred = self.players.accounts.barred([player_id])
            for generation in (Generation(self.store, name) for name in {state.shown, state.building}):
                skill = generation.held([player_id]).get(player_id, Held()).skill
                writes += generation.ranking(pool, player_id, *((skill, None) if barred else (None, skill)))
            # Even with no writes, so that a batch which read the account before its change is not saved.
            if commit(self.store, state, writes):
                return
        raise Unavailable("the ratings changed under every attempt")

    def _rows(self, generation: Generation, pool: str | None, player_ids: list[str]) -> list[Json]:
        held, index = generation.held(player_ids), generation.key("ranks", pool)
        skills = {each: held.get(each, Held()).skill for each in player_ids}
        # Players with the same rating share a rank.
        ahead = self.store.batch(
            [("ZLEXCOUNT", index, "-", f"({record_of(each)}") for each in skills.values()]
        )
        names = names_of(self.players.accounts, player_ids)
        suspended = self.players.accounts.suspended(player_ids)
        return [
            {
                "rank": count + 1 if skill.played and player_id not in suspended else None,
                "player_id": player_id,
                "name": names[player_id],
                "rating": skill.rating,
                "provisional": skill.provisional,
                "played": skill.played,
            }
            for count, (player_id, skill) in zip(ahead, skills.items(), strict=True)
        ]

    def _from_shown(self, read: Callable[[Generation], T]) -> T:
        found = read(Generation(self.store, name := read_state(self.store).shown))
        # A rebuild may have switched over, and begun to delete what was just read.
        latest = read_state(self.store).shown
        return found if latest == name else read(Generation(self.store, latest))


def _shown_result(packed: bytes, player_id: str) -> Json:
    result = result_from(packed)
    seat = result.player_ids.index(player_id)
    return {
        "game_id": result.game_id,
        "ended_ms": result.ended_ms,
        "place": result.places[seat],
        "players": len(result.player_ids),
        "rating": result.after[seat].rating,
        "change": result.after[seat].rating - result.before[seat].rating,
        "voided": result.voided,
        "counted": not (result.voided or result.repeated),
    }
