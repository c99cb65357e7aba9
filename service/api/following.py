"""Following as it happens: a game by long poll or stream, and all of a player's games by one stream."""

from contextlib import suppress

from flask import g

from ninelives.events.chain import Json
from ninelives.events.store.errors import Unavailable
from ninelives.service.api.admitting import release_slot
from ninelives.service.api.current import services
from ninelives.service.api.event_stream import EventStream, frame, lent_socket, still_signed_in
from ninelives.service.games.games import Game
from ninelives.service.live.player_news import Item, PlayerNews


def wait_for_news(game: Game, wait_ms: int) -> Game:
    """The game once it has changed, or as it is when the wait ends."""
    hub, caller = services.hub, g.caller
    until_ms, known = g.received_ms + min(wait_ms, services.settings.max_wait_ms), game.receipt["hash"]
    waiter, watch = hub.join(caller.account, game, lent_socket(), stream=False)
    release_slot()
    try:
        while True:
            game = hub.latest(watch)
            still_signed_in(services.accounts, caller)
            now_ms = services.clock.now_ms()
            if game.receipt["hash"] != known or now_ms >= until_ms or not hub.serves(waiter):
                return game
            waiter.wait(
                min(until_ms, hub.overdue_ms(watch), now_ms + services.settings.heartbeat_ms) - now_ms
            )
    finally:
        hub.leave(waiter)


class GameStream(EventStream):
    def __init__(self, game: Game, after: int, query: Json) -> None:
        super().__init__(query)
        self._updates, self._with_presence = services.updates, query.get("presence")
        self._connected: list[int] | None = None
        first = self._update(game, after)
        waiter, self._watch = self._hub.join(g.who, game, lent_socket(), stream=True)
        self._begin(first, waiter)

    def _news(self) -> bytes:
        game, frames = self._hub.latest(self._watch), b""
        if game.receipt["hash"] != self._hash:
            self._updates.check_cursor(game, self._seq, self._hash)
            frames = self._update(game, self._seq)
        if self._with_presence and not self._over:
            # The update counts as sent, so it must go out whatever becomes of this.
            with suppress(Unavailable):
                connected = self._hub.connected_seats(self._watch, game.state)
                if connected != self._connected:
                    self._connected = connected
                    frames += frame(b"presence", {"connected": connected})
        return frames

    def _next_look_ms(self) -> int:
        return self._hub.overdue_ms(self._watch)

    def _update(self, game: Game, after: int) -> bytes:
        update = self._updates.update_for(self._caller.account, game, after)
        self._seq, self._hash, self._over = game.state.version, game.receipt["hash"], game.state.over
        return frame(b"update", update, b"%d" % self._seq)


class PlayerStream(EventStream):
    def __init__(self, after: str | None, query: Json) -> None:
        super().__init__(query)
        self._listing, self._look_every_ms = services.listing, services.settings.heartbeat_ms * 9 // 10
        self._player_news = PlayerNews(services.game_lists, services.inboxes, self._clock, g.who.id, after)
        self._unsent: list[Item] = []
        # With nothing to tell, the client still needs a cursor.
        first = self._read() or b"id: %b\n\n" % self._player_news.position.encode()
        self._begin(first, self._hub.join_as_player(g.who, lent_socket()))

    def _news(self) -> bytes:
        waiter = self._waiter
        if not waiter.stale and self._clock.now_ms() < self._read_ms + self._look_every_ms:
            return b""
        waiter.stale = False
        try:
            return self._read()
        except Unavailable:
            waiter.stale = True
            raise

    def _read(self) -> bytes:
        self._read_ms = self._clock.now_ms()
        # They are kept until the names for them have been read too, which can fail.
        self._unsent += self._player_news.read()
        games = [item.news for item in self._unsent if isinstance(item.news, tuple)]
        shown = iter(self._listing.items_for(self._caller.account, games))
        items, self._unsent = self._unsent, []
        if items:
            items[-1] = items[-1]._replace(position=self._player_news.position)
        return b"".join(
            frame(b"game", next(shown), position.encode())
            if isinstance(news, tuple)
            else frame(b"notice", news, position.encode())
            for position, news in items
        )
