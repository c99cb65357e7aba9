"""The terms of a new game: which rule set they need, and whether it allows them."""

from dataclasses import fields

from ninelives.events.game import NO_STAKES, StakesSet
from ninelives.service.refusals import Refusal, invalid
from ninelives.service.rules.commands import Create
from ninelives.service.rules.rule_sets import RULE_SETS, RuleSet
from ninelives.service.rules.stakes import check_stakes


def rules_for(command: Create) -> RuleSet:
    """The rule set that the command names, or else the oldest that has all that it asks for."""
    if command.rules_version is None:
        candidates = list(RULE_SETS.values())
    elif command.rules_version in RULE_SETS:
        candidates = [RULE_SETS[command.rules_version]]
    else:
        raise invalid("/rules_version", f"Must be one of {', '.join(map(str, RULE_SETS))}.")
    for rules in candidates:
        if (lack := _lack(rules, command)) is None:
            return rules
    assert lack
    raise lack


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
    """An option at its default asks for nothing."""
    options = command.options
    for option in fields(options):
        if option.name not in rules.shapes.options and getattr(options, option.name) != option.default:
            return invalid(f"/options/{option.name}", f"Rules version {rules.version} has no such option.")
    if options.deal not in rules.deals:
        return invalid("/options/deal", f"Rules version {rules.version} has no such deal.")
    if command.stakes != NO_STAKES and StakesSet.TYPE not in rules.shapes.versions:
        return invalid("/rules_version", f"Rules version {rules.version} has no rated or labelled games.")
    return None
