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

    def issue_ticket(self, caller: Caller, game_id: str | None) -> Json:
        """Makes a ticket for a game's stream, or with no game for the player's own."""
        ticket, now_ms = self.entropy(24).hex(), self.clock.now_ms()
        self.claims.claim(_name(game_id, ticket), f"{caller.account.id} {caller.token_id}", TICKET_MS)
        return {"ticket": ticket, "expires_ms": now_ms + TICKET_MS}

    def caller_with_ticket(self, ticket: str, game_id: str | None) -> Caller | None:
        """Gives the caller who asked for a ticket. A ticket ends with their token."""
        holder = self.claims.get(_name(game_id, ticket)) if ticket else None
        return self.accounts.holding(*holder.split(" ")) if holder else None


def _name(game_id: str | None, ticket: str) -> str:
    # No path can give a game's id with a slash in it.
    return f"{game_id or '/me'} {ticket}"
