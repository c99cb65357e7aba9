"""Blocks, reports, and what moderators do to a player."""

from ninelives.events.annex import Outcome
from ninelives.service.api.schemas.reply_fields import (
    Reply,
    flag,
    integer,
    list_of,
    nested,
    open_enum,
    string,
)
from ninelives.service.moderation.moderation import ActionKind


class Block(Reply):
    player_id = string()
    name = string(null=True)
    blocked_ms = integer()


class Closing(Reply):
    outcome = open_enum(Outcome, null=True)
    note = string(null=True)
    staff_id = string()
    staff_name = string(null=True)
    closed_ms = integer()


class Report(Reply):
    id = string()
    status = open_enum(["open", "closed"])
    player_id = string()
    player_name = string("Their name now.", null=True)
    reported_name = string("Their name when the report was made.", null=True)
    reporter_id = string()
    reporter_name = string(null=True)
    game_id = string(null=True)
    reason = string("Empty if the reporter has been erased.")
    created_ms = integer()
    closing = nested(Closing, null=True)


class Suspension(Reply):
    staff_id = string()
    since_ms = integer()
    until_ms = integer("Null for good.", null=True)
    reason = string(null=True)


class SuspendedPlayer(Suspension):
    player_id = string()
    name = string(null=True)
    staff_name = string(null=True)


class ModeratorAction(Reply):
    action = open_enum(ActionKind)
    staff_id = string("The operator's or the app's key.")
    staff_name = string(null=True)
    at_ms = integer()
    reason = string(null=True)
    until_ms = integer(null=True)
    name = string(null=True)
    old_name = string(null=True)


class ModeratedPlayer(Reply):
    player_id = string()
    name = string(null=True)
    name_locked = flag()
    suspension = nested(Suspension, null=True)
    actions = list_of(ModeratorAction, "Oldest first.")
