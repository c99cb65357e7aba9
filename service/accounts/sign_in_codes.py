"""Codes that a person types on a second device, to sign it in as the same player."""

import re
import unicodedata
from dataclasses import dataclass

from ninelives.events.canonical import digest
from ninelives.events.seeds import INVITE_LETTERS
from ninelives.events.store.client import Store
from ninelives.service.accounts.accounts import MAX_TOKENS, Account, Caller, Token
from ninelives.service.accounts.players import Players, too_many_tokens
from ninelives.service.refusals import Code, Refusal

CODE_MS = 300_000
# 50 bits, since a right guess takes over an account.
CODE_LETTERS = 10
MAX_CODES_A_MINUTE = 10
# From one address: past the first, a wrong code is refused as too many; past the second, so is a right one.
MAX_WRONG_CODES_A_MINUTE, MAX_GUESSES_A_MINUTE = 10, 300


@dataclass
class SignInCodes:
    store: Store
    players: Players

    def issue(self, caller: Caller, token_lifetime_ms: int | None) -> tuple[str, int]:
        """Makes a code, and gives it with its expiry. It ends the player's last one."""
        players, player = self.players, caller.account
        if len(players.tokens_of(player)) >= MAX_TOKENS:
            raise too_many_tokens()
        code = "".join(INVITE_LETTERS[each % len(INVITE_LETTERS)] for each in players.entropy(CODE_LETTERS))
        expires_ms = min(filter(None, (players.clock.now_ms() + CODE_MS, caller.expires_ms)))
        grant = f"{player.id} {caller.token_id} {token_lifetime_ms or 0}"
        self.store.write("SET", _key(code), grant, "PX", CODE_MS)
        latest = f"nl:latest-sign-in-code:{{{player.id}}}"
        if earlier := self.store.write("SET", latest, _key(code), "GET", "PX", CODE_MS):
            self.store.write("DEL", earlier.decode())
        return f"{code[: CODE_LETTERS // 2]}-{code[CODE_LETTERS // 2 :]}", expires_ms

    def redeem(self, typed: str, name: str | None) -> tuple[Account, Token, str]:
        """Swaps a code for a token. It works once, and only while the token that asked for it stands."""
        code = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()
        if grant := self.store.write("GETDEL", _key(code)):
            player_id, token_id, lifetime_ms = grant.decode().split(" ")
            if issuer := self.players.accounts.holding(player_id, token_id):
                expires_ms = self.players.expiry(int(lifetime_ms), issuer)
                return issuer.account, *self.players.issue_token(issuer.account, name, expires_ms=expires_ms)
        raise Refusal(Code.UNAUTHENTICATED, "This code is wrong, used or too old. Ask for a new one.")


def _key(code: str) -> str:
    return f"nl:sign-in-code:{{{digest(code)[:32]}}}"
