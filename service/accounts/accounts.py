"""Accounts: players, and the keys of staff and apps. Each is one hash, with its tokens stored hashed."""

import hashlib
import hmac
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.store.bounded_hash import FieldSet, delete_field, set_field, unpacked
from ninelives.events.store.claims import REPLAYABLE_MS
from ninelives.events.store.client import BadKey, Script, Store, pairs
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.events.store.write_if import field_is, write_if
from ninelives.service import metrics
from ninelives.service.accounts.changes import CACHE_S, AccountChanges
from ninelives.service.accounts.suspension import Suspension
from ninelives.service.cache import Cache
from ninelives.service.logs import log

MAX_TOKENS = 50
# A token's last use is stored again once it is this old.
LAST_USE_STEP_MS = 60_000
ACCOUNT_ID = re.compile(r"[0-9a-z]{20}")
_TOKEN = re.compile(rf"nl_({ACCOUNT_ID.pattern})_[0-9a-f]{{48}}")
CACHED_ACCOUNTS = 100_000
_KEY_IDS = "nl:{key-ids}"
_BATCH = 200
_PREFIX = "nl:account:"
_TOKEN_FIELD = "token:"
_NOTE_USE = Script(__package__, "note_use")


class Role(StrEnum):
    PLAYER = "player"
    AUDITOR = "auditor"
    OPERATOR = "operator"
    APP = "app"


PLAYERS = frozenset({Role.PLAYER})
STAFF = frozenset({Role.AUDITOR, Role.OPERATOR})


class Token(NamedTuple):
    id: str
    hash: str
    name: str | None
    created_ms: int
    expires_ms: int | None = None
    last_used_ms: int | None = None

    def stands_at(self, now_ms: int) -> bool:
        return self.expires_ms is None or now_ms < self.expires_ms


class Account(NamedTuple):
    id: str
    role: Role
    name: str | None
    created_ms: int
    # The app that this player belongs to, that this key speaks for, or that a staff key is confined to.
    app_id: str | None = None
    external_id: str | None = None
    # Whether a staff key may see the cards of a running game.
    live: bool = False
    tokens: tuple[Token, ...] = ()
    name_locked: bool = False
    # It stays after it has run out.
    suspension: Suspension | None = None

    def suspension_at(self, now_ms: int) -> Suspension | None:
        return self.suspension if self.suspension and self.suspension.stands_at(now_ms) else None

    def is_staff_for(self, app_id: str | None) -> bool:
        return self.role in STAFF and self.app_id in (None, app_id)

    def is_app(self, app_id: str | None) -> bool:
        return self.role is Role.APP and self.app_id == app_id


class Caller(NamedTuple):
    account: Account
    token_id: str

    @property
    def expires_ms(self) -> int | None:
        return next(each.expires_ms for each in self.account.tokens if each.id == self.token_id)


class UnreadableAccount(ValueError):
    """An account cannot be read, because its hash was changed in Redis."""


class _CachedAccount(NamedTuple):
    read_s: float
    account: Account | None
    readable: bool = True


def token_text(account_id: str, secret: bytes) -> str:
    """Makes a token. The account's id is in it, so that finding the account takes no index."""
    return f"nl_{account_id}_{secret[:24].hex()}"


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Accounts:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._uses: dict[tuple[str, str], int] = {}
        self._cache: Cache[_CachedAccount] = Cache(CACHED_ACCOUNTS)
        self._used_ms: Cache[int] = Cache(CACHED_ACCOUNTS)
        self.changes = AccountChanges(store, clock)
        self.forget = self._cache.drop

    def authenticate(self, token: str) -> Caller | None:
        if not (match := _TOKEN.fullmatch(token)):
            return None
        token_hash = hash_of(token)
        return self._caller(match[1], lambda held: hmac.compare_digest(held.hash, token_hash))

    def holding(self, account_id: str, token_id: str) -> Caller | None:
        """Gives the caller, if that token of theirs still stands. Refuses one who is suspended."""
        if caller := self._caller(account_id, lambda held: held.id == token_id):
            self.require_unsuspended(caller.account)
        return caller

    def require_unsuspended(self, account: Account) -> None:
        if account.suspension and account.suspension.stands_at(self._clock.now_ms()):
            raise account.suspension.refusal()

    def get(self, account_id: str) -> Account | None:
        read = self._trusted(account_id) or self._load([account_id])[account_id]
        if not read.readable:
            raise UnreadableAccount(f"account {account_id} cannot be read")
        return read.account

    def fresh(self, account_id: str) -> Account | None:
        self.forget(account_id)
        return self.get(account_id) if ACCOUNT_ID.fullmatch(account_id) else None

    def many(self, account_ids: Iterable[str]) -> dict[str, Account | None]:
        """Reads accounts, at most CACHE_S out of date. One that cannot be read is None."""
        found: dict[str, Account | None] = {}
        missing = []
        for account_id in account_ids:
            if read := self._trusted(account_id):
                found[account_id] = read.account
            else:
                missing.append(account_id)
        if missing:
            found |= {account_id: read.account for account_id, read in self._load(missing).items()}
        return found

    def create(self, account: Account) -> bool:
        """Stores a new account. False if it exists, or was erased lately."""
        if account.role is not Role.PLAYER:
            self._store.write("SADD", _KEY_IDS, account.id)
        profile = {
            name: getattr(account, name) for name in ("role", "created_ms", "app_id", "external_id", "live")
        }
        tokens = [part for token in account.tokens for part in _stored(token)]
        restraints = [part for pair in _moderated_fields(account).items() for part in pair]
        key, name = _key(account.id), account.name or ""
        write = ("HSET", key, "profile", orjson.dumps(profile), "name", name, *tokens, *restraints)
        is_new = ("EXISTS", key, _erased(account.id)), 0
        created = write_if(self._store, [is_new], [write]) is not None
        self.forget(account.id)
        return created

    def rename(self, account_id: str, name: str) -> FieldSet:
        return self._set_field(account_id, "name", name)

    def amend(self, before: Account, after: Account, also: list[list[str]]) -> bool:
        """Stores what a moderator has changed, with writes to the same slot. False if it is gone."""
        key, old, new = _key(before.id), _moderated_fields(before), _moderated_fields(after)
        writes = [["HDEL", key, field] for field in old.keys() - new.keys()]
        writes += [["HSET", key, field, value] for field, value in new.items() - old.items()]
        if (before.name, before.name_locked) != (after.name, after.name_locked):
            writes.append(["HSET", key, "name", after.name or ""])
        profile = self._store.call("HGET", key, "profile")
        with self._changing(before.id):
            unchanged = field_is(key, "profile", profile)
            return profile is not None and write_if(self._store, [unchanged], writes + also) is not None

    def add_token(self, account_id: str, token: Token) -> FieldSet:
        return self._set_field(account_id, *_stored(token))

    def revoke_token(self, account_id: str, token_id: str) -> None:
        with self._changing(account_id):
            delete_field(self._store, _key(account_id), _TOKEN_FIELD + token_id)

    def refresh(self) -> None:
        """Drops changed accounts from the cache, and stores the uses of tokens. It runs once a second."""
        for account_id in self.changes.read():
            self.forget(account_id)
        self.store_uses()

    def store_uses(self) -> None:
        uses, self._uses = list(self._uses.items()), {}
        for start in range(0, len(uses), _BATCH):
            commands = [
                _NOTE_USE([_key(account_id)], _TOKEN_FIELD + token_id, used_ms)
                for (account_id, token_id), used_ms in uses[start : start + _BATCH]
            ]
            self._store.batch(commands, partial=True)

    def erase(self, account_id: str, app_id: str | None = None) -> None:
        # Marked first, so that a replay of the request that made the account cannot bring it back.
        self._store.write("SET", _erased(account_id), app_id or "", "PX", REPLAYABLE_MS)
        with self._changing(account_id):
            self._store.write("DEL", _key(account_id))

    def was_erased_from(self, app_id: str, account_id: str) -> bool:
        """Whether it was a player of that app, and is gone since lately."""
        marked = self._store.call("GET", _erased(account_id)) == app_id.encode()
        return marked and self.fresh(account_id) is None

    def erased_within(self, account_id: str, ms: int) -> bool:
        return bool(self._store.call("PTTL", _erased(account_id)) > REPLAYABLE_MS - ms)

    def many_fresh(self, account_ids: list[str]) -> dict[str, Account | None]:
        for account_id in account_ids:
            self.forget(account_id)
        return self.many(account_ids)

    def missing(self, account_ids: list[str]) -> set[str]:
        return {account_id for account_id, account in self.many_fresh(account_ids).items() if account is None}

    def suspended(self, account_ids: Iterable[str]) -> set[str]:
        found, now_ms = self.many(account_ids), self._clock.now_ms()
        return {key for key, account in found.items() if account and account.suspension_at(now_ms)}

    def barred(self, account_ids: list[str]) -> set[str]:
        """Gives those who are erased or suspended, read afresh."""
        return self.missing(account_ids) | self.suspended(account_ids)

    def key_accounts(self) -> list[Account]:
        """Lists staff and app keys, revoked ones too, oldest first."""
        key_ids = [each.decode() for each in self._store.call("SMEMBERS", _KEY_IDS)]
        found = (read.account for read in self._load(key_ids).values())
        return sorted(filter(None, found), key=lambda account: account.created_ms)

    def ids(self) -> Iterator[str]:
        """Lists every account, some perhaps twice."""
        return (key[len(_PREFIX) + 1 : -1] for key in self._store.scan(_key("*")))

    def _caller(self, account_id: str, is_theirs: Callable[[Token], bool]) -> Caller | None:
        # A token that the cached account lacks may have just been issued by another process.
        for read in (self.get, self.fresh):
            if (account := read(account_id)) and (token := next(filter(is_theirs, account.tokens), None)):
                if not token.stands_at(now_ms := self._clock.now_ms()):
                    return None
                if now_ms - (self._used_ms.get(token.hash) or token.last_used_ms or 0) >= LAST_USE_STEP_MS:
                    self._used_ms.put(token.hash, now_ms)
                    self._uses[account_id, token.id] = now_ms
                return Caller(account, token.id)
        return None

    def _trusted(self, account_id: str) -> _CachedAccount | None:
        cached, now_s = self._cache.get(account_id), time.monotonic()
        if cached is None or cached.read_s > now_s - CACHE_S:
            return cached
        # The making of an account is not listed as a change.
        return cached if cached.account and cached.read_s > self.changes.trusted_from_s(now_s) else None

    def _load(self, account_ids: list[str]) -> dict[str, _CachedAccount]:
        read_s, found, replies = time.monotonic(), {}, []
        # A few at a time, so that a web process goes on serving.
        for start in range(0, len(account_ids), _BATCH):
            commands = [("HGETALL", _key(each)) for each in account_ids[start : start + _BATCH]]
            replies += self._store.batch(commands, partial=True)
        for account_id, reply in zip(account_ids, replies, strict=True):
            try:
                # One that failed is asked for alone, to learn why.
                stored = self._store.call("HGETALL", _key(account_id)) if reply is None else reply
                found[account_id] = _CachedAccount(read_s, _parsed(account_id, pairs(stored)))
            except (BadKey, *MISSHAPEN):
                metrics.UNREADABLE_ACCOUNTS.inc()
                log.error("account_unreadable", account_id=account_id)
                found[account_id] = _CachedAccount(read_s, None, readable=False)
            self._cache.put(account_id, found[account_id])
        return found

    def _set_field(self, account_id: str, field: str, value: str | bytes) -> FieldSet:
        # Beside its tokens, the hash holds the profile, the name and what moderators have set.
        account = self.many([account_id])[account_id]
        most = MAX_TOKENS + 2 + len(_moderated_fields(account) if account else ())
        with self._changing(account_id):
            return set_field(self._store, _key(account_id), field, value, most, must_exist=True)

    @contextmanager
    def _changing(self, account_id: str) -> Iterator[None]:
        """Announces a change, also beforehand, in case this process dies just after making it."""
        self.changes.announce(account_id)
        try:
            yield
        finally:
            self.forget(account_id)
        with suppress(Unavailable):
            self.changes.announce(account_id)


def _key(account_id: str) -> str:
    return f"{_PREFIX}{{{account_id}}}"


def _erased(account_id: str) -> str:
    return f"nl:erased:{{{account_id}}}"


def _stored(token: Token) -> tuple[str, bytes]:
    fields = {name: value for name, value in token._asdict().items() if name != "id"}
    return _TOKEN_FIELD + token.id, orjson.dumps(fields)


def _moderated_fields(account: Account) -> dict[str, str]:
    """Gives the fields that moderators set. A locked name has its own, which no rename can replace."""
    fields = {"locked_name": account.name or ""} if account.name_locked else {}
    if account.suspension:
        fields["suspension"] = orjson.dumps(account.suspension._asdict()).decode()
    return fields


def _parsed(account_id: str, stored: dict[str, bytes]) -> Account | None:
    if not stored:
        return None
    profile = orjson.loads(stored["profile"])
    tokens = []
    for field, packed in stored.items():
        if field.startswith(_TOKEN_FIELD):
            fields = {name: value for name, value in orjson.loads(packed).items() if name in Token._fields}
            tokens.append(Token(field.removeprefix(_TOKEN_FIELD), **fields))
    return Account(
        account_id,
        Role(profile["role"]),
        stored.get("locked_name", stored["name"]).decode() or None,
        profile["created_ms"],
        profile["app_id"],
        profile["external_id"],
        profile["live"],
        tuple(tokens),
        "locked_name" in stored,
        unpacked(Suspension, stored["suspension"]) if "suspension" in stored else None,
    )
