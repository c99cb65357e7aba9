"""The people at one simulated game. They retry, repeat themselves, race each other and miss deadlines."""

from dataclasses import replace
from operator import attrgetter

from ninelives.events.actions import Action, ActionType, Answer, Signed
from ninelives.events.codec import plain
from ninelives.events.store.errors import Unavailable
from ninelives.events.terms import Deal, Options
from ninelives.projections.state import Status
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.games.games import Game
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules.commands import Create, Join
from ninelives.service.rules.offers import offers
from tests.faults.ledger import ACKNOWLEDGED, UNKNOWN, Ledger
from tests.faults.simulation.timeline import Crash
from tests.support.devices import Device
from tests.support.pure_games import SealedSeeds, random_action

OPERATOR = Account("key" + "0" * 17, Role.OPERATOR, None, 0)
MOST_TRIES = 30


class Clients:
    def __init__(self, world):
        self._world, self._rng, self._timeline = world, world.rng, world.timeline
        self.ledger = Ledger()
        # The outcomes of the requests that carry an Idempotency-Key, by that key.
        self.bots, self.disputes = {}, {}
        self.people = [Account(f"{number:020}", Role.PLAYER, None, 0) for number in range(6)]
        self._by_id = {each.id: each for each in self.people}
        self._silent = {each.id for each in self.people if self._rng.random() < 0.12}
        # These sign every move, whether or not the game's rules keep signatures.
        self.devices = {each.id: Device(self._rng.randbytes(32)) for each in self.people[::2]}
        # Faults matter as much early in a game as late, so many games are cut short to try more seeds.
        self._concede_chance = self._rng.choice([0.002, 0.04, 0.08, 0.08])
        self._clock_started_at = self._check_started_at = None
        self._sealed, self._failed_checks = SealedSeeds(self._rng), 0
        world.server.on_state = self._react

    @property
    def _state(self):
        return self._world.server.state

    def create(self):
        rng, host = self._rng, self.people[0]
        times = (rng.randint(100, 1_000), rng.randint(300, 5_000), rng.randint(200, 2_000))
        options = Options(*times, special_combos=rng.random() < 0.8, early_close=rng.random() < 0.8)
        rules_version = rng.choice([1, 2, 3, 3])
        if rules_version > 1:
            deal, grace_ms = rng.choice(list(Deal)), rng.choice([0, 50, 500, 2_000])
            options = replace(options, deal=deal, grace_ms=grace_ms, ready_check=rng.random() < 0.7)
        seats, seed_hash = rng.choice([2, 2, 2, 3, 3, 4, 5]), self._seal(options)
        terms = Create((), seats, options=options, rules_version=rules_version, seed_hash=seed_hash)

        def call(wired, _):
            return wired.lobbies.create(host, terms, _keyed(wired, "game"))

        self._send(host, call, copies=rng.randint(1, 3))

    def _seal(self, options):
        return self._sealed.new_hash() if options.ready_check and self._rng.random() < 0.6 else None

    def _react(self):
        state, rng = self._state, self._rng
        if state.version == 1:
            self._fill_lobby()
        if state.over:
            return
        for chance, task in (
            (0.012, self._world.start_outage),
            (0.04, self._world.project),
            (0.002, self._world.rebuild),
            (0.02, self._world.stray_tick),
        ):
            if rng.random() < chance:
                self._timeline.spawn(task, after_ms=self._world.a_while())
        if state.ready_check and state.ready_check.since_ms != self._check_started_at:
            self._check_started_at = state.ready_check.since_ms
            self._get_ready()
        if state.failed_checks > self._failed_checks:
            self._failed_checks = state.failed_checks
            self._come_again(state.former[-1] if state.former else None)
        if state.status is Status.PLAYING and state.prompt.since_seq != self._clock_started_at:
            self._clock_started_at = state.prompt.since_seq
            for seat in state.living:
                if who := self._by_id.get(state.players[seat].id):
                    self._answer(who, seat)
                    self._meddle(who, seat)

    def _fill_lobby(self):
        rng, host = self._rng, self.people[0]
        for guest in self.people[1 : self._state.terms.max_players + rng.randint(0, 1)]:
            self._join(guest, deed=("join", guest.id), then=lambda who=guest: self._seated(who))
        self._seated(host)
        for key in ("bot 1", "bot 2")[: rng.choice([0, 0, 1, 2])]:

            def add_bot(wired, received_ms, key=key):
                return wired.lobbies.add_bot(host, self._state.id, _keyed(wired, key), received_ms)

            self._send(host, add_bot, note=self.bots.setdefault(key, []).append)
        # The first start races the joins. Later ones are from whoever is host by then.
        for after_ms in (0, 1_000, 5_000):
            self._timeline.spawn(self._start, after_ms=after_ms + rng.randint(0, 60))

    def _join(self, who, **options):
        join = Join(who.id, seed_hash=self._seal(self._state.terms.options))
        self._ask(who, "lobbies.join", self._state.invite_code, extra=(join,), **options)

    def _get_ready(self):
        state, rng = self._state, self._rng
        if rng.random() < 0.4:
            self._timeline.spawn(self._world.start_outage)
        for seat in state.ready_check.waiting_for:
            who, reveal = self._by_id[state.players[seat].id], self._sealed.reveal(state, seat)
            if state.terms.rules_version >= 3 and rng.random() < 0.2:
                self._ask(who, "lobbies.reveal", None, reveal.next_seed_hash, after_ms=self._thought(0.2))
            elif who.id not in self._silent:
                deed = ("reveal", who.id, reveal.seed, reveal.next_seed_hash)
                arguments = reveal.seed, reveal.next_seed_hash
                self._ask(who, "lobbies.reveal", *arguments, deed=deed, after_ms=self._thought(0.2))

    def _come_again(self, player_id):
        if player_id in self._by_id:
            self._join(self._by_id[player_id])
        for after_ms in (30, 1_000):
            self._timeline.spawn(self._start, after_ms=after_ms)

    def _thought(self, slow_chance):
        """Mostly quick. Otherwise a race with the deadline, or with the end of the grace."""
        state, rng = self._state, self._rng
        if rng.random() >= slow_chance:
            return rng.randint(0, 12)
        grace_ms = state.terms.options.grace_ms if state.prompt else 0
        at_ms = state.deadline_ms - rng.choice([0, grace_ms // 2, grace_ms])
        return max(at_ms - self._timeline.now_ms + rng.randint(-40, 40), 0)

    def _start(self):
        if self._state.status is Status.LOBBY:
            host = self._by_id[self._state.players[self._state.host].id]
            self._ask(host, "lobbies.start", self._rng.choice([None, 0]), deed=("start",))

    def _seated(self, who):
        rng, host = self._rng, self.people[0]
        for _ in range(rng.choice([0, 0, 1, 2])):
            seed = rng.randbytes(16).hex()
            self._ask(who, "lobbies.add_seed", seed, deed=("seed", who.id, seed))
        if rng.random() < 0.3 and (seed_hash := self._seal(self._state.terms.options)):
            self._ask(who, "lobbies.seal_seed", seed_hash)
        if rng.random() < 0.05:
            self._ask(who, "lobbies.leave", deed=("unseat", who.id))
        if who is not host and rng.random() < 0.05:
            self._ask(host, "lobbies.remove", who.id, deed=("unseat", who.id))

    def _answer(self, who, seat):
        state, rng = self._state, self._rng
        if who.id in self._silent or not offers(state, seat):
            return
        action, luck = random_action(rng, state, seat), rng.random()
        # Left to chance alone, players lay every card that they have, and games run long.
        if action.type is ActionType.PLAY and rng.random() < 0.5:
            action = Action(ActionType.DRAW, action.prompt)
        after_ms, length_ms = self._thought(0.1), state.prompt.length_ms
        think_ms = rng.choice([None, 0, length_ms, length_ms, length_ms + 1])
        actions = [action] * (luck < 0.97)
        if rng.random() < 0.05:
            # A second device, or a client that is wrong.
            wrong = [Action(ActionType.NOPE, action.prompt), replace(action, prompt=action.prompt - 2)]
            actions.append(rng.choice([random_action(rng, state, seat), *wrong]))
        for each in actions:
            deed = ("answer", who.id, each)
            signed = self._signature(who, plain(each) | {"think_ms": think_ms})
            self._ask(who, "playing.act", Answer(each, think_ms, signed), deed=deed, after_ms=after_ms)

    def _signature(self, who, fields):
        if device := self.devices.get(who.id):
            sent = {name: value for name, value in fields.items() if value is not None}
            return Signed(**device.signature(self._world.server.head, sent))
        return None

    def _meddle(self, who, seat):
        state, luck = self._state, self._rng.random()
        if self._rng.random() < self._concede_chance:
            signed = self._signature(who, {"type": "concede"})
            self._ask(who, "playing.concede", extra=(signed,), deed=("concede", who.id))
        if luck < 0.004:
            self._ask(OPERATOR, "playing.set_paused", True)
            # Otherwise the pause runs out by itself.
            if self._rng.random() < 0.8:
                self._ask(OPERATOR, "playing.set_paused", False, after_ms=self._world.a_while())
        elif luck < 0.0043:
            self._ask(OPERATOR, "playing.cancel")
        elif luck < 0.008:
            key = f"dispute {state.version} {seat}"

            def dispute(wired, _):
                wired.disputes.open_dispute(who, state.id, state.version, "Why?", _keyed(wired, key))

            self._send(who, dispute, note=self.disputes.setdefault(key, []).append)
        elif luck < 0.1 and state.players[seat].away:
            self._ask(who, "playing.come_back")

    def _ask(self, who, use_case, *arguments, extra=(), deed=None, **options):
        """`extra` are the arguments that follow the time of arrival."""

        def call(wired, received_ms):
            return attrgetter(use_case)(wired)(who, self._state.id, *arguments, received_ms, *extra)

        note = (lambda outcome: self.ledger.note(deed, outcome)) if deed else None
        action = arguments[0].action if use_case == "playing.act" else None
        self._send(who, call, note=note, action=action, **options)

    def _send(self, who, call, note=None, action=None, then=None, after_ms=None, copies=None):
        """Each copy is sent again until it has a definite reply."""
        rng, pending = self._rng, [then] if then else []

        def send():
            for tries in range(MOST_TRIES):
                outcome = self._attempt(who, call, action)
                if note:
                    note(outcome)
                if outcome == ACKNOWLEDGED and pending:
                    pending.pop()()
                if outcome != UNKNOWN:
                    return
                self._timeline.sleep(rng.randint(0, 20 << min(tries, 7)))

        after_ms = rng.randint(0, 20) if after_ms is None else after_ms
        self._timeline.spawn(send, after_ms=after_ms)
        for _ in range(copies - 1 if copies else rng.random() < 0.1):
            self._world.counts["requests duplicated"] += 1
            self._timeline.spawn(send, after_ms=after_ms + rng.choice([0, self._world.a_while()]))

    def _attempt(self, who, call, action):
        try:
            wired = self._world.web()
            received_ms = wired.clock.now_ms()
            result = call(wired, received_ms)
            if action:
                self.ledger.saw(result.update, action.prompt)
                self._world.counts["replays"] += result.replayed
            elif isinstance(result, Game):
                self.ledger.saw(wired.updates.update_for(who, result), 0)
        except (Unavailable, Crash):
            return UNKNOWN
        except Refusal as refusal:
            if update := refusal.extras.get("update"):
                self.ledger.saw(update, action.prompt)
            if refusal.code is Code.TOO_LATE:
                assert action, "something other than an answer was too late"
                deadline_ms = received_ms - refusal.extras["late_by_ms"]
                assert deadline_ms in self._world.server.deadlines, f"{action} was on time, and was too_late"
                # The prompt is still open in the grace, so this refusal is not the last word on it.
                if refusal.extras["late_by_ms"] <= self._state.terms.options.grace_ms:
                    self._world.counts["refused in the grace"] += 1
                    return "too_late in the grace"
            return refusal.code.value
        return ACKNOWLEDGED


def _keyed(wired, key):
    return Reservation(wired.reservations, key, "same-body")
