"""Opening a dispute, ruling on it, and listing them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ninelives.events.annex import (
    AnnexEvent,
    DisputeOpened,
    DisputeOpenedByStaff,
    DisputeRuled,
    Opening,
    Outcome,
)
from ninelives.events.canonical import digest
from ninelives.events.chain import Json
from ninelives.events.record import Chain
from ninelives.events.sealing import Entropy
from ninelives.events.store.errors import Damaged
from ninelives.events.store.log import Log
from ninelives.projections.disputes import Dispute, disputes_in
from ninelives.projections.state import State, Status
from ninelives.projections.stored.dispute_lists import DisputeLists
from ninelives.projections.stored.inboxes import Inboxes, Notice
from ninelives.projections.stored.model import Page, Paging
from ninelives.projections.stored.pages import whole_page
from ninelives.projections.visibility import shown_annex
from ninelives.service.accounts.accounts import Account, Accounts
from ninelives.service.accounts.names import names_of
from ninelives.service.games.access import is_arbiter, own_seat, require_all_cards, require_referee, viewer_of
from ninelives.service.games.annex import Annexes
from ninelives.service.games.failures import report_damage
from ninelives.service.games.games import Games
from ninelives.service.games.listing import Listing
from ninelives.service.idempotency import Reservation
from ninelives.service.ids import ID_LENGTH, new_id
from ninelives.service.refusals import Code, Refusal, invalid

MAX_DISPUTES_EACH = 10
_NOTICE_STANDS_MS = 24 * 3_600_000


@dataclass
class Disputes:
    games: Games
    log: Log
    annexes: Annexes
    dispute_lists: DisputeLists
    accounts: Accounts
    inboxes: Inboxes
    listing: Listing
    entropy: Entropy

    def open_dispute(
        self, who: Account, game_id: str, seq: int, reason: str, reservation: Reservation
    ) -> Json:
        state = self.games.get(game_id).state
        seat = None if is_arbiter(who, state) else own_seat(who, state)
        if seat is None and not _takes_staff_disputes(state):
            detail = f"In a game of rules version {state.terms.rules_version}, only a player opens a dispute."
            raise Refusal(Code.FORBIDDEN, detail)
        if seq > state.version:
            raise invalid("/seq", f"Must be an event of this game, from 1 to {state.version}.")
        if state.status is Status.LOBBY:
            raise Refusal(Code.NOT_PLAYING, "There is nothing to dispute before the game starts.")
        dispute_id = reservation.id(new_id(self.entropy), self._open_alike(who, game_id, seq, reason))
        if seat is None:
            self._open(state, DisputeOpenedByStaff(state.version, dispute_id, who.id, seq), reason)
        else:
            self._open(state, DisputeOpened(seat, state.version, dispute_id, who.id, seq), reason)
        organiser_id = state.stakes.organiser_id
        # An organiser who was seated here is only a player, and must not learn of another's dispute.
        if organiser_id and organiser_id != who.id and not state.seated_by_tournament(organiser_id):
            told = {"tournament_id": state.stakes.tournament_id, "game_id": game_id, "dispute_id": dispute_id}
            self._tell([organiser_id], "tournament_dispute", told, f"dispute {dispute_id}")
        return self._stored(game_id, dispute_id)

    def _open_alike(self, who: Account, game_id: str, seq: int, reason: str) -> Iterator[str]:
        """Finds the caller's disputes of this event, in these words, that await a ruling."""
        annex, texts = self.log.annex(game_id)
        for dispute_id, each in disputes_in(annex["events"]).items():
            said = (author_of(each.opened), each.opened.seq, texts.get(f"{dispute_id}:reason"))
            if said == (who.id, seq, reason) and not each.ruling:
                yield dispute_id

    def _open(self, state: State, opening: Opening, reason: str, sequel: bool = False) -> None:
        def addition(annex: Chain) -> AnnexEvent | None:
            disputes = disputes_in(annex["events"])
            if opening.dispute_id in disputes:
                return None
            own = sum(author_of(each.opened) == author_of(opening) for each in disputes.values())
            if own >= MAX_DISPUTES_EACH and not sequel:
                whom = "referee" if opening.seat is None else "player"
                raise Refusal(
                    Code.LIMIT_REACHED, f"A {whom} may open {MAX_DISPUTES_EACH} disputes on one game."
                )
            return opening

        self.annexes.add_to_annex(state, addition, (f"{opening.dispute_id}:reason", reason))

    def rule(
        self, who: Account, game_id: str, dispute_id: str, outcome: Outcome, note: str, void: bool
    ) -> Json:
        state = self.games.get(game_id).state
        if not is_arbiter(who, state):
            require_referee(who, state)
        if void and state.status is Status.FINISHED:
            dispute_id = self._reopened(who, state, dispute_id, note)
        ruling = DisputeRuled(state.version, dispute_id, who.id, outcome, void)

        def addition(annex: Chain) -> AnnexEvent | None:
            if found_dispute(disputes_in(annex["events"]), dispute_id).ruling:
                return None
            if void and state.status is not Status.FINISHED:
                raise Refusal(Code.NOT_OVER, "Only a finished game has a result to void.")
            return ruling

        self.annexes.add_to_annex(state, addition, (f"{dispute_id}:note", note))
        dispute = self._stored(game_id, dispute_id)
        standing = [dispute["ruling"][name] for name in ("staff_id", "outcome", "voided", "note")]
        if standing != [who.id, outcome, void, note]:
            raise Refusal(Code.ALREADY_RULED, "This dispute has another ruling, and a ruling is final.")
        # On a repeat too, since the first attempt may have died before this.
        told = {"game_id": game_id, "dispute_id": dispute_id}
        if complainant_id := dispute["player_id"]:
            self._tell(
                [complainant_id], "dispute_ruled", told | {"outcome": outcome}, f"dispute {dispute_id}"
            )
        if void:
            people = [each.id for each in state.players if not each.bot]
            self._tell(people, "game_voided", told, f"voided {game_id}")
        return dispute

    def _tell(self, player_ids: Iterable[str], kind: str, fields: Json, about: str) -> None:
        """Sends a notice to those of them who have an account: no app does, and no erased player."""
        notice = Notice(kind, fields, about, _NOTICE_STANDS_MS)
        self.inboxes.send_all([(each.id, notice) for each in self.accounts.many(player_ids).values() if each])

    def _reopened(self, who: Account, state: State, dispute_id: str, note: str) -> str:
        """Opens a sequel to a dispute that was ruled on during play, when nothing could be voided."""
        annex, texts = self.log.annex(state.id)
        first = found_dispute(disputes_in(annex["events"]), dispute_id)
        if first.ruling is None or first.ruling.game_seq == state.version:
            return dispute_id
        sequel_id = digest(["void", dispute_id])[:ID_LENGTH]
        opening: Opening = DisputeOpenedByStaff(state.version, sequel_id, who.id, first.opened.seq)
        if not _takes_staff_disputes(state):
            # Its rules know only complaints, so the same one is made again.
            opening = replace(first.opened, game_seq=state.version, dispute_id=sequel_id)
            note = texts.get(f"{dispute_id}:reason", "")
        self._open(state, opening, note, sequel=True)
        return sequel_id

    def disputes_of(self, who: Account, game_id: str) -> list[Json]:
        state = self.games.get(game_id).state
        annex, texts = self.log.annex(game_id)
        return [
            self.shown_dispute(game_id, each, annex, texts)
            for each in visible_disputes(who, state, annex).values()
        ]

    def list_disputes(
        self, who: Account, owner_id: str | None, ruled: bool, paging: Paging, wanted: Callable[[Json], bool]
    ) -> Page[Json]:
        """Lists those of an app, a tournament or all games. Any that are not wanted leave no trace."""

        def found() -> Iterator[tuple[str, Json]]:
            for member, game_id, dispute_id in self.dispute_lists.disputes(ruled, paging, owner_id):
                try:
                    if wanted(dispute := self._stored(game_id, dispute_id)):
                        yield member, dispute
                except Damaged as damage:
                    report_damage(damage)
                except Refusal:
                    # A failover has lost the dispute, though the list had already taken it in.
                    continue

        page = whole_page(found(), paging)
        summaries = self.listing.game_lists.summaries([each["game_id"] for each in page.items])
        games = {each["id"]: each for each in self.listing.items_for(who, list(summaries.items()))}
        return page._replace(items=[each | {"game": games.get(each["game_id"])} for each in page.items])

    def shown_dispute(self, game_id: str, dispute: Dispute, annex: Chain, texts: dict[str, str]) -> Json:
        opened, ruling = dispute.opened, dispute.ruling
        receipts = self.annexes.dispute_receipts(game_id, annex, opened.dispute_id)
        author_id = author_of(opened)
        names = names_of(self.accounts, [author_id, *([ruling.staff_id] if ruling else [])])
        by_staff = {"staff_id": author_id, "staff_name": names[author_id]} if opened.seat is None else {}
        return {
            "id": opened.dispute_id,
            "game_id": game_id,
            "status": ruling.outcome if ruling else "open",
            "seat": opened.seat,
            "player_id": opened.player_id,
            "player_name": None if by_staff else names[author_id],
            **by_staff,
            "seq": opened.seq,
            # An erased player's words are hidden at once, and deleted by a worker.
            "reason": texts.get(f"{opened.dispute_id}:reason", "") if self._exists(author_id) else "",
            "opened_ms": dispute.opened_ms,
            "annex_receipt": receipts[0],
            "ruling": ruling
            and {
                "outcome": ruling.outcome,
                "note": texts.get(f"{opened.dispute_id}:note", "") if self._exists(ruling.staff_id) else "",
                "voided": ruling.voided,
                "staff_id": ruling.staff_id,
                "staff_name": names[ruling.staff_id],
                "ruled_ms": dispute.ruled_ms,
                "annex_receipt": receipts[1],
            },
        }

    def _exists(self, account_id: str) -> bool:
        return self.accounts.many([account_id])[account_id] is not None

    def _stored(self, game_id: str, dispute_id: str) -> Json:
        annex, texts = self.log.annex(game_id)
        return self.shown_dispute(
            game_id, found_dispute(disputes_in(annex["events"]), dispute_id), annex, texts
        )


def visible_disputes(who: Account, state: State, annex: Chain) -> dict[str, Dispute]:
    """Gives the disputes that the caller may read. Whoever rules on them sees all: they hold no secret."""
    viewer = viewer_of(who, state)
    if is_arbiter(who, state):
        return disputes_in(annex["events"])
    if viewer.seat is None:
        require_all_cards(who, state)
    return disputes_in(shown_annex(annex["events"], viewer, state.over))


def author_of(opening: Opening) -> str:
    return opening.player_id if isinstance(opening, DisputeOpened) else opening.staff_id


def _takes_staff_disputes(state: State) -> bool:
    return DisputeOpenedByStaff.TYPE in state.shapes.versions


def found_dispute(disputes: dict[str, Dispute], dispute_id: str) -> Dispute:
    if dispute_id not in disputes:
        raise Refusal(Code.NOT_FOUND, "This game has no such dispute.")
    return disputes[dispute_id]
