import re
from pathlib import Path

from gunicorn.config import Config

from ninelives.events.store import appending, claims, client, clock, keys, node
from ninelives.projections.stored import daily_cap, game_lists, inboxes, rebuild
from ninelives.service import erasure, suspensions
from ninelives.service.accounts import (
    accounts,
    blocks,
    changes,
    players,
    rates,
    sign_in_codes,
    suspension,
    tickets,
)
from ninelives.service.api import admitting, callers, compression, event_stream, hooks, parsing
from ninelives.service.api.schemas import kinds, queries, requests
from ninelives.service.api.schemas.tournaments import MAX_TOURNAMENT_NAME_CHARS
from ninelives.service.api.schemas.webhooks import MAX_URL_CHARS
from ninelives.service.audit import (
    audit,
    authorship,
    documents,
    fetching,
    ledger_check,
    ledger_sources,
    notes,
    saved_files,
    verifier,
)
from ninelives.service.backup import file
from ninelives.service.cli.keys import MAX_KEY_NAME_CHARS
from ninelives.service.deadlines import backlogs, uptime
from ninelives.service.disputes import disputes
from ninelives.service.games import annex, filtered_standings, games, seating
from ninelives.service.leagues.ratings import skills
from ninelives.service.leagues.tournaments import lists, repository, rounds, rules
from ninelives.service.leagues.tournaments.seating import MAX_DRAWS, MAX_TRIALS
from ninelives.service.ledger import reading, witnesses
from ninelives.service.live.connections import AFTER_A_POLL_MS, AFTER_A_STREAM_MS, LEASE_MS
from ninelives.service.lobbies import matchmaker, queues, quick_match, rematches
from ninelives.service.moderation import moderation, reports
from ninelives.service.overload import admission, heavy_reads
from ninelives.service.overload.admission import Priority
from ninelives.service.processes import connections, data_folder, web
from ninelives.service.processes.connections import KEEP_ALIVE_S
from ninelives.service.report import collected, figures, pairs
from ninelives.service.rules import hosting, lobby, online, rule_sets, stakes, timing
from ninelives.service.rules.timing import SLOW_TURN_MS
from ninelives.service.settings import VARIABLES
from ninelives.service.webhooks import conditions, deliveries, receivers, webhooks
from ninelives.service.workers import dispatch

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "limits.md").read_text()
ROWS = re.findall(r"^\| (?!Limit \||---)([^|]+) \| ([^|]+) \|[^|]*\| (?:`(\S+)` )?\|$", PAGE, re.MULTILINE)
UNITS = {"ms": 1, "s": 1_000, "minute": 60_000, "hour": 3_600_000, "day": 86_400_000}
UNITS |= {"": 1, "character": 1, "byte": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
TURNED_AWAY_MS = {priority: seconds * 1_000 for priority, seconds in admission.TURNED_AWAY_FROM_S.items()}
# Each row that names no setting, in milliseconds, bytes or a count.
IN_CODE = {
    "Wait of an answer for its turn": admission.MAX_ANSWER_QUEUED_S * 1_000,
    "Wait of any other request for its turn": admission.MAX_QUEUED_S * 1_000,
    "Wait of answers from which new games and heavy reads are refused": TURNED_AWAY_MS[Priority.ORDINARY],
    "Wait of answers from which streams and views are refused": TURNED_AWAY_MS[Priority.FOLLOWING],
    "Wait of an answer, a stream or a view that counts as an outage": admission.OUTAGE_FROM_S * 1_000,
    "Silence of a web process that timeouts wait for": backlogs.MAX_SILENCE_MS,
    "Heavy reads at once": heavy_reads.MAX_HEAVY_READS,
    "Share of the time, in percent, for heavy reads": heavy_reads.MAX_HEAVY_PERCENT,
    "Events in one reply": admitting.MAX_LIGHT_EVENTS,
    "Delay of a change made to an account by hand in Redis": changes.MAX_TRUSTED_S * 1_000,
    "Body": parsing.MAX_BODY_BYTES,
    "Request line": Config().limit_request_line,
    "Headers": Config().limit_request_fields,
    "One header": Config().limit_request_field_size,
    "Name of a player or a token": kinds.MAX_NAME_CHARS,
    "A reason or a note": kinds.MAX_TEXT_CHARS,
    "Invite code as typed": requests.MAX_INVITE_CHARS,
    "Integer in a body": kinds.MAX_INT32,
    "Cursor or time in a query": kinds.MAX_SAFE,
    "`Idempotency-Key`": callers.MAX_IDEMPOTENCY_KEY_CHARS,
    "Life of an `Idempotency-Key`": claims.REPLAYABLE_MS,
    "`X-Request-Id`": hooks.MAX_REQUEST_ID_CHARS,
    "`errors` in one problem": parsing.MAX_ERRORS,
    "Smallest reply that is gzipped": hooks.GZIP_FROM_BYTES,
    "Idle connection": KEEP_ALIVE_S * 1_000,
    "Window": rates.WINDOW_MS,
    "Tokens of one player": accounts.MAX_TOKENS,
    "Delay of a revocation or a new name, if its notice to a process is lost": changes.CACHE_S * 1_000,
    "Fewest players": lobby.MIN_PLAYERS,
    "Most players": lobby.MAX_PLAYERS,
    "Events of one lobby": lobby.MAX_LOBBY_EVENTS,
    "Cancelled rematch lobbies of one game": rematches.MAX_REMATCH_LOBBIES,
    "Waiting tables of one kind that a quick match looks at": queues.TABLES_CONSIDERED,
    "Tables that a quick match tries": quick_match.MAX_TABLES_TRIED,
    "Wait behind other quick matches": quick_match.QUICK_MATCH_WAIT_S * 1_000,
    "Longest `turn_ms`, `nope_ms` or `choice_ms`": lobby.MAX_PROMPT_MS,
    "Shortest `turn_ms`, private game": lobby.MIN_PROMPT_MS["private"]["turn_ms"],
    "Shortest `nope_ms`, private game": lobby.MIN_PROMPT_MS["private"]["nope_ms"],
    "Shortest `choice_ms`, private game": lobby.MIN_PROMPT_MS["private"]["choice_ms"],
    "Shortest `turn_ms`, public game": lobby.MIN_PROMPT_MS["public"]["turn_ms"],
    "Shortest `nope_ms`, public game": lobby.MIN_PROMPT_MS["public"]["nope_ms"],
    "Shortest `choice_ms`, public game": lobby.MIN_PROMPT_MS["public"]["choice_ms"],
    "Missed deadlines in a row": timing.TIMEOUTS_TO_BE_AWAY,
    "Prompt of a player who is away": timing.AWAY_MS,
    "Pause": online.MAX_PAUSE_MS,
    "Attempts at one request while its game keeps changing": appending.MAX_ATTEMPTS,
    "`wait_ms`": queries.MAX_WAIT_MS,
    "Send buffer of a stream (Linux doubles it)": event_stream.SEND_BUFFER_BYTES,
    "Wait for that reader": event_stream.SLOW_READER_S * 1_000,
    "Life of a ticket": tickets.TICKET_MS,
    "Default page": queries.DEFAULT_PAGE,
    "Largest page": queries.MAX_PAGE,
    "Games examined for one page": game_lists.MAX_SCANNED,
    "A label": stakes.MAX_LABEL_CHARS,
    "Games that filtered standings go through": filtered_standings.MAX_GAMES_COUNTED,
    "Rated games for which a player is provisional": skills.MIN_GAMES_ESTABLISHED,
    "Ranked games of the very same players in a day": daily_cap.MAX_SAME_TABLE_A_DAY,
    "Name of a tournament": MAX_TOURNAMENT_NAME_CHARS,
    "Rounds": rules.MAX_ROUNDS,
    "Fewest players in a tournament": rules.MIN_ENTRANTS,
    "Players in a tournament at once": rules.MAX_ENTRANTS,
    "The same, with those who have withdrawn": rules.MAX_EVER_ENTERED,
    "Times that one player may enter one tournament": rules.MAX_ENTRIES_EACH,
    "Changes to a tournament's name or start": rules.MAX_AMENDMENTS,
    "Tournaments that a player organises or is in at once": lists.MAX_OPEN_TOURNAMENTS,
    "Tournaments that an app organises at once": lists.MAX_OPEN_TOURNAMENTS_OF_AN_APP,
    "Shortest `check_in_ms`": stakes.MIN_CHECK_IN_MS,
    "Longest `check_in_ms`": stakes.MAX_CHECK_IN_MS,
    "`break_ms`": rules.MAX_BREAK_MS,
    "Time until `starts_at_ms`": rules.MAX_START_AHEAD_MS,
    "Tournament with no start time and no change": rules.MAX_IDLE_MS,
    "Blocked pairs that one round keeps apart": rules.MAX_PAIRS_APART,
    "Draws for one round's seating": MAX_DRAWS,
    "Swaps tried for one round's seating": MAX_TRIALS,
    "Delay of a round whose worker died": rounds.LEASE_MS,
    "Round with no news": rounds.QUIET_MS,
    "Tournaments cached in one process": repository.CACHED_TOURNAMENTS,
    "Blocks of one player": blocks.MAX_BLOCKS,
    "Open reports by one player": reports.MAX_OPEN_REPORTS_EACH,
    "Suspension that has an end": suspension.MAX_SUSPENSION_MS,
    "Between a worker's passes over a new suspension": suspensions.REVIEW_MS,
    "Moderators' actions kept for one player": moderation.MAX_ACTIONS_KEPT,
    "`external_id`": requests.MAX_EXTERNAL_ID_CHARS,
    "Webhooks of one app": webhooks.MAX_WEBHOOKS,
    "A webhook's URL": MAX_URL_CHARS,
    "Rest for a receiver that timed out, as a multiple of that time": deliveries.REST_TIMEOUTS,
    "First wait for a retry, which then doubles": deliveries.FIRST_RETRY_MS,
    "Longest wait for a retry": deliveries.LONGEST_RETRY_MS,
    "Retries of one message": deliveries.GIVE_UP_MS,
    "Messages that a worker sends at once, roughly": dispatch.WEBHOOKS_A_JOB,
    "Disputes of one player or referee in one game": disputes.MAX_DISPUTES_EACH,
    "Refused Nopes kept for one seat": annex.MAX_REFUSED_NOPES,
    "Other refused actions kept for one seat": annex.MAX_OTHER_REFUSALS,
    "Staff reads of a running game's cards": annex.MAX_STAFF_READS,
    "One record in a file": documents.MAX_VALUE_CHARS,
    "Receipts in a file": saved_files.MAX_RECEIPTS,
    "Signing keys in a file": saved_files.MAX_KEYS,
    "A record's `game_id`": verifier.MAX_GAME_ID_CHARS,
    "A verdict's reason": verifier.MAX_REASON_CHARS,
    "Accounts cached in one process": accounts.CACHED_ACCOUNTS,
    "Most connections from one process to one Redis server": node.MAX_CONNECTIONS,
    "Wait for Redis": node.TIMEOUT_S * 1_000,
    "Wait for replicas": client.WAIT_MS,
    "Partitions": keys.MAX_PARTITIONS,
    "Lateness of a timeout that no worker has applied": games.OVERDUE_MS,
    "Wait for requests in flight at a shutdown": web.DRAIN_S * 1_000,
    "Lock left by a rebuild that died": rebuild.LOCK_MS,
    "One line of a backup": file.MAX_LINE_BYTES,
    "Name of a key": MAX_KEY_NAME_CHARS,
    "Records that a report names as left out": collected.MAX_OMISSIONS_LISTED,
    "Games that a report names for one cancelling key or absent player": figures.MAX_GAMES_NAMED,
    "Least games together, for a report to test a pair": pairs.MIN_GAMES_TOGETHER,
    "Fewest such connections": node.MIN_CONNECTIONS,
    "Idle connection to Redis": node.IDLE_S * 1_000,
    "Times that one person may sit down at one table": hosting.MAX_JOINS_EACH,
    "Seeds that one player may seal at one table": rule_sets.VERSION_2.max_sealings,
    "Failed ready checks": rule_sets.VERSION_2.max_failed_checks,
    "`grace_ms`": rule_sets.VERSION_2.max_grace_ms,
    "Records with no events in a file": saved_files.MAX_HOLLOW_RECORDS,
    "Key claims inside one record": authorship.MAX_KEY_CLAIMS,
    "Receipts inside one record": audit.MAX_BUNDLED_RECEIPTS,
    "Kept checkpoints in a JSON file": ledger_sources.MAX_CHECKPOINTS,
    "One reply from a ledger's URL": fetching.MAX_REPLY_BYTES,
    "Time by which a ledger may have gone past a game's end without holding it": ledger_check.MAX_DELAY_MS,
    "Witnesses": notes.MAX_WITNESSES,
    "Signatures on a checkpoint": notes.MAX_SIGNATURES,
    "Share of a prompt's time, in percent, that outages may take": uptime.LOST_PERCENT,
    "Step back of Redis's clock that the service follows": clock.STEP_MS,
    "Between a worker's passes over an unfinished erasure": erasure.RECHECK_MS,
    "Time to send a body": connections.BODY_WITHIN_S * 1_000,
    "Unread body that is skipped": connections.MAX_SKIPPED_BYTES,
    "Time for which a closing connection's input is discarded": connections.LINGER_S * 1_000,
    "Least free space in the data folder": data_folder.MIN_FREE_BYTES,
    "Shortest `heartbeat_ms` that a client may ask for": queries.MIN_HEARTBEAT_MS,
    "Wait for a stream's bytes to be acknowledged (Linux)": event_stream.UNACKNOWLEDGED_MS,
    "History that a compressed stream keeps": compression.HISTORY_BYTES,
    "Presence after a stream ends": AFTER_A_STREAM_MS,
    "Presence after a long poll ends": AFTER_A_POLL_MS,
    "Presence after its web process dies": LEASE_MS,
    "Silence before a quick match fills": matchmaker.ALIVE_MS,
    "Turn length from which nobody need show life": SLOW_TURN_MS,
    "Notices and endings kept for a player's stream": inboxes.INBOX_LINES,
    "Life of those, after the last": inboxes.INBOX_KEPT_MS,
    "Shortest idle life of a rematch lobby": seating.MIN_REMATCH_MS,
    "Longest idle life of a rematch or a slow table": seating.MAX_IDLE_MS,
    "Wait that a receiver asks for with `Retry-After`": receivers.MAX_RETRY_AFTER_MS,
    "Shortest lifetime of a token": players.MIN_TOKEN_LIFETIME_MS,
    "Longest lifetime of a token that has one": players.MAX_TOKEN_LIFETIME_MS,
    "Lag of a token's `last_used_ms`": accounts.LAST_USE_STEP_MS,
    "Life of a sign-in code": sign_in_codes.CODE_MS,
    "Sign-in codes for one player": sign_in_codes.MAX_CODES_A_MINUTE,
    "Wrong sign-in codes from one address": sign_in_codes.MAX_WRONG_CODES_A_MINUTE,
    "Wait of a request for a checkpoint or a proof": reading.MAX_WAIT_MS,
    "A witness's reply": witnesses.MAX_REPLY_BYTES,
    "Time between attempts on a witness that is away": witnesses.MAX_RETRY_MS,
    "Least wait before looking again whether a player has gone": conditions.MIN_RECHECK_MS,
    "Longest such wait": conditions.MAX_RECHECK_MS,
}
# The width of a time in an index, which lasts until the year 2527.
NOT_A_LIMIT = {"MAX_TIME_MS"}


def on_page(value):
    digits, _, unit = value.partition(" ")
    return int(digits.replace(",", "")) * UNITS[unit if unit in UNITS else unit.removesuffix("s")]


def test_each_value_is_that_of_the_code():
    assert len(ROWS) == PAGE.count("\n| ") - 2 * PAGE.count("\n| Limit |")
    settings = {limit: VARIABLES[setting].default for limit, _, setting in ROWS if setting}
    assert {limit: on_page(value) for limit, value, _ in ROWS} == IN_CODE | settings


def test_no_bound_is_left_out():
    bounds = {
        name
        for folder in ("events", "projections", "service")
        for path in (ROOT / folder).rglob("*.py")
        for names in re.findall(r"^([A-Z][A-Z_0-9, ]*) = ", path.read_text(), re.MULTILINE)
        for name in names.split(", ")
        if name.startswith(("MAX_", "MIN_"))
    }
    bounds |= {name for name in VARIABLES if re.search(r"_MAX_|_PER_|_MS$", name)}
    checked = set(re.findall(r"\w+", Path(__file__).read_text())) | {setting for *_, setting in ROWS}
    assert bounds - checked - NOT_A_LIMIT == set()
