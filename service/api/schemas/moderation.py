"""Blocks, reports, and what moderators do to a player."""

from marshmallow import fields, validate

from ninelives.events.annex import Outcome
from ninelives.service.api.schemas import queries
from ninelives.service.api.schemas.kinds import (
    MAX_SAFE,
    Flag,
    Name,
    Reply,
    Request,
    choice,
    flag,
    given,
    list_of,
    millis,
    nested,
    open_enum,
    prose,
    string,
    text,
    whole,
)
from ninelives.service.moderation.moderation import ActionKind


class NewReport(Request):
    player_id = text(1, 64, **given(True, "Who is reported. They are not told."))
    game_id = text(1, 64, **given(False, "A game of theirs that it is about."))
    reason = prose(**given(True, "In the reporter's own words.", "Their name is an insult."))


class ReportClosing(Request):
    outcome = choice(Outcome, **given(False, "Whether the report stands."))
    note = prose(**given(False, "For other moderators.", "Renamed and locked."))


class ReportsQuery(queries.PageQuery):
    status = fields.String(
        validate=validate.OneOf(["open", "closed"]),
        load_default="open",
        metadata={"description": "Which reports to list."},
    )


class Reinstatement(Request):
    reason = prose(**given(False, "For other moderators.", "Appeal upheld."))


class NewSuspension(Request):
    reason = prose(**given(False, "The player is shown this.", "Abusive name."))
    until_ms = whole(0, MAX_SAFE, **given(False, "When it ends. For good by default.", format="int64"))


class Renaming(Reinstatement):
    name = Name(**given(False, "To change a locked name, send `name_locked` too.", "Player one"))
    name_locked = Flag(**given(False, "Whether the player is kept from changing it."))


class Block(Reply):
    player_id = string()
    name = string(null=True)
    blocked_ms = millis()


class Closing(Reply):
    outcome = open_enum(Outcome, null=True)
    note = string(null=True)
    staff_id = string()
    staff_name = string(null=True)
    closed_ms = millis()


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
    created_ms = millis()
    closing = nested(Closing, null=True)


class Suspension(Reply):
    staff_id = string()
    since_ms = millis()
    until_ms = millis("Null for good.", null=True)
    reason = string(null=True)


class SuspendedPlayer(Suspension):
    player_id = string()
    name = string(null=True)
    staff_name = string(null=True)


class ModeratorAction(Reply):
    action = open_enum(ActionKind)
    staff_id = string("The operator's or the app's key.")
    staff_name = string(null=True)
    at_ms = millis()
    reason = string(null=True)
    until_ms = millis(null=True)
    name = string(null=True)
    old_name = string(null=True)


class ModeratedPlayer(Reply):
    player_id = string()
    name = string(null=True)
    name_locked = flag()
    suspension = nested(Suspension, null=True)
    actions = list_of(ModeratorAction, "Oldest first.")
