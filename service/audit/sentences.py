"""One plain sentence for each event, from what the visibility filter has left of it."""

from collections import Counter
from collections.abc import Callable, Sequence

from ninelives.events import annex
from ninelives.events import game as ev
from ninelives.events.base import Event
from ninelives.events.chain import Entry, Json
from ninelives.service.audit.findings import counted


def sentence(entry: Entry) -> str:
    """For an entry that has been verified, of either chain."""
    secret = entry["secret"]
    text = SENTENCES[entry["type"]]({**entry["data"], **(secret["data"] if secret else {})}, entry["at_ms"])
    return f"{text[0].upper()}{text[1:]}."


def card_name(card: str) -> str:
    return card.replace("_", " ").title().replace(" The ", " the ")


def in_order(cards: Sequence[str]) -> str:
    return ", ".join(map(card_name, cards)) or "no cards"


def grouped(cards: Sequence[str]) -> str:
    groups = [card_name(card) + f" x{copies}" * (copies > 1) for card, copies in Counter(cards).items()]
    return ", ".join(groups) or "no cards"


def seats(numbers: Sequence[int]) -> str:
    return f"seat{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def duration(ms: int) -> str:
    if abs(ms) < 1_000:
        return f"{ms} ms"
    return f"{ms / 1_000:,.3f}".rstrip("0").rstrip(".") + " s"


def play(fields: Json) -> str:
    target = "" if fields["target"] is None else f" against seat {fields['target']}"
    named = f", naming {card_name(fields['named'])}" if fields["named"] else ""
    return grouped(fields["cards"]) + target + named


def _left(fields: Json, at_ms: int) -> str:
    return duration(fields["deadline_ms"] - at_ms)


def _card(fields: Json) -> str:
    return card_name(fields["card"]) if "card" in fields else "a card"


def _order(fields: Json) -> str:
    return f", top first: {in_order(fields['cards'])}" if "cards" in fields else ""


def _either(fields: Json, own: str, in_their_place: str) -> str:
    timed_out = fields["by"] == ev.By.DEADLINE
    return f"seat {fields['seat']} " + (f"runs out of time, and {in_their_place}" if timed_out else own)


def _created(fields: Json, at_ms: int) -> str:
    options = fields["options"]
    by_app = " by its app" * fields["hosted_by_app"]
    return (
        f"a {fields['visibility']} game for up to {fields['max_players']} is created with "
        f"{counted(len(fields['players']), 'player')} seated{by_app}: "
        f"{duration(options['turn_ms'])} for a turn, "
        f"{duration(options['nope_ms'])} for a Nope, {duration(options['choice_ms'])} for a choice; "
        f"special combos {'on' if options['special_combos'] else 'off'}, "
        f"early close {'on' if options['early_close'] else 'off'}"
    )


def _joined(fields: Json, at_ms: int) -> str:
    seed = "" if fields["seed"] is None else f" and adds the seed {fields['seed']}"
    return f"a {'bot' if fields['bot'] else 'player'} takes seat {fields['seat']}{seed}"


def _started(fields: Json, at_ms: int) -> str:
    how = "by choice" if fields["first_seat_named"] else "by chance"
    full = "the table is full, so " * fields["automatic"]
    return f"{full}the game starts; seat {fields['first_seat']} goes first, {how}"


def _dealt(fields: Json, at_ms: int) -> str:
    cards = grouped(fields["cards"]) if "cards" in fields else counted(fields["count"], "card")
    return f"seat {fields['seat']} is dealt {cards}"


def _turn(fields: Json, at_ms: int) -> str:
    owed = f", under attack and owing {counted(fields['turns_left'], 'turn')}" * fields["under_attack"]
    return f"seat {fields['seat']} has {_left(fields, at_ms)} to play or draw{owed}"


def _window_opened(fields: Json, at_ms: int) -> str:
    waiting = f", waiting for {seats(fields['waiting_for'])}" if fields["waiting_for"] else ""
    return f"a Nope window opens for {_left(fields, at_ms)}{waiting}"


def _window_closed(fields: Json, at_ms: int) -> str:
    when = "at its deadline" if fields["by"] == ev.By.DEADLINE else "early"
    nopes = f"after {counted(fields['nopes'], 'Nope')} " if fields["nopes"] else ""
    return f"the window closes {when}: {nopes}the play {'is cancelled' if fields['cancelled'] else 'stands'}"


def _given(fields: Json, at_ms: int) -> str:
    gift = f"{_card(fields)} to seat {fields['to']}"
    return _either(fields, f"gives {gift}", f"chance gives {gift}")


def _demanded(fields: Json, at_ms: int) -> str:
    outcome = "hands one over" if fields["hit"] else "has none"
    return f"seat {fields['seat']} demands {card_name(fields['named'])}; seat {fields['target']} {outcome}"


def _placed(fields: Json, at_ms: int) -> str:
    where = f" under {counted(fields['position'], 'card')}" if "position" in fields else ""
    kitten = f"puts the Kitten back{' on top' if fields.get('position') == 0 else where}"
    return _either(fields, kitten, f"chance {kitten}")


def _extended(fields: Json, at_ms: int) -> str:
    outage = f"the server says that it was down at the deadline of prompt {fields['prompt']}"
    return f"{outage}, and gives it {_left(fields, at_ms)} more"


def _resumed(fields: Json, at_ms: int) -> str:
    how = "the pause runs out" if fields["staff_id"] is None else f"staff {fields['staff_id']} ends the pause"
    return f"{how}, with {_left(fields, at_ms)} left on the prompt"


def _cancelled(fields: Json, at_ms: int) -> str:
    why = {
        ev.CancelReason.EMPTY: ": its last person left the lobby",
        ev.CancelReason.IDLE: ": its lobby stood idle",
    }.get(fields["reason"], f" by the {fields['reason']} {fields['staff_id']}")
    return f"the game is cancelled{why}"


def _refused(fields: Json, at_ms: int) -> str:
    action = _action(fields["action"]) if "action" in fields else "an action"
    late = "" if fields["late_by_ms"] is None else f", {duration(fields['late_by_ms'])} after the deadline"
    sent = f"seat {fields['seat']} sends {action} for prompt {fields['prompt']}{late}"
    return f"{sent}: refused as {fields['code']}"


def _action(action: Json) -> str:
    details = [
        action["cards"] and play(action),
        action["card"] and card_name(action["card"]),
        action["position"] is not None and f"position {action['position']}",
    ]
    return f"`{action['type']}`" + "".join(f" ({detail})" for detail in details if detail)


def _read(fields: Json, at_ms: int) -> str:
    cards = "all the cards" if fields["seat"] is None else f"the cards of seat {fields['seat']}"
    return f"staff {fields['staff_id']} looks at {cards} as of event {fields['seq']}"


def _ruled(fields: Json, at_ms: int) -> str:
    voided = ", and voids the result" * fields["voided"]
    return f"staff {fields['staff_id']} rules dispute {fields['dispute_id']} {fields['outcome']}{voided}"


def _fixed(template: str) -> Callable[[Json, int], str]:
    return lambda fields, at_ms: template.format_map(fields)


_BY_CLASS: dict[type[Event], Callable[[Json, int], str]] = {
    ev.GameCreated: _created,
    ev.PlayerJoined: _joined,
    ev.SeedAdded: _fixed("seat {seat} adds the seed {seed}"),
    ev.PlayerLeft: _fixed("the player {player_id} leaves seat {seat}, and later seats move down"),
    ev.PlayerRemoved: _fixed("the player {player_id} is removed from seat {seat}, and later seats move down"),
    ev.SeedSealed: _fixed("seat {seat} seals a seed as {seed_hash}"),
    ev.ReadyCheckOpened: lambda f, at: f"the table freezes, waiting for {seats(f['waiting_for'])}",
    ev.SeedRevealed: _fixed("seat {seat} reveals the seed {seed}"),
    ev.ReadyCheckFailed: lambda f, at: f"the ready check fails, unseating {seats(f['seats'])}",
    ev.LobbyExtended: lambda f, at: f"the server says that it was down, and gives {_left(f, at)} more",
    ev.GameStarted: _started,
    ev.HandDealt: _dealt,
    ev.PileDealt: lambda f, at: f"the draw pile has {f['count']} cards{_order(f)}",
    ev.TurnOpened: _turn,
    ev.CardsPlayed: lambda f, at: f"seat {f['seat']} plays {play(f)}",
    ev.NopeWindowOpened: _window_opened,
    ev.NopePlayed: _fixed("seat {seat} plays Nope"),
    ev.PlayAllowed: _fixed("seat {seat} allows it"),
    ev.NopeWindowClosed: _window_closed,
    ev.PileShuffled: lambda f, at: f"seat {f['seat']} shuffles the draw pile{_order(f)}",
    ev.FutureSeen: lambda f, at: f"seat {f['seat']} sees the next {counted(f['count'], 'card')}{_order(f)}",
    ev.FavorAsked: lambda f, at: f"seat {f['target']} has {_left(f, at)} to give seat {f['seat']} a card",
    ev.CardGiven: _given,
    ev.CardStolen: lambda f, at: f"seat {f['seat']} steals {_card(f)} from seat {f['target']}",
    ev.CardDemanded: _demanded,
    ev.PlayFizzled: _fixed("seat {seat} gets nothing, since seat {target} has no cards"),
    ev.CardDrawn: lambda f, at: _either(f, f"draws {_card(f)}", f"the server draws {_card(f)} for them"),
    ev.KittenDefused: lambda f, at: f"seat {f['seat']} defuses a Kitten, and has {_left(f, at)} to place it",
    ev.KittenPlaced: _placed,
    ev.PlayerExploded: lambda f, at: f"seat {f['seat']} explodes, discarding {grouped(f['cards'])}",
    ev.PlayerConceded: lambda f, at: f"seat {f['seat']} concedes, discarding {grouped(f['cards'])}",
    ev.PlayerWentAway: _fixed("seat {seat} is away, after three timeouts in a row"),
    ev.PlayerReturned: _fixed("seat {seat} is back"),
    ev.PromptExtended: _extended,
    ev.GamePaused: _fixed("staff {staff_id} pauses the game"),
    ev.GameResumed: _resumed,
    ev.GameFinished: _fixed("seat {winner} wins"),
    ev.GameCancelled: _cancelled,
    annex.ActionRefused: _refused,
    annex.SecretsRead: _read,
    annex.DisputeOpened: _fixed("seat {seat} disputes event {seq}, as dispute {dispute_id}"),
    annex.DisputeRuled: _ruled,
}
SENTENCES = {kind.TYPE: tell for kind, tell in _BY_CLASS.items()}
