from itertools import pairwise
from types import SimpleNamespace

from ninelives.service.processes import supervisor


def test_a_child_that_keeps_dying_at_once_stays_at_the_longest_backoff(monkeypatch):
    clock, starts = SimpleNamespace(now_s=0.0), []
    child = supervisor.Child("failing", ["false"])

    def wait(timeout):
        child.process.wait()
        clock.now_s += timeout

    def note_start():
        if child.started_s not in starts:
            starts.append(child.started_s)
        return len(starts) == 10

    monkeypatch.setattr(supervisor, "time", SimpleNamespace(monotonic=lambda: clock.now_s))
    monkeypatch.setattr(supervisor, "SimpleQueue", lambda: SimpleNamespace(get=wait))
    watcher = supervisor.Supervisor()
    watcher.start(child)
    watcher.watch(until=note_start)
    assert [round(later - earlier) for earlier, later in pairwise(starts[6:])] == [5, 5, 5]
