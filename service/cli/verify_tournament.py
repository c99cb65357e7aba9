"""`ninelives verify-tournament`: checks a saved tournament's record, with no server and no Redis."""

from typing import Any

import click

from ninelives.events.tournament_record import TOURNAMENT_FORMAT
from ninelives.service.audit.audit import Result, unreadable
from ninelives.service.audit.chains import Keys, key_ids_of, keys_brought_by
from ninelives.service.audit.documents import Unreadable, documents_in
from ninelives.service.audit.findings import brought_keys
from ninelives.service.audit.saved_files import replies_in, wrong_content
from ninelives.service.audit.verifier import SIGNER_UNCHECKED
from ninelives.service.cli.verdicts import Output, keys_option
from ninelives.service.leagues.tournaments.audit import CannotCheck, audit
from ninelives.service.leagues.tournaments.standings import Standing, standings


@click.command("verify-tournament")
@click.argument("file")
@keys_option
def verify_tournament(file: str, given_keys: tuple[str, ...]) -> None:
    """Check that a tournament was seated as its seed says, and print its standings.

    FILE is a saved /v1/tournaments/ID/record; - is standard input.

    Exits with 1 if the record is at fault; otherwise with 2 if it was unreadable or anything was left
    unchecked; otherwise with 0.
    """
    output = Output()
    keys = output.keys(given_keys)
    try:
        for document in replies_in(documents_in(file), "tournament's record"):
            if document.value.get("format") != TOURNAMENT_FORMAT:
                raise wrong_content(document, "a tournament's record")
            result, rows = judge_tournament(file, *document, keys)
            output.tell(result)
            for line in () if keys else brought_keys(result.fields["signed_by"]):
                output.say(line)
            for row in rows:
                output.say(f"{row.rank:4}  {row.player_id}  {row.points:3} points{', removed' * row.removed}")
    except Unreadable as cause:
        output.tell(unreadable(file, cause))
    raise click.exceptions.Exit(output.exit_status())


def judge_tournament(file: str, line: int, record: Any, keys: Keys) -> tuple[Result, list[Standing]]:
    """Gives the verdict on a tournament's record, and its standings if it is signed and has no fault."""

    def result(name: str, words: str, reason: str | None, *signed_by: str) -> Result:
        fields = {"file": file, "line": line, "tournament_id": record.get("tournament_id")}
        fields |= {"sound": name == "sound", "reason": reason, "signed_by": signed_by}
        return Result(name, fields, f"{file}: {words}{f': {reason}' if reason else ''}.")

    trusted = keys or keys_brought_by(record)
    if not keys and not key_ids_of(record.get("receipt")) <= trusted.keys():
        return result("not_proved", "not proved", SIGNER_UNCHECKED), []
    try:
        found = audit(record, trusted)
    except CannotCheck as cause:
        return result("not_proved", "not proved", str(cause)), []
    except ValueError as fault:
        return result("unsound", "UNSOUND", str(fault)), []
    state, key_id = found.state, record["receipt"]["key_id"]
    if found.unchecked:
        rounds = ", ".join(map(str, found.unchecked))
        reason = f"round {rounds}'s seating is not checked, since only staff and the app are shown its blocks"
        return result("not_proved", "not proved", reason, trusted[key_id]), standings(state)
    facts = f"{state.status}, after round {len(state.rounds)}; signed by the key {key_id}"
    words = f"Tournament {state.id} is sound: {facts}"
    return result("sound", words, None, trusted[key_id]), standings(state)
