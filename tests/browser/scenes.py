"""Moments that tests start from."""

from tests.support.http_games import UNHURRIED, Match
from tests.support.waiting import wait_until


def in_a_window(players, holding, **options):
    """Seat 0 has played a Skip."""
    match = Match.dealt(players, {0: "skip", **holding}, **options)
    match.window = match.act(0, "play", cards=["skip"])["view"]["prompt"]["id"]
    return match


def draw_until_a_kitten(match, seat):
    """Whoever else draws one puts it back on top, until `seat` has one to hide."""
    while (prompt := match.view()["prompt"])["kind"] == "turn" or prompt["waiting_for"] != [seat]:
        answer = {"type": "draw"} if prompt["kind"] == "turn" else {"type": "place_kitten", "position": 0}
        match.act(prompt["waiting_for"][0], prompt=prompt["id"], **answer)


def draw_until_an_explosion(match):
    """Gives the seat that exploded."""
    while all(each["alive"] for each in match.view()["players"]):
        seat = match.view()["prompt"]["waiting_for"][0]
        if match.act(seat, "draw")["view"]["turn"] and match.view()["prompt"]["kind"] == "place_kitten":
            match.act(seat, "place_kitten", position=0)
    return seat


def with_a_kitten_on_top(players):
    """It is seat 1's turn, and they have a Defuse."""
    while True:
        match = Match.started(players)
        while (prompt := match.view()["prompt"])["kind"] == "turn":
            match.act(prompt["waiting_for"][0], "draw", prompt["id"])
        if prompt["waiting_for"] == [0]:
            match.act(0, "place_kitten", position=0)
            return match
        match.concede_to(0)


def with_a_late_nope(service, players):
    """Seat 1 disputes a Nope that came after a window which was paused. The game goes on."""
    arbiter = service.key("auditor", name="Night desk")
    match = in_a_window(players, {1: "nope"}, nope_ms=3_000, grace_ms=500)
    arbiter.post(f"{match.path}/pause")
    arbiter.post(f"{match.path}/resume")
    wait_until(lambda: match.view()["prompt"]["id"] != match.window, "the deadline")
    match.send(1, "nope", match.window, think_ms=3_200)
    complaint = {"seq": match.window, "reason": "I pressed Nope with time still on the clock."}
    dispute = players[1].post(f"{match.path}/disputes", complaint)
    match.dispute = f"{match.path}/disputes/{dispute['id']}"
    match.case = f"replay/{match.id}?dispute={dispute['id']}"
    return match


class Cup:
    """A public tournament at tables of two, which `players` have joined."""

    def __init__(self, organiser, players, **terms):
        usual = {"name": "Friday night", "rounds": 2, "table_size": 2, "visibility": "public"}
        self.organiser, self.players = organiser, {each.id: each for each in players}
        self.id = organiser.post("/v1/tournaments", usual | {"options": UNHURRIED} | terms)["id"]
        self.path, self.route = f"/v1/tournaments/{self.id}", f"tournament/{self.id}"
        for player in players:
            player.post(f"{self.path}/join")

    def read(self, **params):
        return self.organiser.get(self.path, **params)

    def start(self):
        self.organiser.post(f"{self.path}/start")
        return self

    def tables(self, number):
        wait_until(lambda: self.read()["round"] == number, f"round {number}")
        return self.read()["tables"]

    def dealt(self, number):
        """Checks everyone in, and gives the round's games."""
        matches = []
        for table in self.tables(number):
            seated = [self.players[each] for each in table["player_ids"]]
            *_, last = (each.post(f"/v1/games/{table['game_id']}/join") for each in seated)
            matches.append(Match(seated, last["view"]))
        return matches


def void(match, referee):
    """Upholds seat 1's dispute of a finished game."""
    dispute = match.players[1].post(f"{match.path}/disputes", {"seq": 1, "reason": "They had help."})
    ruling = {"outcome": "upheld", "note": "So they had.", "void": True}
    referee.post(f"{match.path}/disputes/{dispute['id']}/ruling", ruling)


def with_three_signers(service, visit):
    """Mina draws twice on one device and once on another, and a token with no key makes her next move."""
    players = [service.player(name) for name in ("Mina", "Yuki")]
    match = Match.started(players)
    first, second = (visit(f"game/{match.id}", players[0]) for _ in range(2))
    draws = []
    for device in (first, first, second, None):
        while (view := match.view())["status"] == "playing" and not _is_turn_of(view, 0):
            last = {"type": "place_kitten", "position": view["draw_pile"]}
            answer = {"type": "draw"} if view["prompt"]["kind"] == "turn" else last
            match.act(view["prompt"]["waiting_for"][0], **answer)
        if device:
            device.find(f".countdown[data-prompt='{view['prompt']['id']}']").wait_for()
            with device.page.expect_response("**/actions"):
                device.click("Draw")
        else:
            match.act(0, "draw")
        draws.append(view["version"] + 1)
    match.draws, match.device = draws, first
    second.page.close()
    return match


def _is_turn_of(view, seat):
    return view["prompt"]["kind"] == "turn" and view["prompt"]["waiting_for"] == [seat]
