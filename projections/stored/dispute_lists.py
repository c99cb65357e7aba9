"""The disputes of all games, of each app and of each tournament: the open ones, and those with a ruling."""

from collections.abc import Collection, Iterator, Sequence

from ninelives.projections.stored.generation import TIME_DIGITS, Generation, by_time
from ninelives.projections.stored.model import Change, Page, Paging, ReadModel, Write, moves, next_cursor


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

    def disputes(
        self, ruled: bool, paging: Paging, owner_id: str | None = None, hidden: Collection[str] = ()
    ) -> Page[tuple[str, str]]:
        """Game id and dispute id, oldest first. The owner is an app or a tournament.

        The disputes of `hidden` games leave no trace: no short page, and no cursor.
        """

        def read(generation: Generation) -> Page[tuple[str, str]]:
            members, rest = list[str](), paging
            while True:
                found = self._ascending(_index(generation, ruled, owner_id), rest)
                members += [each for each in found if each[TIME_DIGITS:].partition(".")[0] not in hidden]
                if len(found) <= paging.limit or len(members) > paging.limit:
                    break
                rest = paging._replace(cursor=found[-1])
            ids = [member[TIME_DIGITS:].partition(".") for member in members[: paging.limit]]
            return Page(
                [(game_id, dispute_id) for game_id, _, dispute_id in ids], next_cursor(members, paging)
            )

        return self._from_current(read)


def _index(generation: Generation, ruled: bool, owner_id: str | None) -> str:
    return generation.key("disputes", "ruled" if ruled else "open", *([owner_id] if owner_id else []))
