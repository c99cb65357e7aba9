"""What a backup holds, and the line of JSON for each thing. docs/storage.md specifies these for good."""

import re
from typing import Any, NamedTuple

import orjson

from ninelives.events.canonical import canonical
from ninelives.events.chain import Json
from ninelives.events.signing import key_id_of
from ninelives.events.store import keys
from ninelives.events.store.stored_game import StoredGame, stored_game_from
from ninelives.service.accounts.accounts import ACCOUNT_ID, MAX_TOKENS, Account, Role, Token
from ninelives.service.accounts.sanctions import Sanction
from ninelives.service.accounts.suspension import Suspension
from ninelives.service.audit.faults import quoted
from ninelives.service.audit.ledger_entries import entry_from
from ninelives.service.audit.notes import Checkpoint, checkpoint_from
from ninelives.service.audit.shapes import Shape, is_hex, misfit
from ninelives.service.audit.tiles import WIDTH
from ninelives.service.backup.league_lines import LeagueItem, PlayerActions, PlayerBlocks
from ninelives.service.backup.ledger_lines import LedgerEntries
from ninelives.service.leagues.tournaments.repository import StoredTournament
from ninelives.service.moderation.moderation import Action
from ninelives.service.moderation.reports import Report
from ninelives.service.webhooks.outbox import Message
from ninelives.service.webhooks.webhooks import Webhook


class SigningKey(NamedTuple):
    public_key: str


class AppWebhook(NamedTuple):
    app_id: str
    webhook: Webhook


class PendingMessage(NamedTuple):
    id: str
    message: Message


class Omitted(NamedTuple):
    """Something that was damaged in the store, and so is not in the backup."""

    kind: str
    id: str
    reason: str


Item = (
    SigningKey
    | LedgerEntries
    | Checkpoint
    | StoredGame
    | Account
    | AppWebhook
    | PendingMessage
    | LeagueItem
    | Omitted
)


class Misshapen(ValueError):
    """The message says what is wrong with a line."""


def line_of(item: Item) -> Json:
    """Fields are named one by one, so that a change to a type in memory cannot change the format."""
    match item:
        case SigningKey(public_key):
            return {"type": "signing_key", "key_id": key_id_of(public_key), "public_key": public_key}
        case LedgerEntries(leaves):
            return {"type": "ledger_entries", "entries": [orjson.loads(leaf) for leaf in leaves]}
        case Checkpoint():
            return {"type": "ledger_checkpoint", "checkpoint": str(item)}
        case StoredGame():
            return {"type": "game", "record": item.to_json()}
        case Account():
            tokens = sorted(item.tokens, key=lambda token: (token.created_ms, token.id))
            return {
                "type": "account",
                "id": item.id,
                "role": item.role.value,
                "name": item.name,
                "created_ms": item.created_ms,
                "app_id": item.app_id,
                "external_id": item.external_id,
                "live": item.live,
                "tokens": [
                    {"id": each.id, "sha256": each.hash, "name": each.name, "created_ms": each.created_ms}
                    | _if_set(each, _TOKEN_IF_SET)
                    for each in tokens
                ],
                **({"name_locked": True} if item.name_locked else {}),
                **({"suspension": _fields(item.suspension, _SUSPENSION)} if item.suspension else {}),
            }
        case AppWebhook(app_id, webhook):
            return {
                "type": "webhook",
                "app_id": app_id,
                "id": webhook.id,
                "url": webhook.url,
                "events": webhook.events,
                "secret": webhook.secret,
                "created_ms": webhook.created_ms,
                **_if_set(webhook, _WEBHOOK_IF_SET),
            }
        case PendingMessage(message_id, message):
            fields = {name: getattr(message, name) for name in _MESSAGE}
            return {"type": "webhook_message", "id": message_id, **fields}
        case StoredTournament():
            removed = {"removed": list(item.removed)} if item.removed else {}
            return {"type": "tournament", **_fields(item, _SHAPES["tournament"]), **removed}
        case Sanction(sanction_id, suspension, name_locked):
            kept = {"suspension": _fields(suspension, _SUSPENSION)} if suspension else {}
            return {"type": "sanction", "id": sanction_id, "name_locked": name_locked, **kept}
        case PlayerBlocks(player_id, blocked):
            return {"type": "blocks", "player_id": player_id, "blocked": blocked}
        case PlayerActions(player_id, actions):
            return {
                "type": "moderation",
                "player_id": player_id,
                "actions": [_fields(each, _ACTION) for each in actions],
            }
        case Report():
            return {"type": "report", **_fields(item, _SHAPES["report"]), **_if_set(item, _IF_SET["report"])}
        case Omitted(kind, item_id, reason):
            return {"type": "omitted", "kind": kind, "id": item_id, "reason": reason}


def item_from(line: Json) -> Item:
    """Raises Misshapen, or Damaged for a game. It checks shapes, and leaves a game's chains to the caller."""
    kind = line["type"]
    if kind not in _SHAPES:
        raise Misshapen(f"its type, {quoted(kind)}, is not one that this release knows")
    _require(line, {"type": _TEXT, **_SHAPES[kind]}, f"the {kind}", _IF_SET.get(kind))
    match kind:
        case "signing_key":
            if line["key_id"] != key_id_of(line["public_key"]):
                raise Misshapen("the signing key does not match its id")
            return SigningKey(line["public_key"])
        case "ledger_entries" | "ledger_checkpoint":
            return _ledger_item(line)
        case "game":
            game_id = line["record"].get("game_id")
            if type(game_id) is not str or not keys.GAME_ID.fullmatch(game_id):
                raise Misshapen("the record has no game id")
            return stored_game_from(game_id, line["record"])
        case "account":
            for token in line["tokens"]:
                _require(token, _TOKEN, "a token", _TOKEN_IF_SET)
            if "suspension" in line:
                _require(line["suspension"], _SUSPENSION, "its suspension")
            return Account(
                line["id"],
                Role(line["role"]),
                line["name"],
                line["created_ms"],
                line["app_id"],
                line["external_id"],
                line["live"],
                tuple(
                    Token(t["id"], t["sha256"], t["name"], t["created_ms"], *map(t.get, _TOKEN_IF_SET))
                    for t in line["tokens"]
                ),
                line.get("name_locked", False),
                Suspension(**line["suspension"]) if "suspension" in line else None,
            )
        case "webhook":
            webhook = Webhook(line["id"], line["url"], line["events"], line["secret"], line["created_ms"])
            later = {name: line[name] for name in _WEBHOOK_IF_SET if name in line}
            return AppWebhook(line["app_id"], webhook._replace(**later))
        case "webhook_message":
            return PendingMessage(line["id"], Message(**{name: line[name] for name in _MESSAGE}))
        case "tournament":
            stored = StoredTournament(**{name: line[name] for name in _SHAPES[kind]})
            return stored._replace(removed=tuple(line.get("removed", ())))
        case "sanction":
            if "suspension" in line:
                _require(line["suspension"], _SUSPENSION, "its suspension")
            suspension = Suspension(**line["suspension"]) if "suspension" in line else None
            return Sanction(line["id"], suspension, line["name_locked"])
        case "blocks":
            return PlayerBlocks(line["player_id"], line["blocked"])
        case "moderation":
            for action in line["actions"]:
                _require(action, _ACTION, "an action")
            return PlayerActions(line["player_id"], [Action(**each) for each in line["actions"]])
        case "report":
            return Report(**{name: value for name, value in line.items() if name in Report._fields})
        case _:
            return Omitted(line["kind"], line["id"], line["reason"])


def _ledger_item(line: Json) -> LedgerEntries | Checkpoint:
    try:
        if "checkpoint" in line:
            return checkpoint_from(line["checkpoint"])
        if not all(map(entry_from, line["entries"])):
            raise ValueError("an entry is of a kind that this release does not know")
        return LedgerEntries([canonical(each) for each in line["entries"]])
    except ValueError as error:
        raise Misshapen(f"the ledger cannot be read: {error}") from None


def _fields(item: object, shape: Shape) -> Json:
    return {name: getattr(item, name) for name in shape}


def _if_set(item: object, shape: Shape) -> Json:
    return {name: getattr(item, name) for name in shape if getattr(item, name) is not None}


def _require(value: Any, shape: Shape, subject: str, if_set: Shape | None = None) -> None:
    if if_set and type(value) is dict:
        shape = {**shape, **{name: test for name, test in if_set.items() if name in value}}
    if reason := misfit(value, shape, subject):
        raise Misshapen(reason)


_TEXT = (lambda value: type(value) is str, "a string")
_TEXT_OR_NULL = (lambda value: value is None or type(value) is str, "a string or null")
_TIME = (lambda value: type(value) is int and 0 <= value < 2**53, "a time in milliseconds")
_ID = (lambda value: type(value) is str and ACCOUNT_ID.fullmatch(value), "an id")
_HEX = (lambda value: is_hex(value, 64), "64 lower-case hex digits")
_FLAG = (lambda value: type(value) is bool, "true or false")
_TEXTS = (lambda value: type(value) is list and all(type(each) is str for each in value), "a list of strings")
_TIME_OR_NULL = (lambda value: value is None or _TIME[0](value), "a time in milliseconds, or null")
_ID_OR_NULL = (lambda value: value is None or _ID[0](value), "an id or null")
_GAME_ID = (
    lambda value: type(value) is str and keys.GAME_ID.fullmatch(value),
    "an id that names a partition",
)
_OBJECT = (lambda value: type(value) is dict, "an object")
_LIST = (lambda value: type(value) is list and len(value) > 0, "a list that is not empty")
_SUSPENSION: Shape = {"staff_id": _ID, "since_ms": _TIME, "until_ms": _TIME_OR_NULL, "reason": _TEXT_OR_NULL}
_ACTION: Shape = {
    "action": _TEXT,
    "staff_id": _ID,
    "at_ms": _TIME,
    "until_ms": _TIME_OR_NULL,
    **dict.fromkeys(("reason", "name", "old_name"), _TEXT_OR_NULL),
}
_TOKEN: Shape = {"id": _ID, "sha256": _HEX, "name": _TEXT_OR_NULL, "created_ms": _TIME}
_MESSAGE_ID = re.compile(rf"{keys.GAME_ID.pattern}_[0-9a-z_]+")
_MESSAGE: Shape = {
    "app_id": _ID,
    "webhook_id": _ID,
    "body": _TEXT,
    "made_ms": _TIME,
    "attempts": (_TIME[0], "a whole number"),
}
# Fields that a line has only where they are set.
_TOKEN_IF_SET: Shape = {"expires_ms": _TIME, "last_used_ms": _TIME}
_WEBHOOK_IF_SET: Shape = {
    "disabled_ms": _TIME,
    "disabled_reason": _TEXT,
    "prompt_kinds": _TEXTS,
    "unanswered_after_ms": _TIME,
    "when_disconnected": _FLAG,
}
_IF_SET: dict[str, Shape] = {
    "webhook": _WEBHOOK_IF_SET,
    "account": {"name_locked": _FLAG, "suspension": _OBJECT},
    "sanction": {"suspension": _OBJECT},
    "tournament": {"removed": _TEXTS},
    "report": {"reported_name": _TEXT},
}
_SHAPES: dict[str, Shape] = {
    "signing_key": {"key_id": _TEXT, "public_key": _HEX},
    "ledger_entries": {
        "entries": (lambda value: type(value) is list and len(value) <= WIDTH, f"a list of at most {WIDTH}")
    },
    "ledger_checkpoint": {"checkpoint": _TEXT},
    "game": {"record": _OBJECT},
    "account": {
        "id": _ID,
        "role": (lambda value: value in tuple(Role), " or ".join(Role)),
        "name": _TEXT_OR_NULL,
        "created_ms": _TIME,
        "app_id": _ID_OR_NULL,
        "external_id": _TEXT_OR_NULL,
        "live": _FLAG,
        "tokens": (
            lambda value: type(value) is list and len(value) <= MAX_TOKENS,
            f"a list of at most {MAX_TOKENS}",
        ),
    },
    "webhook": {
        "app_id": _ID,
        "id": _ID,
        "url": _TEXT,
        "events": _TEXTS,
        "secret": _TEXT,
        "created_ms": _TIME,
    },
    "webhook_message": {
        "id": (lambda value: type(value) is str and _MESSAGE_ID.fullmatch(value), "a message's id"),
        **_MESSAGE,
    },
    "tournament": {
        "id": _GAME_ID,
        "name": _TEXT,
        "told": (_TIME[0], "a whole number"),
        "events": _LIST,
        "receipt": _OBJECT,
    },
    "blocks": {
        "player_id": _ID,
        "blocked": (
            lambda value: type(value) is dict and all(_ID[0](key) and _TIME[0](value[key]) for key in value),
            "an object of ids and times",
        ),
    },
    "moderation": {"player_id": _ID, "actions": _LIST},
    "sanction": {"id": _HEX, "name_locked": _FLAG},
    "report": {
        "id": _GAME_ID,
        "app_id": _ID_OR_NULL,
        "reporter_id": _ID,
        "player_id": _ID,
        "game_id": _ID_OR_NULL,
        "reason": _TEXT,
        "created_ms": _TIME,
        "closed_ms": _TIME_OR_NULL,
        "staff_id": _ID_OR_NULL,
        "outcome": _TEXT_OR_NULL,
        "note": _TEXT_OR_NULL,
    },
    "omitted": {"kind": _TEXT, "id": _TEXT, "reason": _TEXT},
}
