"""Reading the ratings, and who is ranked."""

from collections.abc import Iterator
from dataclasses import dataclass

from ninelives.events.chain import Json
from ninelives.events.store.client import Store
from ninelives.projections.stored.generation import TIME_DIGITS, Generation
from ninelives.projections.stored.model import Page, Paging, Write, from_current, next_cursor
from ninelives.projections.stored.pages import batches
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.names import names_of
from ninelives.service.accounts.players import Players
from ninelives.service.games.projecting import Projector
from ninelives.service.leagues.ratings.skills import Skill
from ninelives.service.leagues.ratings.stored import Result, StoredRatings, record_of
from ninelives.service.refusals import Code, Refusal


@dataclass
class Ratings:
    store: Store
    players: Players
    projector: Projector

    def ranked(self, who: Account, paging: Paging) -> Page[Json]:
        def read(generation: Generation) -> Page[Json]:
            stored = StoredRatings(self.store, generation)
            members = next(batches(self.store, stored.ranks(who.app_id), paging), [])
            player_ids = [member.partition(".")[2] for member in members[: paging.limit]]
            return Page(self._rows(stored, who.app_id, player_ids), next_cursor(members, paging))

        return from_current(self.store, read)

    def rating_of(self, who: Account, player_id: str) -> Json:
        player = self.players.known_to(who, player_id)

        def read(generation: Generation) -> Page[Json]:
            return Page(self._rows(StoredRatings(self.store, generation), player.app_id, [player.id]), None)

        rows = from_current(self.store, read).items
        return rows[0] if rows else _row(None, player.id, player.name, Skill())

    def history(self, who: Account, player_id: str, paging: Paging) -> Page[Json]:
        """Lists a player's rated games, latest first. Some are private, so other players do not get it."""
        player = self.players.known_to(who, player_id)
        if who.role is Role.PLAYER and who.id != player.id:
            raise Refusal(Code.FORBIDDEN, "A player sees only their own rating's history.")

        def read(generation: Generation) -> Page[Json]:
            stored = StoredRatings(self.store, generation)
            endings = next(batches(self.store, stored.history(player.id), paging, newest_first=True), [])
            results = stored.results(endings[: paging.limit]).items()
            return Page([_shown_result(*each, player.id) for each in results], next_cursor(endings, paging))

        return from_current(self.store, read)

    def relist(self, pool: str | None, player_id: str) -> bool:
        """Takes away the rank of an erased or suspended player, or gives it back. False if it must be redone.

        Their games still count for their opponents.
        """

        def writes(generation: Generation) -> Iterator[Write]:
            stored = StoredRatings(self.store, generation)
            skill, barred = stored.skills([player_id])[player_id], self.players.accounts.barred([player_id])
            return stored.ranking(pool, player_id, *((skill, Skill()) if barred else (Skill(), skill)))

        return self.projector.write(writes)

    def _rows(self, stored: StoredRatings, pool: str | None, player_ids: list[str]) -> list[Json]:
        skills = stored.skills(player_ids)
        # Players with the same rating share a rank.
        ahead = self.store.batch(
            [("ZLEXCOUNT", stored.ranks(pool), "-", f"({record_of(each)}") for each in skills.values()]
        )
        names = names_of(self.players.accounts, player_ids)
        suspended = self.players.accounts.suspended(player_ids)
        return [
            _row(count + 1 if skill.played and key not in suspended else None, key, names[key], skill)
            for count, (key, skill) in zip(ahead, skills.items(), strict=True)
        ]


def _row(rank: int | None, player_id: str, name: str | None, skill: Skill) -> Json:
    return {
        "rank": rank,
        "player_id": player_id,
        "name": name,
        "rating": skill.rating,
        "provisional": skill.provisional,
        "played": skill.played,
    }


def _shown_result(ending: str, result: Result, player_id: str) -> Json:
    seat = result.player_ids.index(player_id)
    return {
        "game_id": ending[TIME_DIGITS:],
        "ended_ms": int(ending[:TIME_DIGITS], 16),
        "place": result.places[seat],
        "players": len(result.player_ids),
        "rating": result.after[seat].rating,
        "change": result.after[seat].rating - result.before[seat].rating,
        "voided": result.voided,
        "counted": result.counted,
    }
