"""Ids of everything but games, whose ids name their partition."""

from ninelives.events.sealing import Entropy

ID_LENGTH = 20


def new_id(entropy: Entropy, prefix: str = "") -> str:
    return (prefix + entropy(ID_LENGTH // 2).hex())[:ID_LENGTH]
