"""When a game next needs a worker: at its deadline, or sooner for a bot or the matchmaker."""

from ninelives.events.store.log import Due
from ninelives.projections.state import PromptKind, State, Status
from ninelives.service.rules.hosting import attention_due_ms


def due_of(state: State, bot_delay_ms: int) -> Due:
    if (deadline_ms := state.deadline_ms) is None:
        return Due(state.at_ms, over=True)
    if bots_to_ask(state):
        return Due(bots_due_ms(state, bot_delay_ms), over=False)
    return Due(attention_due_ms(state) or deadline_ms, over=False)


def bots_to_ask(state: State) -> list[int]:
    """Chosen from public facts alone, so that a bot's timing tells nothing of its hand."""
    prompt = state.prompt
    if prompt is None or state.status is not Status.PLAYING:
        return []
    open_to_all = prompt.kind is PromptKind.NOPE and not state.terms.options.early_close
    return [seat for seat in (state.living if open_to_all else prompt.waiting_for) if state.players[seat].bot]


def bots_due_ms(state: State, bot_delay_ms: int) -> int:
    assert state.prompt
    since_ms, deadline_ms = state.prompt.since_ms, state.prompt.deadline_ms
    return since_ms + min(bot_delay_ms, (deadline_ms - since_ms) // 4)
