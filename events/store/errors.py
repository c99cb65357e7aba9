"""How the store fails."""


class Unavailable(Exception):
    """Redis or the archive is away or full. A write may or may not have happened."""


class FromLaterRelease(Unavailable):
    """The game is too new for this process. Another may be able to serve it."""

    def __init__(self, game_id: str) -> None:
        super().__init__(f"game {game_id} was written by a later release of Nine Lives: upgrade this process")


class Damaged(Exception):
    """A stored game does not check out, and must not be built upon. The reason holds no secret."""

    def __init__(self, game_id: str, reason: str) -> None:
        super().__init__(f"game {game_id} is damaged: {reason}")
        self.game_id = game_id
        self.reason = reason
