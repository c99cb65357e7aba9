import re
from pathlib import Path

from gunicorn.config import Config

from ninelives.events.store import claims
from ninelives.projections.stored import inboxes
from ninelives.service.accounts import accounts, blocks, changes, players, sign_in_codes, suspension, tickets
from ninelives.service.accounts.rates import Stored
from ninelives.service.api import callers, event_stream, parsing
from ninelives.service.api.schemas import queries, request_fields, requests
from ninelives.service.audit import documents, saved_files
from ninelives.service.disputes import disputes
from ninelives.service.games import annex, filtered_standings, seating
from ninelives.service.leagues.tournaments import lists, rules
from ninelives.service.lobbies import rematches
from ninelives.service.moderation import moderation, reports
from ninelives.service.overload import shares
from ninelives.service.overload.admission import LANES, Priority
from ninelives.service.processes import connections
from ninelives.service.rules import hosting, lobby, online, stakes
from ninelives.service.rules.rule_sets import RULE_SETS
from ninelives.service.settings import VARIABLES
from ninelives.service.webhooks import deliveries, webhooks

PAGE = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()
ROWS = re.findall(r"^\| (?!Limit \||---)([^|]+) \| ([^|(]+) (?:\(`(\w+)`\) )?\|", PAGE, re.MULTILINE)
UNITS = {"ms": 1, "s": 1_000, "minute": 60_000, "hour": 3_600_000, "day": 86_400_000}
UNITS |= {"": 1, "character": 1, "byte": 1, "KiB": 2**10}
NEWEST = RULE_SETS[max(RULE_SETS)]
(LEAST_PRIVATE_MS,) = set(lobby.MIN_PROMPT_MS["private"].values())
# Each row that names no setting, by its first words, in milliseconds, bytes or a count.
IN_CODE = {
    "Body": parsing.MAX_BODY_BYTES,
    "Request line": Config().limit_request_line,
    "Name of a player": request_fields.MAX_NAME_CHARS,
    "Name of a tournament": requests.MAX_TOURNAMENT_NAME_CHARS,
    "A reason": request_fields.MAX_TEXT_CHARS,
    "A label": stakes.MAX_LABEL_CHARS,
    "`external_id`": requests.MAX_EXTERNAL_ID_CHARS,
    "A webhook's URL": requests.MAX_URL_CHARS,
    "`Idempotency-Key`": callers.MAX_IDEMPOTENCY_KEY_CHARS,
    "Items in a page": queries.MAX_PAGE,
    "`wait_ms`": queries.MAX_WAIT_MS,
    "Lifetime of a token": (players.MIN_TOKEN_LIFETIME_MS, players.MAX_TOKEN_LIFETIME_MS),
    **{f"`{name}`": (least, lobby.MAX_PROMPT_MS) for name, least in lobby.MIN_PROMPT_MS["public"].items()},
    "Any of those three": (LEAST_PRIVATE_MS, lobby.MAX_PROMPT_MS),
    "`grace_ms`": NEWEST.max_grace_ms,
    "Rounds": rules.MAX_ROUNDS,
    "`check_in_ms`": (stakes.MIN_CHECK_IN_MS, stakes.MAX_CHECK_IN_MS),
    "`break_ms`": rules.MAX_BREAK_MS,
    "Time until": rules.MAX_START_AHEAD_MS,
    "Suspension": suspension.MAX_SUSPENSION_MS,
    "The same from one address": callers.MAX_GUESSERS_AT_AN_ADDRESS,
    "Sign-in codes": sign_in_codes.MAX_CODES_A_MINUTE,
    "Wrong sign-in codes from one address, while": sign_in_codes.MAX_WRONG_CODES_A_MINUTE,
    "Wrong sign-in codes from one address, after": sign_in_codes.MAX_GUESSES_A_MINUTE,
    **{each.what.capitalize(): (each.by_a_player, each.by_a_crowd) for each in Stored},
    "Open requests of one player": shares.PLAYER.max_open,
    "Open requests of a key": shares.CROWD.max_open,
    "Wait of an answer": LANES[Priority.ANSWER].max_queued_s * 1_000,
    "Wait of answers from which new games": LANES[Priority.ORDINARY].turned_away_from_s * 1_000,
    "Wait of answers from which streams": LANES[Priority.FOLLOWING].turned_away_from_s * 1_000,
    "Wait for a stream's reader": event_stream.SLOW_READER_S * 1_000,
    "Time to send a body": connections.BODY_WITHIN_S * 1_000,
    "Idle connection": connections.KEEP_ALIVE_S * 1_000,
    "Tokens of one player": accounts.MAX_TOKENS,
    "Events of one lobby": lobby.MAX_LOBBY_EVENTS,
    "Times that one person may sit": hosting.MAX_JOINS_EACH,
    "Seeds": NEWEST.max_sealings,
    "Failed ready checks": NEWEST.max_failed_checks,
    "Cancelled rematch": rematches.MAX_REMATCH_LOBBIES,
    "Disputes": disputes.MAX_DISPUTES_EACH,
    "Refused Nopes": annex.MAX_REFUSED_NOPES,
    "Other refused": annex.MAX_OTHER_REFUSALS,
    "Staff reads": annex.MAX_STAFF_READS,
    "Blocks": blocks.MAX_BLOCKS,
    "Open reports": reports.MAX_OPEN_REPORTS_EACH,
    "Moderators' actions": moderation.MAX_ACTIONS_KEPT,
    "Webhooks": webhooks.MAX_WEBHOOKS,
    "Games that filtered": filtered_standings.MAX_GAMES_COUNTED,
    "Players in a tournament": rules.MAX_ENTRANTS,
    "The same, with those": rules.MAX_EVER_ENTERED,
    "Times that one player may enter": rules.MAX_ENTRIES_EACH,
    "Changes to a tournament": rules.MAX_AMENDMENTS,
    "Tournaments that a player": lists.MAX_OPEN_TOURNAMENTS,
    "Tournaments that an app": lists.MAX_OPEN_TOURNAMENTS_OF_AN_APP,
    "Life of an `Idempotency-Key`": claims.REPLAYABLE_MS,
    "Life of a sign-in code": sign_in_codes.CODE_MS,
    "Life of a ticket": tickets.TICKET_MS,
    "Delay of a revocation": changes.CACHE_S * 1_000,
    "The same for a rematch": (seating.MIN_REMATCH_MS, seating.MAX_IDLE_MS),
    "Tournament with no start": rules.MAX_IDLE_MS,
    "Pause": online.MAX_PAUSE_MS,
    "Life of a player's notices": inboxes.INBOX_KEPT_MS,
    "Wait between attempts": (deliveries.FIRST_RETRY_MS, deliveries.LONGEST_RETRY_MS),
    "Retries": deliveries.GIVE_UP_MS,
    "One record": documents.MAX_VALUE_CHARS,
    "Receipts": saved_files.MAX_RECEIPTS,
    "Signing keys": saved_files.MAX_KEYS,
}


def on_page(value):
    if len(pair := re.split(" to | and ", value)) > 1:
        return tuple(map(on_page, pair))
    digits, _, unit = value.partition(" ")
    return int(digits.replace(",", "")) * UNITS[unit if unit in UNITS else unit.removesuffix("s")]


def test_each_value_is_that_of_the_code():
    assert len(ROWS) == PAGE.count("\n| ") - 2 * PAGE.count("\n| Limit |")
    settings = {limit: VARIABLES[setting].default for limit, _, setting in ROWS if setting}
    found = {
        max(filter(limit.startswith, IN_CODE | settings), key=len): on_page(value) for limit, value, _ in ROWS
    }
    assert (found, len(found)) == (IN_CODE | settings, len(ROWS))
