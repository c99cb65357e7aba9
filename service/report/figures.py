"""The report itself. `--json` prints it as it stands, so its field names are published."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ninelives.service.report.collected import Cause, Game, Games, Omission
from ninelives.service.report.groups import Groups
from ninelives.service.report.luck import MAIN_CHECKS, Check, Luck, Topic
from ninelives.service.report.pairs import Lead, Pairs

REPORT_FORMAT = "ninelives-report/1"
MAX_GAMES_NAMED = 10


@dataclass
class Totals:
    games: int = 0
    # No fault was found in these, and there was no key for their signatures.
    not_proved: int = 0
    finished: int = 0
    cancelled_after_deal: int = 0
    cancelled_in_check: int = 0
    cancelled_in_lobby: int = 0
    failed_checks: int = 0
    voided: int = 0
    players: int = 0
    moves: int = 0
    timeouts: int = 0
    late_answers: int = 0
    disputes: int = 0
    signed_moves: int = 0
    # Of seats that signed other moves of the same game.
    unsigned_moves_of_signers: int = 0
    other_key_moves: int = 0
    first_ended_ms: int | None = None
    last_ended_ms: int | None = None

    def add(self, game: Game) -> None:
        self.games += 1
        self.not_proved += not game.signed_by
        self.finished += not game.cancelled
        self.cancelled_after_deal += bool(game.cancelled and game.dealt)
        self.cancelled_in_check += game.cancelled_in_check
        self.cancelled_in_lobby += not game.dealt and not game.cancelled_in_check
        self.failed_checks += game.failed_checks
        self.voided += game.voided
        for row in game.rows:
            self.moves += row.moves
            self.timeouts += row.timeouts
            self.late_answers += row.late_answers
            self.disputes += row.disputes
            self.signed_moves += row.signed_moves
            self.unsigned_moves_of_signers += row.unsigned_moves if row.signed_moves else 0
            self.other_key_moves += row.other_key_moves
        self.first_ended_ms = min(self.first_ended_ms or game.ended_ms, game.ended_ms)
        self.last_ended_ms = max(self.last_ended_ms or game.ended_ms, game.ended_ms)


@dataclass
class Caused:
    """How often something happened in someone's name, and the first few games."""

    role: str
    by: str | None
    count: int = 0
    game_ids: list[str] = field(default_factory=list)

    def add(self, game_id: str, count: int = 1) -> None:
        self.count += count
        if len(self.game_ids) < MAX_GAMES_NAMED and game_id not in self.game_ids:
            self.game_ids.append(game_id)


@dataclass(frozen=True)
class Fairness:
    topic: Topic
    checks_made: int
    flagged: bool
    # Those that were flagged, and then the main ones.
    checks: list[Check]


@dataclass(frozen=True)
class Report:
    format: str
    signer_checked: bool
    # The server's keys that signed the records, and whether they came with them.
    signed_by: list[str]
    keys_from_records: bool
    totals: Totals
    duplicates: int
    left_out: dict[Cause, int]
    omissions: list[Omission]
    fairness: list[Fairness]
    # After the deal, or in a ready check, when the server may have known the deal.
    cancellations: list[Caused]
    failed_checks: list[Caused]
    # By player, for seats that signed other moves of the same game.
    unsigned_moves: list[Caused]
    pairs_tested: int
    leads: list[Lead]


def report_on(games: Games) -> Report:
    totals, luck, pairs = Totals(), Luck(games.database), Pairs(games.database)
    players = Groups(games.database, "players", str, str)
    signers: set[str] = set()
    cancellations: dict[tuple[str, str | None], Caused] = {}
    absences: dict[str, Caused] = {}
    unsigned: dict[str, Caused] = {}
    for game in games:
        people = {row.seat: row.player_id for row in game.rows if not row.bot}
        for player_id in people.values():
            players.add(player_id, game.id)
        signers.update(game.signed_by)
        totals.add(game)
        if game.dealt:
            luck.add(game.samples)
            pairs.add(people, game.choices)
        for player_id in game.checks_missed_by:
            absences.setdefault(player_id, Caused("player", player_id)).add(game.id)
        for row in game.rows:
            if row.signed_moves and row.unsigned_moves:
                unsigned.setdefault(row.player_id, Caused("player", row.player_id)).add(
                    game.id, row.unsigned_moves
                )
        if game.cancelled and (game.dealt or game.cancelled_in_check):
            role, by = game.cancelled
            cancellations.setdefault((role, by), Caused(role, by)).add(game.id)
    totals.players = len(players)
    pairs_tested, leads = pairs.leads()
    return Report(
        format=REPORT_FORMAT,
        signer_checked=not totals.not_proved,
        signed_by=sorted(signers),
        keys_from_records=games.public_keys is None,
        totals=totals,
        duplicates=games.duplicates,
        left_out=dict(games.left_out),
        omissions=games.omissions,
        fairness=list(_fairness(luck.checks())),
        cancellations=sorted(cancellations.values(), key=lambda each: -each.count),
        failed_checks=sorted(absences.values(), key=lambda each: -each.count),
        unsigned_moves=sorted(unsigned.values(), key=lambda each: -each.count),
        pairs_tested=pairs_tested,
        leads=leads,
    )


def _fairness(checks: Iterable[Check]) -> Iterator[Fairness]:
    made: Counter[Topic] = Counter()
    flagged, main = [], []
    for check in checks:
        made[check.topic] += 1
        if check.flagged:
            flagged.append(check)
        elif (check.measure, check.scope) in MAIN_CHECKS:
            main.append(check)
    flagged.sort(key=lambda each: (each.p_adjusted, each.p, each.measure, str(each.who)))
    main.sort(key=lambda each: (MAIN_CHECKS.index((each.measure, each.scope)), str(each.who)))
    for topic in Topic:
        shown = [each for each in flagged + main if each.topic is topic]
        yield Fairness(topic, made[topic], any(each.flagged for each in shown), shown)
