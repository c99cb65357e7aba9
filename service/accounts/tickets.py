"""Stream tickets, for browsers, which cannot set a header on an EventSource."""

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import Caller
from ninelives.service.context import Context
from ninelives.service.games.access import own_sight

TICKET_MS = 60_000


def issue_ticket(ctx: Context, caller: Caller, game_id: str) -> Json:
    own_sight(caller.account, ctx.games.get(game_id).state)
    ticket, now_ms = ctx.entropy(24).hex(), ctx.clock.now_ms()
    ctx.tickets.claim(f"{game_id} {ticket}", f"{caller.account.id} {caller.token_id}", TICKET_MS)
    return {"ticket": ticket, "expires_ms": now_ms + TICKET_MS}


def caller_with_ticket(ctx: Context, ticket: str, game_id: str) -> Caller | None:
    """A ticket stands for the token that asked for it, and ends with that token."""
    holder = ctx.tickets.get(f"{game_id} {ticket}") if ticket else None
    return ctx.accounts.holding(*holder.split(" ")) if holder else None
