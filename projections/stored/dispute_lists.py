"""The disputes of all games, of each app and of each tournament: the open ones, and those with a ruling."""

from collections.abc import Iterator, Sequence

from ninelives.projections.stored.generation import TIME_DIGITS, Generation, by_time
from ninelives.projections.stored.model import Change, Page, Paging, ReadModel, Write, moves, next_cursor
from ninelives.projections.stored.pages import batches


class DisputeLists(ReadModel):
    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        ruled: dict[str, bool] = {}
        owners: dict[str, set[str | None]] = {}
        for change in changes:
            for dispute in change.disputes:
                member = by_time(dispute.opened_ms, f"{change.game_id}.{dispute.id}")
                ruled[member] = ruled.get(member, False) or dispute.ruled
                owners[member] = {None, change.new.app_id, change.new.tournament_id}
        scores = self._store.call("ZMSCORE", _index(generation, True, None), *ruled) if ruled else []
        for member, score in zip(ruled, scores, strict=True):
            # A ruling is final, whatever order the news comes in.
            done = ruled[member] or score is not None
            for owner_id in owners[member]:
                before, after = (_index(generation, each, owner_id) for each in (not done, done))
                yield from moves({(before, member)}, {(after, member)})

    def disputes(self, ruled: bool, paging: Paging, owner_id: str | None) -> Iterator[tuple[str, str, str]]:
        """Gives each one's cursor, game and id, oldest first. The owner is an app, a tournament or nobody."""

        def read(generation: Generation) -> Page[str]:
            members = next(batches(self._store, _index(generation, ruled, owner_id), paging), [])
            return Page(members[: paging.limit], next_cursor(members, paging))

        while True:
            members, cursor = self._from_current(read)
            for member in members:
                game_id, _, dispute_id = member[TIME_DIGITS:].partition(".")
                yield member, game_id, dispute_id
            if cursor is None:
                return
            paging = paging._replace(cursor=cursor)


def _index(generation: Generation, ruled: bool, owner_id: str | None) -> str:
    return generation.key("disputes", "ruled" if ruled else "open", *([owner_id] if owner_id else []))
