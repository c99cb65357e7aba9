"""Rule sets side by side, and a fourth that exists only here."""

import json
import random
from collections import Counter
from dataclasses import dataclass, replace

import pytest

from ninelives.events import game as ev
from ninelives.events.base import Change
from ninelives.events.cards import DECK, Card, Cards
from ninelives.events.codec import GAME, TooNew, Undecodable, encode
from ninelives.events.shapes import SHAPES
from ninelives.events.terms import Deal, Entrant, Options
from ninelives.projections import reducer
from ninelives.projections.feed_payload import pack_payload, payload_of, unpack_payload
from ninelives.projections.reducer import fold
from ninelives.service.audit.saved_files import keys_in, records_in
from ninelives.service.audit.verifier import verify
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from ninelives.service.rules import turns
from ninelives.service.rules.effects import Effect
from ninelives.service.rules.rule_sets import RULE_SETS, VERSION_3
from ninelives.service.rules.terms import options_for, rematch_options, rules_for
from tests.audit.records import FIXTURES, FIXTURES_2, KEYS, assert_unsound, first, forged
from tests.support.pure_games import random_command, record_from
from tests.support.table import Game, refused

NEWER = {"deal": Deal.BOOKLET, "grace_ms": 1, "ready_check": True}


def version_for(rules_version=None, **options):
    return rules_for(
        do.Create((Entrant("p0"),), options=Options(**options), rules_version=rules_version)
    ).version


def test_a_game_gets_the_newest_rule_set_unless_it_names_another():
    assert version_for() == 3
    assert Game(rules_version=2).view(None)["rules_version"] == 2


@pytest.mark.parametrize(
    ("named", "rules_version", "protections"),
    [
        ({}, 3, (2_000, True)),
        ({"nope_ms": 3_000}, 3, (1_500, True)),
        ({"choice_ms": 101}, 3, (50, True)),
        ({"grace_ms": 0, "ready_check": False}, 3, (0, False)),
        ({}, 1, (0, False)),
    ],
)
def test_a_request_gets_each_protection_that_it_does_not_turn_off(named, rules_version, protections):
    options = options_for(named, rules_version)
    assert (options.grace_ms, options.ready_check) == protections


@pytest.mark.parametrize(
    ("old_version", "protections"), [(1, (1_500, True)), (2, (1_500, True)), (3, (0, False))]
)
def test_a_rematch_gains_the_protections_unless_they_were_turned_off(old_version, protections):
    old = Game(options=Options(nope_ms=3_000, early_close=False), rules_version=old_version)
    options = rematch_options(old.state.terms, 3)
    assert (options.nope_ms, options.early_close) == (3_000, False)
    assert (options.grace_ms, options.ready_check) == protections


@pytest.mark.parametrize(("rules_version", "length_ms"), [(2, 3_600_000), (3, 60_000)])
def test_a_ready_check_lasts_a_minute_at_most_from_version_3(rules_version, length_ms):
    options = Options(choice_ms=3_600_000, ready_check=True)
    game = Game(options=options, seed_hash="0" * 64, rules_version=rules_version)
    game.send(do.Start())
    assert game.ms_left == length_ms
    game.wait(length_ms)
    game.send(do.Extend())
    assert game.ms_left == length_ms


@pytest.mark.parametrize("name", NEWER)
def test_a_named_rule_set_must_have_the_options(name):
    with refused(Code.INVALID_REQUEST, f"/options/{name}: Rules version 1 has no such option."):
        version_for(1, **{name: NEWER[name]})


@pytest.mark.parametrize("rules_version", [0, 4])
def test_a_named_rule_set_must_exist(rules_version):
    with refused(Code.INVALID_REQUEST, "/rules_version: Must be one of 1, 2, 3."):
        version_for(rules_version)


def kept_records():
    paths = [*FIXTURES.glob("*.gz"), FIXTURES / "cancelled.json", *FIXTURES_2.iterdir()]
    return [record for path in paths for _, record in records_in(str(path))]


def test_kept_events_are_written_back_exactly_as_they_were():
    for entry in (entry for record in kept_records() for entry in record["events"]):
        assert encode(GAME.decode(entry)) == (entry["data"], entry["secret"] and entry["secret"]["data"])


def test_a_summary_keeps_every_option_and_a_row_of_version_1_has_its_five():
    options = Options(**NEWER)
    summary = unpack_payload(pack_payload(payload_of(Game(options=options).state))).summary
    assert (summary.options, summary.rules_version) == (options, 3)
    assert json.loads(pack_payload(payload_of(Game(rules_version=1).state)))[1][5] == [
        5_000,
        60_000,
        20_000,
        True,
        True,
    ]


@pytest.mark.parametrize(("seats", "pile"), [(2, 35), (3, 29), (4, 23), (5, 16)])
def test_the_booklet_deal_can_put_spare_defuses_in_hands(seats, pile):
    held = Counter()
    for seed in range(30):
        game = Game(seats, seed, options=Options(deal=Deal.BOOKLET))
        game.send(do.Start())
        assert (len(game.state.draw_pile), game.pile.count("kitten")) == (pile, seats - 1)
        assert {len(player.hand) for player in game.state.players} == {8}
        held.update(player.hand.count(Card.DEFUSE) for player in game.state.players)
    assert min(held) == 1 < max(held)


@pytest.mark.parametrize(
    ("seq", "part", "change", "raised"),
    [
        (1, "data", {"rules_version": 4, "options": "of another kind"}, TooNew),
        (1, "data", {"random_version": 2}, TooNew),
        (2, None, {"type": "table_tilted"}, TooNew),
        (2, None, {"v": 2}, TooNew),
        (1, "data", {"rules_version": 0}, Undecodable),
        (1, "data", {"options": None}, Undecodable),
        (2, "data", {"first_seat": "0"}, Undecodable),
        (2, None, {"data": []}, Undecodable),
        (2, None, {"v": None}, Undecodable),
    ],
)
def test_folding_tells_what_is_too_new_from_what_is_malformed(seq, part, change, raised):
    game = Game()
    game.send(do.Start())
    log = game.log
    (log[seq - 1][part] if part else log[seq - 1]).update(change)
    with pytest.raises(Undecodable) as caught:
        fold("game", log)
    assert caught.type is raised


def test_a_bug_in_the_reducer_is_neither(monkeypatch):
    game = Game()
    game.send(do.Start())
    monkeypatch.setitem(reducer.STEPS, ev.PileDealt, lambda state, event: {}["bug"])
    with pytest.raises(KeyError, match="bug"):
        fold("game", game.log)


def test_the_verifier_wants_the_version_that_the_games_rule_set_writes():
    seed, seq = first(ev.CardDrawn)
    assert_unsound(
        forged(seed, seq, v=2), seq, "version 2 of card_drawn, and the game's rules write version 1"
    )
    game = Game(rules_version=2)
    game.send(do.Start())
    game.time_out()
    timed = [
        (at_ms, replace(event, v=1) if type(event) is ev.CardDrawn else event) for at_ms, event in game.timed
    ]
    assert_unsound(record_from("game", timed), 7, "the game's rules write version 2")


def test_a_game_of_version_1_cannot_hold_an_event_of_version_2():
    game = Game(rules_version=1)
    extended = ev.LobbyExtended(game.state.deadline_ms, game.state.deadline_ms + 3_600_000)
    assert_unsound(record_from("game", [*game.timed, (game.state.deadline_ms, extended)]), 2, "not_playing")


# Rule set 4: a card that shows the bottom of the pile, an option for how much, and a new `future_seen`.


@dataclass(frozen=True)
class HouseOptions(Options):
    glimpsed: int = 1


@dataclass(frozen=True)
class HouseCreated(ev.GameCreated):
    options: HouseOptions


@dataclass(frozen=True)
class CardsSeen(ev.SeatEvent):
    """`count` has given way to `positions`."""

    TYPE, V, SECRET = "future_seen", 2, ("cards",)
    CHANGES = (
        Change(
            up=lambda old: {"seat": old["seat"], "cards": old["cards"], "positions": [*range(old["count"])]},
            down=lambda new: {"seat": new["seat"], "cards": new["cards"], "count": len(new["positions"])},
        ),
    )
    positions: tuple[int, ...]
    cards: Cards


def on_cards_seen(state, event):
    players = list(state.players)
    known = dict(players[event.seat].known) | dict(zip(event.positions, event.cards, strict=True))
    players[event.seat] = players[event.seat]._replace(known=tuple(sorted(known.items())))
    return state._replace(players=tuple(players))


def seeing(which):
    def effect(draft):
        pile = draft.state.draw_pile
        positions = tuple(range(len(pile))[which(draft.state.terms.options)])
        draft.emit(CardsSeen(draft.play.seat, positions, tuple(pile[at] for at in positions)))
        turns.go_on(draft)

    return Effect(effect)


@pytest.fixture
def glimpse(monkeypatch):
    """A new member of Card."""
    card = str.__new__(Card, "glimpse")
    card._name_, card._value_ = "GLIMPSE", "glimpse"
    monkeypatch.setattr(Card, "_missing_", {"glimpse": card}.get)
    return card


@pytest.fixture
def add_rule_set_4(monkeypatch, glimpse):
    def add():
        shapes, effects = SHAPES[3], dict(VERSION_3.effects)
        shapes = replace(
            shapes, options=(*shapes.options, "glimpsed"), versions=shapes.versions | {"future_seen": 2}
        )
        effects[Card.SEE_THE_FUTURE] = seeing(lambda options: slice(3))
        effects[glimpse] = seeing(lambda options: slice(-options.glimpsed, None))
        deck = tuple(sorted(DECK + (glimpse,) * 4))
        monkeypatch.setitem(SHAPES, 4, shapes)
        monkeypatch.setitem(RULE_SETS, 4, replace(VERSION_3, version=4, deck=deck, effects=effects))
        monkeypatch.setitem(GAME.types, "game_created", HouseCreated)
        monkeypatch.setitem(GAME.types, "future_seen", CardsSeen)
        monkeypatch.setitem(reducer.STEPS, CardsSeen, on_cards_seen)

    return add


def played_out(options, rules_version=None):
    game, rng = Game(4, options=options, rules_version=rules_version), random.Random(1)
    game.send(do.Start())
    while not game.state.over:
        command = random_command(rng, game.state)
        game.now_ms = game.state.deadline_ms if isinstance(command, do.Expire | do.Extend) else game.now_ms
        game.send(command)
    return game, json.loads(json.dumps(record_from("game", game.timed)))


def test_a_card_with_no_effect_fails_loudly(glimpse):
    with pytest.raises(ValueError, match="rule set 4 has no effect for glimpse"):
        replace(VERSION_3, version=4, deck=(*DECK, glimpse))


def test_a_game_is_played_and_verified_under_a_new_rule_set(add_rule_set_4, monkeypatch):
    add_rule_set_4()
    game, record = played_out(HouseOptions(glimpsed=2))
    log, verdict = record["events"], verify(record, KEYS)
    assert (verdict.sound, verdict.rules_version, log[0]["data"]["options"]["glimpsed"]) == (True, 4, 2)
    assert any(entry["type"] == "cards_played" and entry["data"]["cards"] == ["glimpse"] for entry in log)
    seen = {(entry["v"], len(entry["data"]["positions"])) for entry in log if entry["type"] == "future_seen"}
    assert seen == {(2, 2), (2, 3)}
    assert fold("game", log)._replace(terms=None) == game.state._replace(terms=None)

    monkeypatch.undo()
    assert verify(record, KEYS).unknown_version


def test_a_new_rule_set_leaves_older_games_as_they_were(add_rule_set_4):
    before = [played_out(Options(), version)[1] for version in (1, 2, 3)]
    add_rule_set_4()
    assert [played_out(HouseOptions(), version)[1] for version in (1, 2, 3)] == before
    keys = keys_in(str(FIXTURES / "signing-keys.json"))
    assert {verify(record, keys).reason for record in kept_records()} == {None}


def test_stored_events_are_upcast_for_a_reducer_that_knows_only_the_new_shape(add_rule_set_4, monkeypatch):
    logs = [
        record["events"][: entry["seq"]]
        for record in kept_records()
        for entry in record["events"]
        if entry["type"] == "future_seen"
    ]
    players = [fold("game", log).players for log in logs]
    add_rule_set_4()
    monkeypatch.delitem(reducer.STEPS, ev.FutureSeen)
    assert len(logs) > 3
    assert {type(GAME.decode(log[-1])) for log in logs} == {CardsSeen}
    assert [fold("game", log).players for log in logs] == players
    assert all(encode(GAME.decode(log[-1]))[0] == log[-1]["data"] for log in logs)
