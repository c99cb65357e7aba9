"""What is read back from the log agrees with the decisions that wrote it."""

import random
from itertools import pairwise

import pytest

from ninelives.events import game as ev
from ninelives.projections.history import action_taken, begins_append, state_at, state_before, time_allowed
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from tests.rules import played
from tests.support import pure_games
from tests.support.table import Game, Table


def marks(events):
    events = list(events)
    return list(map(begins_append, events, [None, *(event.TYPE for event in events)]))


def test_the_first_event_of_a_decision_and_no_other_begins_an_append():
    for seed in range(played.GAMES):
        for draft in played.game(seed):
            assert marks(event for _, event in draft.events) == [True] + [False] * (len(draft.events) - 1)


@pytest.mark.parametrize(
    "command",
    [
        do.Leave(0),
        do.Remove(1),
        do.Join("ana", quick_match=True),
        do.Cancel(ev.CancelReason.APP, "app"),
        do.Expire(),
    ],
)
def test_so_it_is_in_the_lobby(command):
    game = Game(1, max_players=3)
    game.send(do.Join("robot", bot=True))
    game.wait(game.ms_left)
    events = game.send(command)
    assert marks(events) == [True] + [False] * (len(events) - 1)


def test_state_at_and_state_before_give_the_states_on_either_side_of_an_events_append():
    rng = random.Random(0)
    for seed in range(30):
        appends = list(pairwise(draft.state for draft in played.game(seed)))
        for before, after in [appends[0], *rng.choices(appends, k=2), appends[-1]]:
            for seq in range(before.version + 1, after.version + 1):
                assert state_at(after.id, played.log(seed), seq) == after
                assert state_before(after.id, played.log(seed), seq) == before


def test_the_first_append_has_no_state_before_it_but_its_own():
    game = Game(2, max_players=2, auto_start=True)
    for seq in (1, game.state.version):
        assert state_before("game", game.log, seq) == state_at("game", game.log, seq) == game.state


def deadline_of(prompt, entries):
    allowed = time_allowed(prompt, entries)
    return allowed and allowed.deadline_ms


def test_time_allowed_gives_the_open_prompts_deadline_then_and_its_last_one_ever_after():
    for seed in range(30):
        log, last = played.log(seed), {}
        for state in (draft.state for draft in played.game(seed) if draft.state.prompt):
            last[state.prompt.id] = state.prompt.deadline_ms if state.status == "playing" else None
            assert deadline_of(state.prompt.id, log[: state.version]) == last[state.prompt.id]
        for seq in range(-1, len(log) + 2):
            # A window with nobody to wait for opens and closes within one append.
            if seq in last or not 0 < seq <= len(log) or log[seq - 1]["type"] != "nope_window_opened":
                assert deadline_of(seq, log) == last.get(seq)


def test_time_allowed_is_none_in_entries_that_begin_after_the_prompt():
    table = Table("", "")
    old = table.prompt.id
    table.draw(0)
    table.wait(60_000)
    table.send(do.Extend())
    assert deadline_of(old, table.log[-1:]) is None


def test_action_taken_gives_what_the_seat_sent_and_nothing_for_timeouts_or_silence(monkeypatch):
    sent = {}

    def decide_and_note(state, command, *times):
        if isinstance(command, do.Act):
            sent[command.seat, command.answer.action.prompt] = command.answer.action
        return decide(state, command, *times)

    monkeypatch.setattr(pure_games, "decide", decide_and_note)
    for seed in range(8):
        sent.clear()
        log = pure_games.random_record(seed)["events"]
        found = {
            (seat, seq): action_taken(seat, seq, log[seq:]) for seq in range(len(log)) for seat in range(5)
        }
        assert {key: action for key, action in found.items() if action} == sent != {}
