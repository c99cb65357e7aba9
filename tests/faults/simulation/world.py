"""The processes of one simulated game, and everything that goes wrong between them and Redis."""

from collections import Counter
from contextlib import suppress

from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.projections.stored.generation import current_generation
from ninelives.projections.stored.rebuild import RebuildRefused
from ninelives.service.deadlines.scheduler import LEASE_MS
from ninelives.service.games.games import OVERDUE_MS
from ninelives.service.heartbeats import BEAT_MS
from ninelives.service.wiring import Services
from tests.faults.simulation.server import BEAT, SKEW_MS, Server
from tests.faults.simulation.timeline import Crash, Timeline

# Each with its weight.
MISHAPS = {
    "commands lost": 4,
    "replies lost": 6,
    "commands sent twice": 6,
    "commands delayed": 4,
    "stalls": 6,
    "crashes before a command": 1,
    "crashes after a command": 1,
}


class Process(Store):
    """One life of a web process or worker, with caches of its own. It is also its own store and clock."""

    def __init__(self, world):
        super().__init__(world.store.topology.url)
        self.topology = world.store.topology
        self._world, self.alive = world, True
        self._skew_ms = world.rng.randint(-SKEW_MS, SKEW_MS)
        self.wired = Services(world.settings, store=self, clock=self, entropy=world.rng.randbytes)

    def now_ms(self):
        return self._world.timeline.now_ms + self._skew_ms

    def lead_ms(self):
        return 0

    def catch_up(self, seen_ms):
        assert seen_ms <= self.now_ms() + 2 * SKEW_MS, "a time from the future was stored"

    def sync(self):
        self._skew_ms = min(self._skew_ms, 0)

    def call(self, *command):
        return self._exchange([command])[0]

    write = call

    def batch(self, commands, partial=False):
        # Names are cached by the real clock, so looking one up must not draw on the seed.
        if commands and commands[0][0] == "HGETALL" and ":account:" in commands[0][1]:
            return self._world.store.batch(commands)
        try:
            return self._exchange(commands)
        except Unavailable:
            if partial:
                return [None] * len(commands)
            raise

    def _exchange(self, commands):
        world, rng = self._world, self._world.rng

        def execute():
            if world.redis_away:
                raise Unavailable("Redis is away")
            return [world.server.execute(command) for command in commands]

        def arrive_late():
            with suppress(Unavailable):
                execute()

        # A beat that went astray would be an outage that the checks do not know of.
        mishap = world.mishap() if commands and commands[0][1] != BEAT else None
        self._wait(mishap == "crashes before a command")
        if mishap == "commands delayed":
            world.timeline.later(world.a_while(), arrive_late)
        if mishap in ("commands lost", "commands delayed"):
            raise Unavailable("no reply")
        replies = execute()
        if mishap == "commands sent twice":
            self._wait(ms=rng.randint(0, 30))
            replies = execute()
        self._wait(mishap == "crashes after a command", world.a_while() if mishap == "stalls" else None)
        if mishap == "replies lost":
            raise Unavailable("no reply")
        return replies

    def _wait(self, crash=False, ms=None):
        self._world.timeline.sleep(self._world.rng.getrandbits(2) if ms is None else ms)
        self.alive &= not crash
        if not self.alive:
            raise Crash


class World:
    def __init__(self, rng, settings, store, scripts):
        self.rng, self.settings, self.store = rng, settings, store
        self.timeline = Timeline()
        self.server = Server(store, scripts, self.timeline)
        self.counts = Counter()
        self.redis_away = self.webs_down = False
        # Each is when it began, when it ended, and when the next beat came.
        self.outages = []
        self._mishap_chance = rng.choice([0.02, 0.05, 0.15])
        self._has_workers = rng.random() < 0.9
        self._webs, self._workers = [None] * rng.randint(1, 3), [None] * 2
        self._alarm = None
        self.server.on_due, self.server.on_beat = self._set_alarm, self._heard_beat
        self.server.beating_since_ms = self.timeline.now_ms

    def mishap(self):
        if self.rng.random() >= self._mishap_chance:
            return None
        (mishap,) = self.rng.choices(list(MISHAPS), MISHAPS.values())
        self.counts[mishap] += 1
        return mishap

    def a_while(self):
        return self.rng.randint(0, self.rng.choice([10, 200, 3_000]))

    def web(self):
        if self.webs_down:
            raise Unavailable("no web process is running")
        return self._one_of(self._webs)

    def start_outage(self):
        if self.server.beating_since_ms is None:
            return
        self.server.stop_beating()
        self.outages.append([self.timeline.now_ms])
        if self.rng.random() < 0.5:
            self.redis_away = True
        else:
            self.webs_down = True
            for process in filter(None, self._webs):
                process.alive = False
        self.counts["outages"] += 1
        self.timeline.spawn(self._end_outage, after_ms=self.rng.randint(100, 8_000))

    def project(self):
        wired = self._one_of(self._workers)
        with suppress(Unavailable):
            wired.feeds.step(wired.projector.writer(current_generation(wired.store)))

    def rebuild(self):
        self.counts["rebuilds during play"] += 1
        with suppress(Unavailable, RebuildRefused):
            self._one_of(self._workers).projector.rebuild()

    def stray_tick(self):
        """A job that comes early, or long after another has done its work."""
        self.counts["stray ticks"] += 1
        self._tick(self.server.state.id)

    def _one_of(self, processes):
        place = self.rng.randrange(len(processes))
        if not (processes[place] and processes[place].alive):
            processes[place] = Process(self)
        return processes[place].wired

    def _end_outage(self):
        self.redis_away = self.webs_down = False
        self.outages[-1].append(self.timeline.now_ms)
        while len(self.outages[-1]) == 2:
            self.timeline.sleep(self.rng.randint(0, BEAT_MS))
            with suppress(Unavailable, Crash):
                self.web().heartbeats.beat()

    def _heard_beat(self):
        if self.server.beating_since_ms is None:
            self.server.beating_since_ms = self.timeline.now_ms
            self.outages[-1].append(self.timeline.now_ms)

    def _set_alarm(self, least_ms=0):
        """Stands for the polling of workers or, where there are none, of a client."""
        self._alarm = alarm = object()
        server = self.server
        if server.state.over:
            return
        at_ms = server.due_ms if self._has_workers else server.state.deadline_ms + OVERDUE_MS
        late_ms = self.a_while() if self.rng.random() < 0.1 else self.rng.randint(-SKEW_MS, 2 * SKEW_MS)

        def ring():
            if self._alarm is alarm:
                self._set_alarm(least_ms=200)
                self.timeline.spawn(self._dispatch if self._has_workers else self._read)

        self.timeline.later(max(at_ms + late_ms - self.timeline.now_ms, least_ms), ring)

    def _dispatch(self):
        wired = self._one_of(self._workers)
        schedule = Schedule(wired.store, wired.meta, keys.deadlines)
        for game_id in schedule.claim(wired.clock.now_ms(), LEASE_MS, 100):
            (jobs,) = self.rng.choices([0, 1, 2], [1, 16, 3])
            self.counts.update({"ticks lost": jobs == 0, "ticks doubled": jobs == 2})
            for _ in range(jobs):
                self.timeline.spawn(self._tick, game_id, after_ms=self.rng.randint(0, 5))

    def _tick(self, game_id):
        with suppress(Unavailable):
            self._one_of(self._workers).deadlines.handler.handle(game_id)

    def _read(self):
        with suppress(Unavailable):
            self.web().games.read(self.server.state.id)
