"""Stream tickets, for browsers, which cannot set a header on an EventSource."""

from dataclasses import dataclass

from ninelives.events.chain import Json
from ninelives.events.sealing import Entropy
from ninelives.events.store.claims import Claims
from ninelives.events.store.clock import Clock
from ninelives.service.accounts.accounts import Accounts, Caller

TICKET_MS = 60_000


@dataclass
class Tickets:
    claims: Claims
    accounts: Accounts
    clock: Clock
    entropy: Entropy

    def issue_ticket(self, caller: Caller, game_id: str) -> Json:
        ticket, now_ms = self.entropy(24).hex(), self.clock.now_ms()
        self.claims.claim(f"{game_id} {ticket}", f"{caller.account.id} {caller.token_id}", TICKET_MS)
        return {"ticket": ticket, "expires_ms": now_ms + TICKET_MS}

    def caller_with_ticket(self, ticket: str, game_id: str) -> Caller | None:
        """A ticket stands for the token that asked for it, and ends with that token."""
        holder = self.claims.get(f"{game_id} {ticket}") if ticket else None
        return self.accounts.holding(*holder.split(" ")) if holder else None
