"""Registering a webhook, and the messages that it gets."""

from typing import Any

from marshmallow import ValidationError, fields, validate, validates_schema

from ninelives.events.annex import Outcome
from ninelives.projections.state import OVER, PromptKind, Status
from ninelives.service.api.schemas.kinds import (
    Flag,
    Reply,
    Request,
    choice,
    flag,
    given,
    integer,
    list_of,
    millis,
    nested,
    open_enum,
    optional,
    string,
    text,
    whole,
)
from ninelives.service.api.schemas.tournaments import SeatedTable
from ninelives.service.leagues.tournaments.events import CancelReason
from ninelives.service.rules.lobby import MAX_PROMPT_MS
from ninelives.service.webhooks.news import Check
from ninelives.service.webhooks.webhooks import DEFAULT_TOPICS, GONE, WAITS, Topic

MAX_URL_CHARS = 2_000
# Each condition, and the types that it narrows.
CONDITIONS = {
    "prompt_kinds": (Topic.SEAT_MUST_ACT,),
    "unanswered_after_ms": WAITS,
    "when_disconnected": WAITS,
}


class NewWebhook(Request):
    url = text(1, MAX_URL_CHARS, **given(True, "Where to POST the messages."))
    events = fields.List(
        choice(Topic),
        validate=validate.Length(max=len(Topic)),
        **given(False, "By default, `seat.must_act` and `game.over`."),
    )
    prompt_kinds = fields.List(
        choice(PromptKind),
        validate=validate.Length(max=len(PromptKind)),
        **given(False, "Of the prompts, tell of these alone. A check-in or ready check is always told."),
    )
    unanswered_after_ms = whole(
        0,
        MAX_PROMPT_MS,
        **given(
            False,
            "Tell of a prompt or ready check only once it has waited this long for the seat.",
            format="int64",
        ),
    )
    when_disconnected = Flag(
        **given(
            False,
            "Tell of one only when its player is not connected, or else at any `unanswered_after_ms`.",
        )
    )

    @validates_schema
    def _conditions_apply(self, data: dict[str, Any], **_: Any) -> None:
        events = set(data.get("events") or DEFAULT_TOPICS)
        for name, topics in CONDITIONS.items():
            if data.get(name) is not None and data[name] is not False and events.isdisjoint(topics):
                raise ValidationError(f"Needs {' or '.join(topics)} among `events`.", name)


class Webhook(Reply):
    id = string()
    url = string()
    events = list_of(open_enum(Topic))
    created_ms = millis()
    prompt_kinds = optional(list_of(open_enum(PromptKind), "Null for all kinds.", null=True))
    unanswered_after_ms = optional(millis(null=True))
    when_disconnected = optional(flag())
    disabled_ms = optional(millis("When it was switched off. Null while it is on.", null=True))
    disabled_reason = optional(open_enum([GONE], "`gone`: its receiver answered 410.", null=True))


class RegisteredWebhook(Webhook):
    secret = string("Shown only this once. Give it to a Standard Webhooks library to check each message.")


class SeatedPlayer(Reply):
    seat = integer()
    player_id = string()
    external_id = string("The app's own id for this player. Null if the player has been erased.", null=True)


class WebhookPlayer(SeatedPlayer):
    place = optional(integer("1 for the winner. Null if they were still in a cancelled game.", null=True))


class _GameNews(Reply):
    game_id = string()
    version = integer("The game's version then. Drop a message older than one that you have handled.")


class SeatMustAct(SeatedPlayer, _GameNews):
    prompt = integer("The prompt's id. For a check-in or a ready check, the same as `version`.")
    kind = open_enum([*PromptKind, *Check])
    deadline_ms = millis()


class GameOver(_GameNews):
    status = open_enum(status for status in Status if status in OVER)
    winner = integer("A seat. Null if the game was cancelled.", null=True)
    players = list_of(WebhookPlayer, "Bots are left out.")


class PlayerSeated(SeatedPlayer, _GameNews):
    pass


class SeatMustBeReady(SeatedPlayer, _GameNews):
    deadline_ms = millis()


class GameStart(_GameNews):
    players = list_of(SeatedPlayer, "Bots are left out.")


class RematchOffered(SeatedPlayer, _GameNews):
    """`game_id` is the new lobby. The player is the one who is asked, with their seat in the old game."""

    rematch_of = string("The old game.")
    offered_by = nested(SeatedPlayer)


class DisputeNews(SeatedPlayer, _GameNews):
    """The player is the one who complained. There is none if a referee opened the dispute."""

    seat = integer(null=True)
    player_id = string(null=True)
    dispute_id = string()
    seq = integer("The event that is disputed.")


class RulingNews(DisputeNews):
    outcome = open_enum(Outcome)
    voided = flag("Whether the ruling voided the game's result.")


class TournamentNews(Reply):
    tournament_id = string()
    version = integer("The tournament's version then.")


class EntrantNews(TournamentNews):
    player_id = string()
    external_id = string("Null if the player has been erased.", null=True)


class RoundNews(TournamentNews):
    round = integer()


class RoundOpenedNews(RoundNews):
    tables = list_of(SeatedTable)


class CorrectionNews(RoundNews):
    game_id = string("The game that was voided.")


class CancellationNews(TournamentNews):
    reason = open_enum(CancelReason)


class ChangeNews(TournamentNews):
    starts_at_ms = millis(null=True)


class TableDisputeNews(Reply):
    tournament_id = string()
    game_id = string()
    dispute_id = string()


class ReportNews(Reply):
    report_id = string()
    player_id = string("Who is reported.")
    game_id = string(null=True)


class _Message(Reply):
    type = open_enum(Topic)
    timestamp = string("When it happened, in ISO 8601.")


class SeatMustActMessage(_Message):
    """A prompt waits for one of the app's players, or its clock has started again."""

    data = nested(SeatMustAct)


class GameOverMessage(_Message):
    """One of the app's games has finished or been cancelled."""

    data = nested(GameOver)


class PlayerSeatedMessage(_Message):
    """One of the app's players has taken a seat, or been given one."""

    data = nested(PlayerSeated)


class SeatMustBeReadyMessage(_Message):
    """A ready check or a check-in waits for one of the app's players, or its clock has started again."""

    data = nested(SeatMustBeReady)


class GameStartedMessage(_Message):
    """One of the app's games has been dealt."""

    data = nested(GameStart)


class RematchOfferedMessage(_Message):
    """One of the app's players is offered a rematch."""

    data = nested(RematchOffered)


class DisputeOpenedMessage(_Message):
    """A player or a referee has opened a dispute. If the game was running, this comes when it is over."""

    data = nested(DisputeNews)


class DisputeRuledMessage(_Message):
    """Staff have ruled on a dispute. If the game was running, this comes when it is over."""

    data = nested(RulingNews)


class TournamentPlayerEnteredMessage(_Message):
    """A player has entered one of the app's tournaments."""

    data = nested(EntrantNews)


class TournamentPlayerWithdrewMessage(_Message):
    """A player has left a tournament, or been removed from it."""

    data = nested(EntrantNews)


class TournamentRoundOpenedMessage(_Message):
    """A round's tables wait for their players to check in."""

    data = nested(RoundOpenedNews)


class TournamentRoundClosedMessage(_Message):
    """Every table of a round has ended."""

    data = nested(RoundNews)


class TournamentCorrectedMessage(_Message):
    """A game of a tournament was voided, and its standings have changed."""

    data = nested(CorrectionNews)


class TournamentFinishedMessage(_Message):
    """A tournament has had its last round."""

    data = nested(TournamentNews)


class TournamentCancelledMessage(_Message):
    """A tournament was cancelled."""

    data = nested(CancellationNews)


class TournamentChangedMessage(_Message):
    """A tournament's name or starting time was corrected."""

    data = nested(ChangeNews)


class TournamentDisputeMessage(_Message):
    """A dispute was opened in a tournament that the app organises. It comes at once, even during play."""

    data = nested(TableDisputeNews)


class ReportOpenedMessage(_Message):
    """One of the app's players has reported another."""

    data = nested(ReportNews)


MESSAGES = {
    Topic.SEAT_MUST_ACT: SeatMustActMessage,
    Topic.GAME_OVER: GameOverMessage,
    Topic.PLAYER_SEATED: PlayerSeatedMessage,
    Topic.SEAT_MUST_BE_READY: SeatMustBeReadyMessage,
    Topic.GAME_STARTED: GameStartedMessage,
    Topic.REMATCH_OFFERED: RematchOfferedMessage,
    Topic.DISPUTE_OPENED: DisputeOpenedMessage,
    Topic.DISPUTE_RULED: DisputeRuledMessage,
    Topic.TOURNAMENT_PLAYER_ENTERED: TournamentPlayerEnteredMessage,
    Topic.TOURNAMENT_PLAYER_WITHDREW: TournamentPlayerWithdrewMessage,
    Topic.TOURNAMENT_ROUND_OPENED: TournamentRoundOpenedMessage,
    Topic.TOURNAMENT_ROUND_CLOSED: TournamentRoundClosedMessage,
    Topic.TOURNAMENT_CORRECTED: TournamentCorrectedMessage,
    Topic.TOURNAMENT_FINISHED: TournamentFinishedMessage,
    Topic.TOURNAMENT_CANCELLED: TournamentCancelledMessage,
    Topic.TOURNAMENT_CHANGED: TournamentChangedMessage,
    Topic.TOURNAMENT_DISPUTE: TournamentDisputeMessage,
    Topic.REPORT_OPENED: ReportOpenedMessage,
}
