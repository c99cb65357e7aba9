"""Opening a dispute, ruling on it, and listing them."""

from dataclasses import dataclass

from ninelives.events.annex import AnnexEvent, DisputeOpened, DisputeRuled, Outcome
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
from ninelives.projections.visibility import shown_annex
from ninelives.service.accounts.accounts import STAFF, Account, Accounts
from ninelives.service.accounts.names import names_of
from ninelives.service.games.access import own_seat, own_sight, require_all_cards, require_staff
from ninelives.service.games.annex import Annexes
from ninelives.service.games.failures import report_damage
from ninelives.service.games.games import Games
from ninelives.service.idempotency import Reservation
from ninelives.service.ids import new_id
from ninelives.service.refusals import Code, Refusal, invalid

MAX_DISPUTES_EACH = 10
_RULING_STANDS_MS = 24 * 3_600_000


@dataclass
class Disputes:
    games: Games
    log: Log
    annexes: Annexes
    dispute_lists: DisputeLists
    accounts: Accounts
    inboxes: Inboxes
    entropy: Entropy

    def open_dispute(
        self, who: Account, game_id: str, seq: int, reason: str, reservation: Reservation
    ) -> Json:
        state = self.games.get(game_id).state
        seat = own_seat(who, state)
        if seq > state.version:
            raise invalid("/seq", f"Must be an event of this game, from 1 to {state.version}.")
        if state.status is Status.LOBBY:
            raise Refusal(Code.NOT_PLAYING, "There is nothing to dispute before the game starts.")
        dispute_id = reservation.id(new_id(self.entropy))

        def addition(annex: Chain) -> AnnexEvent | None:
            disputes = disputes_in(annex["events"])
            if dispute_id in disputes:
                return None
            if sum(each.opened.seat == seat for each in disputes.values()) >= MAX_DISPUTES_EACH:
                raise Refusal(
                    Code.LIMIT_REACHED, f"A player may open {MAX_DISPUTES_EACH} disputes on one game."
                )
            return DisputeOpened(seat, state.version, dispute_id, who.id, seq)

        self.annexes.add_to_annex(state, addition, (f"{dispute_id}:reason", reason))
        return self._stored(game_id, dispute_id)

    def rule(
        self, who: Account, game_id: str, dispute_id: str, outcome: Outcome, note: str, void: bool
    ) -> Json:
        state = self.games.get(game_id).state
        require_staff(who, state)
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
        if dispute["player_name"]:
            told = {"game_id": game_id, "dispute_id": dispute_id, "outcome": outcome}
            self.inboxes.send(
                dispute["player_id"],
                Notice("dispute_ruled", told, f"dispute {dispute_id}", _RULING_STANDS_MS),
            )
        return dispute

    def disputes_of(self, who: Account, game_id: str) -> list[Json]:
        state = self.games.get(game_id).state
        annex, texts = self.log.annex(game_id)
        return [
            self.shown_dispute(game_id, each, annex, texts)
            for each in visible_disputes(who, state, annex).values()
        ]

    def list_disputes(self, ruled: bool, paging: Paging) -> Page[Json]:
        page = self.dispute_lists.disputes(ruled, paging)
        items = []
        for game_id, dispute_id in page.items:
            try:
                items.append(self._stored(game_id, dispute_id))
            except Damaged as damage:
                report_damage(damage)
            except Refusal:
                # A failover has lost the dispute, though the list had already taken it in.
                continue
        return Page(items, page.next_cursor)

    def shown_dispute(self, game_id: str, dispute: Dispute, annex: Chain, texts: dict[str, str]) -> Json:
        opened, ruling = dispute.opened, dispute.ruling
        receipts = self.annexes.dispute_receipts(game_id, annex, opened.dispute_id)
        names = names_of(self.accounts, [opened.player_id, *([ruling.staff_id] if ruling else [])])
        return {
            "id": opened.dispute_id,
            "game_id": game_id,
            "status": ruling.outcome if ruling else "open",
            "seat": opened.seat,
            "player_id": opened.player_id,
            "player_name": names[opened.player_id],
            "seq": opened.seq,
            # An erased player's words are hidden at once, and deleted by a worker.
            "reason": texts.get(f"{opened.dispute_id}:reason", "") if names[opened.player_id] else "",
            "opened_ms": dispute.opened_ms,
            "annex_receipt": receipts[0],
            "ruling": ruling
            and {
                "outcome": ruling.outcome,
                "note": texts.get(f"{opened.dispute_id}:note", ""),
                "voided": ruling.voided,
                "staff_id": ruling.staff_id,
                "staff_name": names[ruling.staff_id],
                "ruled_ms": dispute.ruled_ms,
                "annex_receipt": receipts[1],
            },
        }

    def _stored(self, game_id: str, dispute_id: str) -> Json:
        annex, texts = self.log.annex(game_id)
        return self.shown_dispute(
            game_id, found_dispute(disputes_in(annex["events"]), dispute_id), annex, texts
        )


def visible_disputes(who: Account, state: State, annex: Chain) -> dict[str, Dispute]:
    """Staff see every dispute, since they rule on them. A dispute's events hold no secret."""
    sight = own_sight(who, state)
    if who.role in STAFF:
        return disputes_in(annex["events"])
    if sight.seat is None:
        require_all_cards(who, state)
    return disputes_in(shown_annex(annex["events"], sight, state.over))


def found_dispute(disputes: dict[str, Dispute], dispute_id: str) -> Dispute:
    if dispute_id not in disputes:
        raise Refusal(Code.NOT_FOUND, "This game has no such dispute.")
    return disputes[dispute_id]
