"""The disputes of all games: those that are open, and those that have a ruling."""

from collections.abc import Iterator, Sequence

from ninelives.projections.stored.generation import TIME_DIGITS, Generation, by_time
from ninelives.projections.stored.model import Change, Page, Paging, ReadModel, Write, moves, next_cursor


class DisputeLists(ReadModel):
    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        ruled: dict[str, bool] = {}
        for change in changes:
            for dispute in change.disputes:
                member = by_time(dispute.opened_ms, f"{change.game_id}.{dispute.id}")
                ruled[member] = ruled.get(member, False) or dispute.ruled
        scores = self._store.call("ZMSCORE", _index(generation, ruled=True), *ruled) if ruled else []
        for member, score in zip(ruled, scores, strict=True):
            # A ruling is final, whatever order the news comes in.
            done = ruled[member] or score is not None
            yield from moves({(_index(generation, not done), member)}, {(_index(generation, done), member)})

    def disputes(self, ruled: bool, paging: Paging) -> Page[tuple[str, str]]:
        """Game id and dispute id, oldest first."""

        def read(generation: Generation) -> Page[tuple[str, str]]:
            members = self._ascending(_index(generation, ruled), paging)
            ids = [member[TIME_DIGITS:].partition(".") for member in members[: paging.limit]]
            return Page(
                [(game_id, dispute_id) for game_id, _, dispute_id in ids], next_cursor(members, paging)
            )

        return self._from_current(read)


def _index(generation: Generation, ruled: bool) -> str:
    return generation.key("disputes", "ruled" if ruled else "open")
