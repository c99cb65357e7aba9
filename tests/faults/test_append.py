"""What the append scripts check beyond the order of stream ids, which Redis checks by itself."""

from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.events.store.url import parse_url
from ninelives.service.audit.verifier import verify
from tests.faults.staging import PLAYERS, move, rewrite, started, stored


def test_a_head_with_the_same_number_and_another_hash_is_not_built_upon(redis, new_process):
    old, new = new_process(), new_process()
    state = started(old)
    key, before = keys.game(state.id), stored(redis, keys.game(state.id))
    one, other = (PLAYERS[(state.turn.seat + step) % 3] for step in (1, 2))
    lost = old.playing.concede(one, state.id, old.clock.now_ms())
    # A failover loses that append, and another takes its number.
    rewrite(redis, key, before)
    kept = new.playing.concede(other, state.id, new.clock.now_ms())
    assert lost.state.version == kept.state.version

    assert move(old, state).seat_of(one.id) in old.games.get(state.id).state.living
    assert verify(new.log.load(state.id).record, new.keyring.public_keys(), running=True).sound


def test_an_annex_append_that_is_sent_again_after_another_counts_once(redis, new_process):
    other = new_process()
    state = started(other)

    class Resending(Store):
        def write(self, *command):
            self.call(*command)
            if command[0] == "EVALSHA" and not interrupted:
                interrupted.append(other.annexes.note_staff_read(PLAYERS[1], state, 1, None))
            return self.call(*command)

    interrupted = []
    new_process(store=Resending(parse_url(redis.url))).annexes.note_staff_read(PLAYERS[0], state, 1, None)
    annex, _ = other.log.annex(state.id)
    assert [entry["data"]["staff_id"] for entry in annex["events"]] == [PLAYERS[0].id, PLAYERS[1].id]
