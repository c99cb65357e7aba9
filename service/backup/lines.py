"""The lines of a backup, which docs/storage.md specifies for good.

They are declared apart from the types in memory, so that a change to those cannot change the format.
A field that has a default is written only where it is set.
"""

from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta
from msgspec.structs import asdict

from ninelives.events.canonical import canonical
from ninelives.events.signing import key_id_of
from ninelives.events.store.keys import GAME_ID
from ninelives.events.store.stored_game import StoredGame, stored_game_from
from ninelives.service.accounts.accounts import ACCOUNT_ID, Account, Role, Token
from ninelives.service.accounts.sanctions import Sanction
from ninelives.service.accounts.suspension import Suspension
from ninelives.service.audit.validation import Hash, Whole
from ninelives.service.leagues.tournaments.repository import StoredTournament
from ninelives.service.ledger.formats.entries import entry_from
from ninelives.service.moderation.moderation import Action
from ninelives.service.moderation.reports import Report
from ninelives.service.webhooks.outbox import Message
from ninelives.service.webhooks.webhooks import Webhook

Id = Annotated[str, Meta(pattern=rf"^{ACCOUNT_ID.pattern}\Z")]
# These two begin with their partition.
GameId = Annotated[str, Meta(pattern=rf"^{GAME_ID.pattern}\Z")]
MessageId = Annotated[str, Meta(pattern=rf"^{GAME_ID.pattern}_[0-9a-z_]+\Z")]


class Fields(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    @classmethod
    def checked(cls, **fields: Any) -> Self:
        """Makes one under the checks of a restore, so that a backup holds nothing that a restore refuses."""
        return msgspec.convert(fields, cls)


class TokenFields(Fields):
    id: Id
    sha256: Hash
    name: str | None
    created_ms: Whole
    expires_ms: Whole | None = None
    last_used_ms: Whole | None = None


class SuspensionFields(Fields):
    staff_id: Id
    since_ms: Whole
    until_ms: Whole | None
    reason: str | None


class ActionFields(Fields):
    action: str
    staff_id: Id
    at_ms: Whole
    until_ms: Whole | None
    reason: str | None
    name: str | None
    old_name: str | None


class SigningKeyLine(Fields, tag="signing_key"):
    key_id: str
    public_key: Hash

    def __post_init__(self) -> None:
        if self.key_id != key_id_of(self.public_key):
            raise ValueError("the signing key does not match its id")


class LedgerEntriesLine(Fields, tag="ledger_entries"):
    entries: list[dict[str, Any]]

    def leaves(self) -> list[bytes]:
        if not all(map(entry_from, self.entries)):
            raise ValueError("an entry of the ledger is of a kind that this release does not know")
        return [canonical(each) for each in self.entries]


class CheckpointLine(Fields, tag="ledger_checkpoint"):
    checkpoint: str


class GameLine(Fields, tag="game"):
    record: dict[str, Any]

    def game(self) -> StoredGame:
        """Gives the game with its chains unchecked."""
        game_id = self.record.get("game_id")
        if type(game_id) is not str or not GAME_ID.fullmatch(game_id):
            raise ValueError("the record has no game id")
        return stored_game_from(game_id, self.record)


class TournamentLine(Fields, tag="tournament"):
    id: GameId
    name: str
    told: Whole
    events: Annotated[list[Any], Meta(min_length=1)]
    receipt: dict[str, Any]
    removed: tuple[str, ...] = ()

    def tournament(self) -> StoredTournament:
        return StoredTournament(**asdict(self))


class AccountLine(Fields, tag="account"):
    id: Id
    role: Role
    name: str | None
    created_ms: Whole
    app_id: Id | None
    external_id: str | None
    live: bool
    tokens: list[TokenFields]
    name_locked: bool = False
    suspension: SuspensionFields | None = None

    @classmethod
    def of(cls, account: Account) -> Self:
        tokens = [each._asdict() for each in sorted(account.tokens, key=lambda t: (t.created_ms, t.id))]
        for token in tokens:
            token["sha256"] = token.pop("hash")
        return cls.checked(**_with_suspension(account) | {"tokens": tokens})

    def account(self) -> Account:
        tokens = tuple(
            Token(t.id, t.sha256, t.name, t.created_ms, t.expires_ms, t.last_used_ms) for t in self.tokens
        )
        return Account(**asdict(self))._replace(tokens=tokens, suspension=_suspension(self.suspension))


class SanctionLine(Fields, tag="sanction"):
    id: Hash
    name_locked: bool
    suspension: SuspensionFields | None = None

    @classmethod
    def of(cls, sanction: Sanction) -> Self:
        return cls.checked(**_with_suspension(sanction))

    def sanction(self) -> Sanction:
        return Sanction(self.id, _suspension(self.suspension), self.name_locked)


class BlocksLine(Fields, tag="blocks"):
    player_id: Id
    # When each was blocked.
    blocked: dict[Id, Whole]


class ModerationLine(Fields, tag="moderation"):
    player_id: Id
    actions: Annotated[list[ActionFields], Meta(min_length=1)]

    def history(self) -> list[Action]:
        return [Action(**asdict(each)) for each in self.actions]


class ReportLine(Fields, tag="report"):
    id: GameId
    app_id: Id | None
    reporter_id: Id
    player_id: Id
    game_id: Id | None
    reason: str
    created_ms: Whole
    closed_ms: Whole | None
    staff_id: Id | None
    outcome: str | None
    note: str | None
    reported_name: str | None = None

    def report(self) -> Report:
        return Report(**asdict(self))


class WebhookLine(Fields, tag="webhook"):
    app_id: Id
    id: Id
    url: str
    events: list[str]
    secret: str
    created_ms: Whole
    disabled_ms: Whole | None = None
    disabled_reason: str | None = None
    prompt_kinds: list[str] | None = None
    unanswered_after_ms: Whole | None = None
    when_disconnected: bool | None = None

    def webhook(self) -> Webhook:
        return Webhook(**{name: getattr(self, name) for name in Webhook._fields})


class MessageLine(Fields, tag="webhook_message"):
    id: MessageId
    app_id: Id
    webhook_id: Id
    body: str
    made_ms: Whole
    attempts: Whole

    def message(self) -> Message:
        return Message(**{name: getattr(self, name) for name in Message._fields})


class OmittedLine(Fields, tag="omitted"):
    """Something that was damaged in the store, and so is not in the backup."""

    kind: str
    id: str
    reason: str


class EndLine(Fields, tag="end"):
    counts: dict[str, int]
    sha256: str


Line = (
    SigningKeyLine
    | LedgerEntriesLine
    | CheckpointLine
    | GameLine
    | TournamentLine
    | AccountLine
    | SanctionLine
    | BlocksLine
    | ModerationLine
    | ReportLine
    | WebhookLine
    | MessageLine
    | OmittedLine
)


def type_of(line: Line) -> str:
    return str(line.__struct_config__.tag)


def _with_suspension(holder: Account | Sanction) -> dict[str, Any]:
    return holder._asdict() | {"suspension": holder.suspension and holder.suspension._asdict()}


def _suspension(fields: SuspensionFields | None) -> Suspension | None:
    return Suspension(**asdict(fields)) if fields else None
