import random

import pytest

from tests.faults.fault_run.checkpoints import (
    fail_over_and_restore,
    kept_checkpoints,
    restart_the_ledger,
    restore_beside_the_original,
)
from tests.faults.fault_run.lateness import lateness_with_a_worker_killed
from tests.faults.fault_run.machine import require_faketime
from tests.faults.fault_run.run import play_under_faults, service_options

pytestmark = pytest.mark.slow


def test_a_short_fault_run(new_service, tmp_path):
    require_faketime()
    service = new_service(**service_options(tmp_path))
    with kept_checkpoints(service) as kept:
        counts = play_under_faults(service, faults=8, tables=2, seed=1)
    assert counts["games"] >= 2 and counts["acknowledged"] and counts["requests with no reply"]
    assert counts["quick matches dealt"] and counts["signed moves"]
    assert all(counts[f"{kind}: Redis"] for kind in ("torn write", "clock set forward", "clock set back"))

    # Every game ends with one worker left, and none early. How late is for the command to measure.
    late_ms = lateness_with_a_worker_killed(service, kills=1, rng=random.Random(1), games=4)
    assert len(late_ms) > 4 and late_ms[0] >= 0

    assert len(kept) > 1
    restore_beside_the_original(service, kept)
    fail_over_and_restore(service, kept, restarts=1)


@pytest.mark.ci
def test_a_trial_of_a_backup_and_a_ledger_restart_harm_no_ending_webhook_or_rating(new_service, tmp_path):
    service = new_service(**service_options(tmp_path) | {"webs": 1, "workers": 1})
    assert restore_beside_the_original(service, kept=set())["games that a trial ended otherwise"]
    assert restart_the_ledger(service, restarts=1)["rated games"]
