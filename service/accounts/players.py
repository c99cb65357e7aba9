"""Players and their tokens, and the keys of staff and apps. An app reaches only its own players."""

import hmac
from dataclasses import dataclass

from ninelives.events.sealing import Entropy
from ninelives.events.store.bounded_hash import FieldSet
from ninelives.events.store.claims import Claims
from ninelives.events.store.clock import Clock
from ninelives.service.accounts.accounts import (
    MAX_TOKENS,
    Account,
    Accounts,
    Caller,
    Role,
    Token,
    hash_of,
    token_text,
)
from ninelives.service.accounts.sanctions import Sanctions
from ninelives.service.idempotency import Reservation
from ninelives.service.ids import new_id
from ninelives.service.refusals import Code, Refusal, invalid

MIN_TOKEN_LIFETIME_MS = 1_000
MAX_TOKEN_LIFETIME_MS = 3_650 * 24 * 3_600_000
_SECRET_BYTES = 24


@dataclass
class Players:
    accounts: Accounts
    app_users: Claims
    clock: Clock
    entropy: Entropy
    open_signup: bool
    sanctions: Sanctions

    def sign_up(self, name: str) -> tuple[Account, str]:
        if not self.open_signup:
            raise Refusal(Code.FORBIDDEN, "Open sign-up is switched off here. Players come through an app.")
        return self._enrol(Account(new_id(self.entropy), Role.PLAYER, name, self.clock.now_ms()))

    def create_key(
        self,
        role: Role,
        name: str | None,
        live: bool = False,
        app_id: str | None = None,
        lifetime_ms: int | None = None,
    ) -> tuple[Account, str]:
        """Makes a key. An app's first founds the app; a further one, or a confined staff key, names it."""
        if role is Role.APP:
            app_id = app_id or new_id(self.entropy, "app")
        return self._enrol(
            Account(new_id(self.entropy, "key"), role, name, self.clock.now_ms(), app_id, live=live),
            lifetime_ms,
        )

    def revoke_key(self, key: Account) -> None:
        """Ends a key's tokens. Its account stays, so that annexes can still name who looked and ruled."""
        for token in key.tokens:
            self.accounts.revoke_token(key.id, token.id)

    def rename(self, player: Account, name: str) -> Account:
        """Changes a player's name at their own request."""
        if (current := self.accounts.fresh(player.id)) and current.name_locked:
            raise Refusal(Code.FORBIDDEN, "A moderator has locked your name.")
        if self.accounts.rename(player.id, name) is FieldSet.GONE:
            raise no_such_player()
        return player._replace(name=name)

    def erase_account(self, player: Account) -> None:
        # Read afresh, since a suspension may have only just begun.
        if player.external_id is not None and (current := self.accounts.fresh(player.id)):
            self.sanctions.keep(current)
            self.app_users.drop(app_user(player))
        self.accounts.erase(player.id, player.app_id)

    def issue_token(
        self,
        player: Account,
        name: str | None,
        bearer: str = "",
        reservation: Reservation | None = None,
        expires_ms: int | None = None,
    ) -> tuple[Token, str]:
        """Adds a token. They are stored hashed, so a keyed request derives its token, as its replay will."""
        token_id = reservation.id(new_id(self.entropy)) if reservation else new_id(self.entropy)
        # The key is part of it, so that the bearer and the listed id do not give the new token away.
        keyed = (
            reservation
            and reservation.name
            and hmac.digest(bearer.encode(), f"{token_id} {reservation.name}".encode(), "sha256")
        )
        secret = keyed or self.entropy(_SECRET_BYTES)
        text = token_text(player.id, secret)
        token = next((each for each in self._drop_expired(player) if each.id == token_id), None)
        token = token or Token(token_id, hash_of(text), name, self.clock.now_ms(), expires_ms)
        if reservation and token.hash != hash_of(text):
            raise reservation.misused()
        match self.accounts.add_token(player.id, token):
            case FieldSet.FULL:
                raise too_many_tokens()
            case FieldSet.GONE:
                raise Refusal(Code.NOT_FOUND, "The token that this request issued has since ended.")
            case FieldSet.OK:
                return token, text

    def tokens_of(self, player: Account) -> list[Token]:
        self.accounts.store_uses()
        account, now_ms = self.accounts.fresh(player.id), self.clock.now_ms()
        standing = (each for each in (account.tokens if account else ()) if each.stands_at(now_ms))
        return sorted(standing, key=lambda token: (token.created_ms, token.id))

    def expiry(self, lifetime_ms: int | None, issuer: Caller) -> int | None:
        """Gives a new token's end. It never outlives its issuer, whose holder could otherwise undo that."""
        ends = (lifetime_ms and self.clock.now_ms() + lifetime_ms, issuer.expires_ms)
        return min(filter(None, ends), default=None)

    def create_for_app(
        self, app: Account, external_id: str, name: str, reservation: Reservation
    ) -> tuple[Account, bool]:
        """Gives the player for this user of the app, and whether they are new."""
        reserved = reservation.id(new_id(self.entropy))
        player = Account(reserved, Role.PLAYER, name, self.clock.now_ms(), app.app_id, external_id)
        player = player._replace(id=self.app_users.claim(app_user(player), player.id, for_ms=None))
        if not self.accounts.create(self.sanctions.applied_to(player)) and not self.accounts.fresh(player.id):
            self.app_users.drop(app_user(player))
        return self.own_player(app, player.id), player.id == reserved

    def own_player(self, app: Account, player_id: str) -> Account:
        player = self.accounts.fresh(player_id)
        if player is None or player.role is not Role.PLAYER or player.app_id != app.app_id:
            raise no_such_player()
        return player

    def to_seat(self, app: Account, player_id: str, pointer: str) -> Account:
        """Gives the player whom an app names at `pointer` in its request, if they may be seated."""
        try:
            player = self.own_player(app, player_id)
        except Refusal:
            raise invalid(pointer, "Must be one of this app's players.") from None
        if player.suspension_at(self.clock.now_ms()):
            raise invalid(pointer, "That player is suspended.")
        return player

    def known_to(self, who: Account, player_id: str) -> Account:
        """Gives a player of the caller's own app or of none, or one for whom they are staff."""
        player = self.accounts.fresh(player_id)
        if (
            player
            and player.role is Role.PLAYER
            and (who.app_id == player.app_id or who.is_staff_for(player.app_id))
        ):
            return player
        raise no_such_player()

    def _drop_expired(self, player: Account) -> list[Token]:
        """Gives the tokens that stand. The others free their places, and no replay brings one back."""
        account, now_ms, standing = self.accounts.fresh(player.id), self.clock.now_ms(), []
        for token in account.tokens if account else ():
            if token.stands_at(now_ms):
                standing.append(token)
            else:
                self.accounts.revoke_token(player.id, token.id)
        return standing

    def _enrol(self, account: Account, lifetime_ms: int | None = None) -> tuple[Account, str]:
        text = token_text(account.id, self.entropy(_SECRET_BYTES))
        expires_ms = lifetime_ms and account.created_ms + lifetime_ms
        token = Token(new_id(self.entropy), hash_of(text), None, account.created_ms, expires_ms)
        account = account._replace(tokens=(token,))
        self.accounts.create(account)
        return account, text


def app_user(player: Account) -> str:
    """Gives the name under which an app's own id for a user is claimed."""
    return f"{player.app_id} {player.external_id}"


def no_such_player() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such player.")


def too_many_tokens() -> Refusal:
    return Refusal(Code.LIMIT_REACHED, f"A player may hold {MAX_TOKENS} tokens. Revoke one first.")
