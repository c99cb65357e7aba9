"""What one game's clients sent and were told, held against its record. Both fault harnesses use it."""

from collections import Counter, defaultdict

from ninelives.events.codec import GAME
from ninelives.projections.history import answer_behind, begins_append
from ninelives.service.audit.verifier import verify
from ninelives.service.heartbeats import FRESH_MS, STALL_MS

ACKNOWLEDGED, UNKNOWN = "acknowledged", "unknown"
# Once one copy of an action has had one of these, no other copy may get in.
FINAL_REFUSALS = {"too_late", "stale_prompt"}
# Every receipt is compared with the log. Checking a signature is slow, so this many get that too.
SIGNATURES_CHECKED = 3
EXTENSIONS = ("prompt_extended", "lobby_extended")


class Ledger:
    """A deed is something that happens at most once in a game, such as ("answer", player id, Action)."""

    def __init__(self):
        self.outcomes = defaultdict(list)
        self.receipts = {}
        self.events_seen = set()

    def note(self, deed, outcome):
        """`outcome` is ACKNOWLEDGED, UNKNOWN or a refusal's code."""
        self.outcomes[deed].append(outcome)

    def saw(self, update, after):
        receipt, version = update["receipt"], update["view"]["version"]
        seqs = [event["seq"] for event in update["events"]]
        assert seqs == list(range(after + 1, version + 1)), f"got events {seqs} for {after + 1} to {version}"
        assert receipt["seq"] == version, "a receipt is not for its view"
        self.receipts[receipt["signature"]] = receipt
        self.events_seen.update((event["seq"], event["hash"]) for event in update["events"])

    def check(self, record, stored_signatures, public_keys):
        """Gives counts of what was checked."""
        log, receipts = record["events"], list(self.receipts.values())
        verdict = verify(record, public_keys, receipts[:: len(receipts) // SIGNATURES_CHECKED + 1])
        assert verdict.sound, f"the record does not verify: {verdict.chain} {verdict.seq}: {verdict.reason}"
        held = {(entry["seq"], entry["hash"]) for entry in log}
        assert self.events_seen <= held, f"events were served and lost: {sorted(self.events_seen - held)}"
        for receipt in receipts:
            seq = receipt["seq"]
            assert (seq, receipt["hash"]) in held, f"the receipt for event {seq} contradicts the record"
            assert stored_signatures.get(seq) == receipt["signature"], f"receipt {seq} is not the stored one"

        done, counts = deeds_in(record), Counter(receipts=len(receipts), events=len(log))
        # Whoever a failed ready check has unseated is told that they have left, with no event.
        for deed in (done.keys() | self.outcomes.keys()) - {
            ("unseat", each) for each in verdict.checks_missed_by
        }:
            outcomes, times = set(self.outcomes.get(deed, ())), done[deed]
            assert times <= 1, f"doubled: {deed} is in the log {times} times"
            if ACKNOWLEDGED in outcomes:
                assert times, f"lost: {deed} was acknowledged and is not in the log"
                counts["acknowledged"] += 1
            if outcomes & FINAL_REFUSALS or not outcomes & {ACKNOWLEDGED, UNKNOWN}:
                assert not times, f"{deed} is in the log, yet its replies were {sorted(outcomes)}"
                counts["refused"] += 1
        return counts


def deeds_in(record):
    """Bots are left out, since no client speaks for them."""
    deeds, seats, bots, former = Counter(), [], set(), set()
    for entry in record["events"]:
        kind, data = entry["type"], entry["data"]
        if kind == "game_created":
            seats = [player["player_id"] for player in data["players"]]
        elif kind == "player_joined":
            seats.append(player_id := data["player_id"])
            if data["bot"]:
                bots.add(player_id)
            # A slow copy of a join that lands after a leave is a new join.
            elif player_id not in former:
                deeds["join", player_id] += 1
        elif kind in ("player_left", "player_removed"):
            if (player_id := seats.pop(data["seat"])) not in former:
                deeds["unseat", player_id] += 1
            former.add(player_id)
        elif kind == "seed_added":
            deeds["seed", data["player_id"], data["seed"]] += 1
        elif kind == "ready_check_failed":
            seats = [player_id for player_id in seats if player_id not in data["player_ids"]]
            former.update(data["player_ids"])
        elif kind == "seed_revealed":
            deeds["reveal", data["player_id"], data["seed"], data["next_seed_hash"]] += 1
        elif kind in ("game_started", "ready_check_opened"):
            # A table is started again after a failed check.
            deeds["start",] = 1
        elif kind == "player_conceded":
            deeds["concede", seats[data["seat"]]] += 1
        elif data.get("by") == "player" and "seat" in data and seats[data["seat"]] not in bots:
            deeds["answer", seats[data["seat"]], answer_behind(GAME.decode(entry)).action] += 1
    return deeds


def deadlines_met(log):
    """(deadline, entry) for each timeout and extension of a ready check, or of a prompt after its grace."""
    deadline_ms, grace_ms = None, 0
    for entry in log:
        kind, data = entry["type"], entry["data"]
        if kind == "game_started":
            grace_ms = log[0]["data"]["options"].get("grace_ms", 0)
        timed_out = data.get("by") == "deadline" and begins_append(GAME.decode(entry))
        if timed_out or kind in (*EXTENSIONS, "ready_check_failed"):
            yield data.get("missed_deadline_ms", deadline_ms) + grace_ms, entry
        deadline_ms = data.get("deadline_ms", deadline_ms)


def check_no_turn_lost(log, outages, slack_ms):
    """`outages` are the times, as the harness knows them, during which no player could be served."""
    for deadline_ms, entry in deadlines_met(log):
        for start_ms, end_ms in outages:
            noticed = end_ms - start_ms > STALL_MS + slack_ms
            if noticed and start_ms + FRESH_MS + slack_ms < deadline_ms < end_ms - slack_ms:
                assert entry["type"] in EXTENSIONS, (
                    f"event {entry['seq']} is a timeout, {deadline_ms - start_ms} ms into "
                    f"an outage of {end_ms - start_ms} ms"
                )
