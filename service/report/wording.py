"""The report in words, for the terminal and the page alike. They quote records, so escape them."""

from collections.abc import Iterator
from typing import NamedTuple

from ninelives.service.audit.findings import brought_keys, counted
from ninelives.service.report.collected import Omission
from ninelives.service.report.figures import MAX_GAMES_NAMED, Caused, Fairness, Report
from ninelives.service.report.luck import Check, Topic
from ninelives.service.report.pairs import MIN_GAMES_TOGETHER, Evidence, Kindness, Lead
from ninelives.service.report.seats import time_of

TOPICS = {Topic.HANDS: "Hands", Topic.KITTENS: "Kittens", Topic.FIRST_SEATS: "First seats"}
_KINDNESSES = {
    Kindness.GAVE_DEFUSE: "{by} gave {to} a Defuse in {share} Favors where they had a choice",
    Kindness.WITHHELD_NOPE: "{by} held a Nope and let {to}'s card pass in {share} windows",
    Kindness.CONCEDED: "{by} conceded {share} games that they lost last to {to}",
}
_RARE = 1e-9


class Section(NamedTuple):
    title: str
    summary: str
    details: list[str]


def sections(report: Report) -> Iterator[Section]:
    yield games(report)
    if report.left_out:
        yield left_out(report)
    yield from map(fairness, report.fairness)
    yield cancellations(report)
    yield failed_checks(report)
    yield unsigned_moves(report)
    yield pairs(report, [line for each in report.leads for line in _lead_and_evidence(each)])


def headline(report: Report) -> str:
    """Sums up the report in one sentence, which calls nothing clean that there was no way to check."""
    totals = report.totals
    bias = "no sign of bias" if any(each.checks_made for each in report.fairness) else "no deal to check"
    if biased := [TOPICS[each.topic] for each in report.fairness if each.flagged]:
        bias = f"BIAS in {', '.join(biased)}"
    leads = f"{counted(len(report.leads), 'lead')} on pairs who favour each other"
    moves = (
        f"{counted(totals.unsigned_moves_of_signers, 'unsigned move')} by seats that otherwise sign,"
        f" and {totals.other_key_moves:,} signed by another key than the seat's usual one"
    )
    findings = [
        bias,
        leads if report.pairs_tested else "no pair of players to test",
        f"{counted(totals.cancelled_after_deal, 'game')} cancelled after the deal",
        moves if totals.signed_moves else "no signed move, so who made each is the server's word",
    ]
    return f"The report has {'; '.join(findings)}."


def games(report: Report) -> Section:
    totals, details = report.totals, []
    if totals.first_ended_ms is not None and totals.last_ended_ms is not None:
        details = [
            f"They ended from {time_of(totals.first_ended_ms)} to {time_of(totals.last_ended_ms)}.",
            f"{totals.finished:,} finished, of which {totals.voided:,} voided;"
            f" {totals.cancelled_after_deal:,} cancelled after the deal,"
            f" {totals.cancelled_in_check:,} in a ready check and {totals.cancelled_in_lobby:,} earlier.",
            f"{counted(totals.moves, 'move')}, {counted(totals.timeouts, 'timeout')},"
            f" {counted(totals.late_answers, 'late answer')}, {counted(totals.disputes, 'dispute')}.",
        ]
    if report.duplicates:
        details.append(f"{counted(report.duplicates, 'duplicate record')} not counted again.")
    if report.keys_from_records:
        details += brought_keys(report.signed_by)
    summary = counted(totals.games - totals.not_proved, "sound game")
    if totals.not_proved:
        summary += f" and {totals.not_proved:,} not proved"
        details.append("Those that are not proved brought no key for their signatures. Give it as --keys.")
    return Section("Games", f"{summary}, {counted(totals.players, 'player')}.", details)


def left_out(report: Report) -> Section:
    causes = ", ".join(f"{count:,} {cause.replace('_', ' ')}" for cause, count in report.left_out.items())
    more = sum(report.left_out.values()) - len(report.omissions)
    rest = [f"And {more:,} more, which `ninelives verify` lists."] if more else []
    return Section("Left out", f"{causes}.", [*map(_omission, report.omissions), *rest])


def _omission(omission: Omission) -> str:
    place = f"game {omission.game_id}" if omission.game_id else omission.line and f"line {omission.line}"
    return ": ".join(part for part in (omission.file, place, omission.reason) if part)


def fairness(found: Fairness) -> Section:
    flagged, made = [check for check in found.checks if check.flagged], counted(found.checks_made, "check")
    if flagged:
        summary = f"BIASED beyond chance in {len(flagged):,} of {made}."
    else:
        summary = f"No sign of bias in {made}." if found.checks_made else "Nothing to check."
    details = [f"{label(each)}: {tally(each)}. {_chance(each.p_adjusted, 'checks')}" for each in flagged]
    return Section(TOPICS[found.topic], summary, details)


def label(check: Check) -> str:
    measure = check.measure.replace("_", " ")
    whose = {"all": "", "bots": ", bots"}.get(check.scope, f", {check.scope} {check.who}")
    return f"{measure[0].upper()}{measure[1:]}{whose}"


def tally(check: Check) -> str:
    return f"{check.observed:,}, where chance gives {check.expected:,.1f} ± {check.deviation:,.1f}"


def cancellations(report: Report) -> Section:
    totals = report.totals
    summary = f"{totals.cancelled_after_deal:,} of {totals.finished + totals.cancelled_after_deal:,} dealt."
    if totals.cancelled_in_check:
        summary += f" Also {totals.cancelled_in_check:,} in a ready check, when the deal may have been known."
    if totals.games == totals.finished:
        summary = "None among these records."
    return Section("Cancelled after the deal", summary, list(map(_caused, report.cancellations)))


def failed_checks(report: Report) -> Section:
    count = report.totals.failed_checks
    summary = f"{count:,}, each a chance to turn a deal down." if count else "None."
    return Section("Failed ready checks", summary, list(map(_caused, report.failed_checks)))


def unsigned_moves(report: Report) -> Section:
    totals = report.totals
    summary = "No move is signed, so who made each is the server's word."
    if totals.signed_moves:
        summary = (
            f"{totals.unsigned_moves_of_signers:,} by seats that otherwise sign."
            f" Of {counted(totals.signed_moves, 'signed move')}, {totals.other_key_moves:,}"
            " had another key than the seat's usual one."
        )
    return Section("Unsigned moves", summary, list(map(_caused, report.unsigned_moves)))


def culprit(caused: Caused) -> str:
    return f"{caused.role} {caused.by or ''}".strip()


def _caused(caused: Caused) -> str:
    such_as = "such as " if caused.count > len(caused.game_ids) == MAX_GAMES_NAMED else ""
    return f"{caused.count:,} by {culprit(caused)}, {such_as}in {', '.join(caused.game_ids)}"


def pairs(report: Report, details: list[str]) -> Section:
    tested = counted(report.pairs_tested, "pair")
    if report.leads:
        summary = f"{counted(len(report.leads), 'lead')} among {tested} tested. A lead is not a proof."
    elif report.pairs_tested:
        summary = f"No lead among {tested} tested."
    else:
        summary = (
            f"None could be tested: a pair needs {MIN_GAMES_TOGETHER} games together, and other opponents."
        )
    return Section("Pairs who favour each other", summary, details)


def lead(found: Lead) -> str:
    way = "each favours the other" if found.mutual else "shown one way only"
    together = f"{' and '.join(found.player_ids)}, in {counted(found.games, 'game')} together"
    return f"{together}: {way}. {_chance(found.p_adjusted, 'pairs')}"


def evidence(found: Evidence) -> str:
    share = f"{found.times:,} of {found.chances:,}"
    said = _KINDNESSES[found.kindness].format(by=found.by, to=found.to, share=share)
    return f"{said}, against {found.times_to_others:,} of {found.chances_with_others:,} with others."


def _lead_and_evidence(found: Lead) -> list[str]:
    return [lead(found), *(f"  {evidence(each)}" for each in found.evidence)]


def _chance(p: float, tests: str) -> str:
    odds = "under 1 in a billion" if p < _RARE else f"about 1 in {float(f'{1 / p:.2g}'):,.0f}"
    return f"By chance, allowing for the number of {tests}: {odds}."
