"""The real Redis as one simulated game has it: on simulated time, and checked after every write."""

import orjson

from ninelives.events.store import keys
from ninelives.events.store.client import Script, pairs
from ninelives.projections.reducer import fold
from ninelives.service.deadlines.scheduler import LEASE_MS
from ninelives.service.heartbeats import BEAT_MS
from tests.support.invariants import check_invariants

# How far a process's clock may be from Redis's.
SKEW_MS = 20
APPEND, CLAIM, RESCHEDULE = (
    Script("ninelives.events.store", name)([])[1] for name in ("append", "claim", "reschedule")
)
BEAT = Script("ninelives.service", "beat")([])[1]
_TIME = "redis.call('TIME')"
_HEAD_CHECK = "if head_of(chain) == prev then"
# Ways to break the service, each a script and edits to it, to show that the checks can fail.
BREAKAGES = {
    # XADD still refuses a writer whose last seq is not beyond the log's, and that is made a plain conflict.
    # What gets through is a writer that is behind and has more events than it missed.
    "head-check": (
        APPEND,
        {
            _HEAD_CHECK: "if #redis.call('XRANGE', chain, seq .. '-0', '+') == 0 then",
        },
    ),
    "conflict-as-success": (APPEND, {"and 'ok' or 'conflict'": "and 'ok' or 'ok'"}),
    "no-deadline": (APPEND, {"redis.call('ZADD', deadlines, at_ms, id)": ""}),
    "no-last-feed-line": (
        APPEND,
        {"redis.call('XADD', feed,": "if schedule ~= 'due' then return 'ok' end\nredis.call('XADD', feed,"},
    ),
    "early-timeouts": (APPEND, {"then return 'early' end": "then end"}),
    "no-outages": (BEAT, {"> longest_gap_ms": "< 0"}),
}


def load_scripts(store, breakage=None):
    """Copies of the scripts that ask the time, which take it from their last argument instead."""
    broken, edits = BREAKAGES[breakage] if breakage else (None, {})
    copies = {}
    # One that Redis lacked would be sent again after the ZSCORE that is meant to follow it.
    for sha in (CLAIM, RESCHEDULE):
        store.topology.primaries()[0].ask("SCRIPT", "LOAD", Script.sources[sha])
    for sha in (APPEND, BEAT):
        source = Script.sources[sha]
        for old, new in ({_TIME: "{0, ARGV[#ARGV] * 1000}"} | (edits if sha == broken else {})).items():
            assert source.count(old) == 1, f"the script no longer holds {old!r}"
            source = source.replace(old, new)
        copies[sha] = store.topology.primaries()[0].ask("SCRIPT", "LOAD", source).decode()
    return copies


class Server:
    def __init__(self, store, scripts, timeline):
        self._store, self._scripts, self._timeline = store, scripts, timeline
        store.topology.primaries()[0].ask("FLUSHALL")
        self.state, self.head, self.due_ms = None, None, None
        self.deadlines = set()
        self.on_state = self.on_due = self.on_beat = lambda: None
        # While this is set, web processes are taken to beat on time, which saves sending each beat.
        self.beating_since_ms = None

    def execute(self, command):
        script = command[1] if command[0] == "EVALSHA" else None
        if script == BEAT or command[:2] == ("GET", keys.beat(0)):
            self._leave_last_beat()
        if script in self._scripts:
            command = ("EVALSHA", self._scripts[script], *command[2:], self._timeline.now_ms)
        if script == APPEND:
            return self._append(command, command[3].rpartition(":")[2])
        if script in (CLAIM, RESCHEDULE) and self.state:
            reply, score = self._store.batch([command, ("ZSCORE", keys.deadlines(0), self.state.id)])
            self._check_schedule(score)
            return reply
        reply = self._store.call(*command)
        if script == BEAT:
            self.on_beat()
        return reply

    def stop_beating(self):
        self._leave_last_beat()
        self.beating_since_ms = None

    def _leave_last_beat(self):
        if self.beating_since_ms is not None:
            now_ms = self._timeline.now_ms
            self._store.call("SET", keys.beat(0), now_ms - (now_ms - self.beating_since_ms) % BEAT_MS)

    def _append(self, command, game_id):
        before = self.state
        assert before is None or before.id == game_id, "one Idempotency-Key made two games"
        version = before.version if before else 0
        reply, appends, score = self._store.batch(
            [command, ("XRANGE", command[3], version + 1, "+"), ("ZSCORE", keys.deadlines(0), game_id)]
        )
        if appends:
            entries = orjson.loads(pairs(appends[0][1])["events"])
            first = entries[0]
            assert first["seq"] == version + 1, f"forked: event {first['seq']} came after event {version}"
            if first["data"].get("by") == "deadline" or first["type"] == "ready_check_failed":
                assert self._timeline.now_ms >= before.deadline_ms, f"timeout {first['seq']} came early"
            self.state = fold(game_id, entries, before)
            self.head = {"game_id": game_id, "seq": entries[-1]["seq"], "hash": entries[-1]["hash"]}
            check_invariants(self.state)
            if self.state.prompt:
                self.deadlines.add(self.state.prompt.deadline_ms)
            self._check_schedule(score)
            self.on_state()
        return reply

    def _check_schedule(self, score):
        self.due_ms = score and int(float(score))
        if self.state.over:
            assert score is None, "a game that is over is on the schedule"
        else:
            assert score is not None, "a running game is not on the schedule"
            state, now_ms = self.state, self._timeline.now_ms + SKEW_MS
            # After an outage, an idle lobby of version 1 is held open with no event.
            held = state.status == "lobby" and state.terms.rules_version == 1 and now_ms >= state.deadline_ms
            latest_ms = max(state.deadline_ms, now_ms + (state.terms.lobby_idle_ms if held else LEASE_MS))
            assert self.due_ms <= latest_ms, f"the game is scheduled {self.due_ms - latest_ms} ms too late"
        self.on_due()
