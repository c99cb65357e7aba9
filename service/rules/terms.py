"""The terms of a new game: its rule set, its options, and whether the one allows the other."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from ninelives.events.game import NO_STAKES, GameCreated, StakesSet
from ninelives.events.terms import Options
from ninelives.service.refusals import Refusal, invalid
from ninelives.service.rules.commands import Create
from ninelives.service.rules.rule_sets import RULE_SETS, VERSION_3, RuleSet
from ninelives.service.rules.stakes import check_stakes


def rules_for(command: Create) -> RuleSet:
    """The rule set that the command names, or else the newest. It must have all that is asked for."""
    rules = RULE_SETS.get(max(RULE_SETS) if command.rules_version is None else command.rules_version)
    if rules is None:
        raise invalid("/rules_version", f"Must be one of {', '.join(map(str, RULE_SETS))}.")
    if lack := _lack(rules, command):
        raise lack
    return rules


def options_for(named: Mapping[str, Any], rules_version: int) -> Options:
    """A new game's options: those that its creator named, and every protection that its rule set has."""
    asked, rules = Options(**named), RULE_SETS[rules_version]
    shortest_ms = min(asked.nope_ms, asked.turn_ms, asked.choice_ms)
    protections: dict[str, Any] = {
        "grace_ms": min(rules.max_grace_ms, shortest_ms // 2),
        "ready_check": "ready_check" in rules.shapes.options,
    }
    return Options(**{**protections, **named})


def rematch_options(old: GameCreated, rules_version: int) -> Options:
    """The old game's options. Before version 3 a protection was off unless asked for, and it now comes on."""
    if old.rules_version >= VERSION_3.version:
        return old.options
    chosen = {name: value for name, value in asdict(old.options).items() if value != getattr(Options(), name)}
    return options_for(chosen, rules_version)


def check_terms(command: Create) -> None:
    rules, options = rules_for(command), command.options
    if not rules.min_players <= command.max_players <= rules.max_players:
        raise invalid("/max_players", f"Must be from {rules.min_players} to {rules.max_players}.")
    different = len({each.player_id for each in command.players})
    if not 1 <= different == len(command.players) <= command.max_players:
        raise invalid("/player_ids", f"Must be 1 to {command.max_players} different players.")
    for name, least_ms in rules.min_prompt_ms[command.visibility].items():
        if not least_ms <= getattr(options, name) <= rules.max_prompt_ms:
            detail = f"Must be from {least_ms} to {rules.max_prompt_ms} in a {command.visibility} game."
            raise invalid(f"/options/{name}", detail)
    if not 0 <= options.grace_ms <= rules.max_grace_ms:
        raise invalid("/options/grace_ms", f"Must be from 0 to {rules.max_grace_ms}.")
    if command.seed_hash is not None and not options.ready_check:
        raise no_ready_check()
    if command.seed_hash is not None and command.players[0].bot:
        raise invalid("/seed_hash", "A bot brings no seed.")
    check_stakes(command)


def no_ready_check() -> Refusal:
    return invalid("/seed_hash", "A seed can be sealed only at a table with the option `ready_check`.")


def _lack(rules: RuleSet, command: Create) -> Refusal | None:
    """Finds something asked for that the rule set lacks. An option at its default asks for nothing."""
    options = command.options
    for option in fields(options):
        if option.name not in rules.shapes.options and getattr(options, option.name) != option.default:
            return invalid(f"/options/{option.name}", f"Rules version {rules.version} has no such option.")
    if options.deal not in rules.deals:
        return invalid("/options/deal", f"Rules version {rules.version} has no such deal.")
    if command.stakes != NO_STAKES and StakesSet.TYPE not in rules.shapes.versions:
        return invalid("/rules_version", f"Rules version {rules.version} has no rated or labelled games.")
    return None
