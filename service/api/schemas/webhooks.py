"""A webhook, and the messages that it gets."""

from ninelives.events.annex import Outcome
from ninelives.projections.state import OVER, PromptKind, Status
from ninelives.service.api.schemas.reply_fields import (
    Reply,
    flag,
    integer,
    list_of,
    nested,
    open_enum,
    optional,
    string,
)
from ninelives.service.api.schemas.tournaments import SeatedTable
from ninelives.service.leagues.tournaments.events import CancelReason
from ninelives.service.webhooks.news import Check
from ninelives.service.webhooks.webhooks import GONE, Topic


class Webhook(Reply):
    id = string()
    url = string()
    events = list_of(open_enum(Topic))
    created_ms = integer()
    prompt_kinds = optional(list_of(open_enum(PromptKind), "Null for all kinds.", null=True))
    unanswered_after_ms = optional(integer(null=True))
    when_disconnected = optional(flag())
    disabled_ms = optional(integer("When it was switched off. Null while it is on.", null=True))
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
    deadline_ms = integer()


class GameOver(_GameNews):
    status = open_enum(status for status in Status if status in OVER)
    winner = integer("A seat. Null if the game was cancelled.", null=True)
    players = list_of(WebhookPlayer, "Bots are left out.")


class PlayerSeated(SeatedPlayer, _GameNews):
    pass


class SeatMustBeReady(SeatedPlayer, _GameNews):
    deadline_ms = integer()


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
    starts_at_ms = integer(null=True)


class TableDisputeNews(Reply):
    tournament_id = string()
    game_id = string()
    dispute_id = string()


class ReportNews(Reply):
    report_id = string()
    player_id = string("Who is reported.")
    game_id = string(null=True)


_NEWS: dict[Topic, tuple[type[Reply], str]] = {
    Topic.SEAT_MUST_ACT: (
        SeatMustAct,
        "A prompt waits for one of the app's players, or its clock has started again.",
    ),
    Topic.GAME_OVER: (GameOver, "One of the app's games has finished or been cancelled."),
    Topic.PLAYER_SEATED: (PlayerSeated, "One of the app's players has taken a seat, or been given one."),
    Topic.SEAT_MUST_BE_READY: (
        SeatMustBeReady,
        "A ready check or a check-in waits for one of the app's players, or its clock has started again.",
    ),
    Topic.GAME_STARTED: (GameStart, "One of the app's games has been dealt."),
    Topic.REMATCH_OFFERED: (RematchOffered, "One of the app's players is offered a rematch."),
    Topic.DISPUTE_OPENED: (
        DisputeNews,
        "A player or a referee has opened a dispute. If the game was running, this comes when it is over.",
    ),
    Topic.DISPUTE_RULED: (
        RulingNews,
        "Staff have ruled on a dispute. If the game was running, this comes when it is over.",
    ),
    Topic.TOURNAMENT_PLAYER_ENTERED: (EntrantNews, "A player has entered one of the app's tournaments."),
    Topic.TOURNAMENT_PLAYER_WITHDREW: (
        EntrantNews,
        "A player has left a tournament, or been removed from it.",
    ),
    Topic.TOURNAMENT_ROUND_OPENED: (RoundOpenedNews, "A round's tables wait for their players to check in."),
    Topic.TOURNAMENT_ROUND_CLOSED: (RoundNews, "Every table of a round has ended."),
    Topic.TOURNAMENT_CORRECTED: (
        CorrectionNews,
        "A game of a tournament was voided, and its standings have changed.",
    ),
    Topic.TOURNAMENT_FINISHED: (TournamentNews, "A tournament has had its last round."),
    Topic.TOURNAMENT_CANCELLED: (CancellationNews, "A tournament was cancelled."),
    Topic.TOURNAMENT_CHANGED: (ChangeNews, "A tournament's name or starting time was corrected."),
    Topic.TOURNAMENT_DISPUTE: (
        TableDisputeNews,
        "A dispute was opened in a tournament that the app organises. It comes at once, even during play.",
    ),
    Topic.REPORT_OPENED: (ReportNews, "One of the app's players has reported another."),
}


def _message(topic: Topic, data: type[Reply], description: str) -> type[Reply]:
    name = f"{topic.name.title().replace('_', '')}Message"
    envelope = {"type": open_enum(Topic), "timestamp": string("When it happened, in ISO 8601.")}
    return type(name, (Reply,), {"__doc__": description, **envelope, "data": nested(data)})


MESSAGES = {topic: _message(topic, *news) for topic, news in _NEWS.items()}
