"""Players and their tokens, and the keys of staff and apps."""

import hmac

from ninelives.events.store.bounded_hash import FieldSet
from ninelives.service.accounts.accounts import MAX_TOKENS, Account, Role, Token, hash_of, token_text
from ninelives.service.context import Context
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal

_SECRET_BYTES = 24


def sign_up(ctx: Context, name: str) -> tuple[Account, str]:
    if not ctx.settings.open_signup:
        raise Refusal(Code.FORBIDDEN, "Open sign-up is switched off here. Players come through an app.")
    return _enrol(ctx, Account(ctx.new_id(), Role.PLAYER, name, ctx.clock.now_ms()))


def create_key(
    ctx: Context, role: Role, name: str | None, live: bool = False, app_id: str | None = None
) -> tuple[Account, str]:
    """An app's first key founds the app. Further keys name its id, so that it can change keys."""
    if role is Role.APP:
        app_id = app_id or ctx.new_id("app")
    return _enrol(ctx, Account(ctx.new_id("key"), role, name, ctx.clock.now_ms(), app_id, live=live))


def revoke_key(ctx: Context, key: Account) -> None:
    """The account stays, so that annexes can still name who looked and who ruled."""
    for token in key.tokens:
        ctx.accounts.revoke_token(key.id, token.id)


def rename(ctx: Context, player: Account, name: str) -> Account:
    if ctx.accounts.rename(player.id, name) is FieldSet.GONE:
        raise no_such_player()
    return player._replace(name=name)


def erase(ctx: Context, player: Account) -> None:
    if player.external_id is not None:
        ctx.app_users.drop(app_user(player))
    ctx.open_games.erase(player.id)
    ctx.accounts.erase(player.id)


def issue_token(
    ctx: Context, player: Account, name: str | None, bearer: str, reservation: Reservation
) -> tuple[Token, str]:
    """Tokens are stored hashed, so a keyed request derives its token, and a replay can derive it again."""
    token_id = reservation.id(ctx.new_id())
    # The key is part of it, so that the bearer alone, with the listed id, does not give the new token away.
    keyed = reservation.name and hmac.digest(
        bearer.encode(), f"{token_id} {reservation.name}".encode(), "sha256"
    )
    secret = keyed or ctx.entropy(_SECRET_BYTES)
    text = token_text(player.id, secret)
    token = next((each for each in tokens_of(ctx, player) if each.id == token_id), None)
    token = token or Token(token_id, hash_of(text), name, ctx.clock.now_ms())
    if token.hash != hash_of(text):
        raise reservation.misused()
    match ctx.accounts.add_token(player.id, token):
        case FieldSet.FULL:
            raise Refusal(Code.LIMIT_REACHED, f"A player may hold {MAX_TOKENS} tokens. Revoke one first.")
        case FieldSet.GONE:
            raise Refusal(Code.NOT_FOUND, "The token that this request issued has since been revoked.")
        case FieldSet.OK:
            return token, text


def tokens_of(ctx: Context, player: Account) -> list[Token]:
    account = ctx.accounts.fresh(player.id)
    return sorted(account.tokens if account else (), key=lambda token: (token.created_ms, token.id))


def app_user(player: Account) -> str:
    """The name under which an app's own id for a user is claimed."""
    return f"{player.app_id} {player.external_id}"


def no_such_player() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such player.")


def _enrol(ctx: Context, account: Account) -> tuple[Account, str]:
    text = token_text(account.id, ctx.entropy(_SECRET_BYTES))
    account = account._replace(tokens=(Token(ctx.new_id(), hash_of(text), None, account.created_ms),))
    ctx.accounts.create(account)
    return account, text
