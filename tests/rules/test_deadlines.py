from ninelives.events import game as ev
from ninelives.events.actions import Action, ActionType, Answer
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from tests.support.table import START_MS, Table, refused


def test_each_prompt_has_the_time_of_its_option_and_a_turn_is_counted_afresh_after_each_play():
    table = Table("favor", "defuse", pile="kitten", turn_ms=900, nope_ms=200, choice_ms=500)
    assert table.ms_left == 900
    table.wait(800)
    table.play(0, "favor", target=1)
    assert table.ms_left == 200
    table.allow(1)
    assert table.ms_left == 500
    table.give(1, "defuse")
    assert table.ms_left == 900
    table.draw(0)
    assert table.ms_left == 500


def test_when_a_turn_times_out_the_server_draws_for_the_player():
    table = Table("skip", "", pile="attack kitten")
    assert table.time_out()[0].by is ev.By.DEADLINE
    assert (table.hand(0), table.asking) == ("attack skip", ("turn", 1))


def test_when_a_nope_window_times_out_the_server_closes_it():
    table = Table("skip", "nope")
    table.play(0, "skip")
    window = table.prompt.id
    assert table.time_out()[0] == ev.NopeWindowClosed(window, ev.By.DEADLINE, nopes=0, cancelled=False)


def test_when_a_favor_times_out_the_server_gives_a_random_card():
    gifts = set()
    for seed in range(20):
        table = Table("favor", "defuse skip", seed=seed)
        table.resolve(0, "favor", target=1)
        table.time_out()
        gifts.add(table.hand(0))
    assert gifts == {"defuse", "skip"}


def test_when_placing_a_kitten_times_out_the_server_picks_a_random_position():
    piles = set()
    for seed in range(30):
        table = Table("defuse", "", pile="kitten skip nope", seed=seed)
        table.draw(0)
        table.time_out()
        piles.add(table.pile)
    assert piles == {"kitten skip nope", "skip kitten nope", "skip nope kitten"}


def test_no_deadline_fires_early():
    table = Table("", "")
    table.wait(59_999)
    assert table.send(do.Expire()) == []


def test_an_action_at_the_deadline_is_in_time():
    table = Table("", "")
    table.wait(60_000)
    assert table.draw(0)[0].by is ev.By.PLAYER


def test_an_action_after_the_deadline_is_too_late_though_the_timeout_has_not_run():
    table = Table("", "")
    table.wait(60_001)
    with refused(Code.TOO_LATE, "This arrived 1 ms after the deadline."):
        table.draw(0)


def test_an_action_is_judged_by_its_arrival_and_the_next_prompt_counts_from_the_decision():
    table = Table("", "")
    draw = do.Act(0, Answer(Action(ActionType.DRAW, table.prompt.id)))
    draft = decide(table.state, draw, received_ms=START_MS + 59_000, now_ms=START_MS + 61_000)
    assert [at_ms - START_MS for at_ms, _ in draft.events] == [59_000, 61_000]
    assert draft.state.deadline_ms == START_MS + 121_000


def test_time_never_goes_backwards_within_a_game():
    table = Table("", "")
    table.wait(-5_000)
    table.draw(0)
    assert {at_ms for at_ms, _ in table.timed} == {START_MS}


def test_timeouts_never_cascade():
    table = Table("", "")
    table.wait(600_000)
    table.send(do.Expire())
    assert (table.asking, table.ms_left) == (("turn", 1), 60_000)


def test_an_answer_to_an_earlier_prompt_is_stale_so_a_retry_never_draws_twice():
    table = Table("attack", "")
    table.resolve(0, "attack")
    draw = do.Act(1, Answer(Action(ActionType.DRAW, table.prompt.id)))
    table.send(draw)
    with refused(Code.STALE_PROMPT):
        table.send(draw)


def test_a_slow_nope_never_lands_on_another_nope():
    table = Table("skip", "nope", "nope")
    table.play(0, "skip")
    nope = Action(ActionType.NOPE, table.prompt.id)
    table.send(do.Act(1, Answer(nope)))
    with refused(Code.STALE_PROMPT):
        table.send(do.Act(2, Answer(nope)))


def test_a_prompt_whose_deadline_fell_in_an_outage_gets_its_whole_time_again():
    table = Table("favor", "defuse", pile="kitten")
    for whole_ms, move in [
        (60_000, lambda: table.play(0, "favor", target=1)),
        (5_000, lambda: table.allow(1)),
        (20_000, lambda: table.give(1, "defuse")),
        (60_000, lambda: table.draw(0)),
        (20_000, lambda: table.place(0, 0)),
    ]:
        prompt = table.prompt
        table.wait(100_000)
        extended = ev.PromptExtended(prompt.id, prompt.deadline_ms, table.now_ms + whole_ms)
        assert table.send(do.Extend()) == [extended]
        assert (table.prompt.id, table.ms_left) == (prompt.id, whole_ms)
        move()


def test_a_prompt_whose_deadline_has_not_come_is_not_extended():
    table = Table("", "")
    table.wait(59_999)
    assert table.send(do.Extend()) == []


def test_a_game_that_is_over_has_no_deadline_to_run():
    table = Table("", "")
    table.concede(0)
    table.wait(10**9)
    assert table.send(do.Expire()) == table.send(do.Extend()) == []
