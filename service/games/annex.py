"""Appending to a game's annex."""

from collections.abc import Callable
from dataclasses import dataclass

from ninelives.events.actions import ActionType, Answer
from ninelives.events.annex import ActionRefused, AnnexEvent, DisputeRuled, Opening, SecretsRead
from ninelives.events.chain import Entry, Json
from ninelives.events.codec import ANNEX
from ninelives.events.record import Chain
from ninelives.events.signing import Receipt, ReceiptKind, Signer
from ninelives.events.store.appending import Append, Appender, NoAppend
from ninelives.events.store.clock import Clock
from ninelives.events.store.log import Appended, Due, Log
from ninelives.events.store.stored_game import head_of
from ninelives.projections.feed_payload import pack_payload, payload_of
from ninelives.projections.state import State
from ninelives.projections.visibility import Viewer, shown_annex
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.rates import Rates, Stored
from ninelives.service.audit.annex_receipts import annex_receipt
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules.lateness import refused_event

# For each seat. Nopes are counted apart, so that stale `allow`s cannot crowd out the one that matters.
MAX_REFUSED_NOPES = 25
MAX_OTHER_REFUSALS = 50
MAX_STAFF_READS = 2_000

# Given the annex so far, the event to add, or None. It may raise a Refusal.
Addition = Callable[[Chain], AnnexEvent | None]


@dataclass
class Annexes:
    log: Log
    appender: Appender
    clock: Clock
    signer: Signer | None
    rates: Rates

    def add_to_annex(
        self, state: State, addition: Addition, text: tuple[str, str] | None = None
    ) -> list[Entry]:
        """Gives the annex's events afterwards. `text` is free text to keep with the new one, and its name."""

        def decide(annex: Chain) -> Append[list[Entry]] | NoAppend[list[Entry]]:
            if (event := addition(annex)) is None:
                self.log.replicate(state.id)
                return NoAppend(annex["events"])
            head = head_of(annex["receipt"])

            def store(entries: list[Entry], receipt: Receipt) -> list[Entry] | None:
                payload = b""
                if isinstance(event, Opening | DisputeRuled):
                    payload = pack_payload(
                        payload_of(state, {"events": annex["events"] + entries, "receipt": receipt})
                    )
                result = self.log.append_annex(head, entries, receipt, text, payload)
                if result is Appended.ARCHIVED and (stored := self.log.load(state.id)):
                    # It comes back to Redis to be added to, and is archived again in due course.
                    self.log.install(stored, Due(self.clock.now_ms(), over=True))
                return annex["events"] + entries if result is Appended.OK else None

            at_ms = max([self.clock.now_ms(), *(entry["at_ms"] for entry in annex["events"][-1:])])
            return Append(ReceiptKind.ANNEX, state.id, head, [(at_ms, event)], store)

        return self.appender.run(lambda: self.log.annex(state.id)[0], decide)

    def keep_refusal(
        self, state: State, seat: int, answer: Answer, refusal: Refusal, received_ms: int
    ) -> Json | None:
        """Gives its receipt, if it is kept. A stray request is no reason to bring back an archived game."""
        action = answer.action
        player = Account(state.players[seat].id, Role.PLAYER, None, 0)

        def refusals(entries: list[Entry]) -> list[tuple[Entry, ActionRefused]]:
            own = ((entry, ANNEX.decode(entry)) for entry in entries if entry["data"].get("seat") == seat)
            return [(entry, event) for entry, event in own if isinstance(event, ActionRefused)]

        def is_same(event: ActionRefused) -> bool:
            adds_signature = answer.signed and not event.signed
            return (event.action, event.code) == (action, refusal.code) and not adds_signature

        def addition(annex: Chain) -> AnnexEvent | None:
            kept = [event for _, event in refusals(annex["events"])]
            nope = action.type is ActionType.NOPE
            # A retry is no new evidence: the first attempt's time is the one that counts.
            if any(map(is_same, kept)):
                return None
            if sum((each.action.type is ActionType.NOPE) == nope for each in kept) >= (
                MAX_REFUSED_NOPES if nope else MAX_OTHER_REFUSALS
            ):
                return None
            try:
                self.rates.spend_on_storing(Stored.ANNEX_ENTRIES, player)
            except Refusal:
                return None
            return refused_event(state, seat, answer, refusal, received_ms)

        if state.over and not self.log.holds(state.id):
            return None
        kept = refusals(self.add_to_annex(state, addition))
        return next((self.receipt(state.id, entry) for entry, event in kept if is_same(event)), None)

    def receipt(self, game_id: str, entry: Entry) -> Json:
        assert self.signer, "only a process with the signing key gives receipts"
        return annex_receipt(self.signer, game_id, entry)

    def dispute_receipts(self, game_id: str, annex: Chain, dispute_id: str) -> list[Json]:
        """For its opening and, if it has one, its ruling."""
        entries = (entry for entry in annex["events"] if entry["data"].get("dispute_id") == dispute_id)
        return [self.receipt(game_id, entry) for entry in entries]

    def own_receipts(self, game_id: str, annex: Chain, viewer: Viewer) -> list[Json]:
        """For the events that a seat is shown during play."""
        return [self.receipt(game_id, entry) for entry in shown_annex(annex["events"], viewer, over=False)]

    def note_staff_read(self, who: Account, state: State, seq: int, seat: int | None) -> None:
        """Comes before the secrets are shown: a read that cannot be noted does not happen."""

        def addition(annex: Chain) -> AnnexEvent:
            if sum(entry["type"] == SecretsRead.TYPE for entry in annex["events"]) >= MAX_STAFF_READS:
                detail = (
                    f"Staff have looked at this game's cards {MAX_STAFF_READS} times. Wait until it is over."
                )
                raise Refusal(Code.LIMIT_REACHED, detail)
            return SecretsRead(state.version, who.id, seq, seat)

        if not state.over:
            self.rates.spend_on_storing(Stored.ANNEX_ENTRIES, who)
            self.add_to_annex(state, addition)
