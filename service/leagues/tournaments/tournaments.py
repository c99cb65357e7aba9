"""What organisers and players do to a tournament, and who may see one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ninelives.events.canonical import digest
from ninelives.events.sealing import Entropy
from ninelives.events.seeds import SEED_BYTES
from ninelives.events.terms import Visibility
from ninelives.projections.stored.model import Page, Paging
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.players import Players
from ninelives.service.games.seating import Seating
from ninelives.service.idempotency import Reservation
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments import rules
from ninelives.service.leagues.tournaments.lists import EVERY, TournamentLists, public_list
from ninelives.service.leagues.tournaments.repository import (
    NAME,
    REMOVED,
    Loaded,
    TournamentRepository,
    no_such_tournament,
)
from ninelives.service.leagues.tournaments.rounds import Rounds
from ninelives.service.leagues.tournaments.state import Status, Tournament
from ninelives.service.leagues.tournaments.summary import TournamentSummary
from ninelives.service.refusals import Code, Refusal, invalid


@dataclass
class Tournaments:
    repository: TournamentRepository
    lists: TournamentLists
    rounds: Rounds
    players: Players
    seating: Seating
    entropy: Entropy

    def create(self, name: str, terms: ev.Terms, reservation: Reservation) -> Loaded:
        tournament_id = reservation.id(self.seating.new_game_id())
        if (loaded := self.repository.find(tournament_id)) is None:
            created = rules.create(terms, self.entropy(SEED_BYTES).hex(), self.seating.clock.now_ms())
            self.lists.hold_for_organiser(tournament_id, terms)
            loaded = self.repository.create(tournament_id, name, created)
        self.lists.update(loaded)
        return loaded

    def amend(self, who: Account, tournament_id: str, name: str | None, starts_at_ms: int | None) -> Loaded:
        """Corrects a tournament before its start. Either may be None, to leave it as it is."""
        state, stored = self.read(who, tournament_id)
        _require_organiser(who, state)
        renamed = name not in (None, stored.name)

        def decide(now: Tournament) -> rules.Events:
            return rules.amend(now, renamed, starts_at_ms, self.seating.clock.now_ms())

        # The name goes first, so that whoever is told of the event finds it.
        if decide(state) and name:
            self.repository.note(tournament_id, NAME, name)
        return self.repository.run(tournament_id, decide)

    def read(self, who: Account | None, tournament_id: str) -> Loaded:
        """Loads a tournament for a caller. A private one's id is its invitation, within its app."""
        loaded = self.repository.get(tournament_id)
        terms = loaded.state.terms
        insider = who and (who.app_id == terms.app_id or who.is_staff_for(terms.app_id))
        if not insider and terms.visibility is not Visibility.PUBLIC:
            raise no_such_tournament()
        return loaded

    def listed(self, who: Account, mine: bool, paging: Paging) -> Page[TournamentSummary]:
        if who.role is not Role.PLAYER:
            return self.lists.page(who.app_id or EVERY, paging, lambda _: True)
        if not mine:
            return self.lists.page(public_list(who.app_id), paging, lambda each: not each.cancel_reason)
        # A player's list also has those that they asked to join and were refused by.
        return self.lists.page(
            who.id, paging, lambda each: who.id in each.withdrawn_by or who.id == each.terms["organiser_id"]
        )

    def join(self, who: Account, tournament_id: str, player_id: str | None) -> Loaded:
        loaded = self.read(who, tournament_id)
        terms = loaded.state.terms
        if who.is_app(terms.organiser_id):
            player, by = self.players.to_seat(who, player_id or "", "/player_id"), ev.By.ORGANISER
        elif who.role is not Role.PLAYER or player_id not in (None, who.id):
            raise Refusal(
                Code.FORBIDDEN, "A player enters by themselves, or is entered by the organising app."
            )
        elif who.app_id != terms.app_id:
            raise Refusal(Code.FORBIDDEN, "An app's players play only with each other.")
        else:
            player, by = who, ev.By.PLAYER
            if who.id not in loaded.state.players and _mark_of(who, tournament_id) in loaded.stored.removed:
                raise rules.you_were_removed()
        if rules.enter(loaded.state, player.id, by):
            if self.seating.blocks.has_blocked(terms.organiser_id, player.id):
                raise Refusal(Code.FORBIDDEN, "This tournament is not open to you.")
            self.lists.add_player(loaded, player.id)
        return self.repository.run(tournament_id, lambda state: rules.enter(state, player.id, by))

    def withdraw(self, who: Account, tournament_id: str, player_id: str | None) -> Loaded:
        state = self.read(who, tournament_id).state
        if who.role is Role.PLAYER and player_id in (None, who.id):
            leaver_id, by = who.id, ev.By.PLAYER
        else:
            _require_organiser(who, state)
            if player_id is None or player_id not in state.players:
                raise invalid("/player_id", "Must be a player who has entered this tournament.")
            if _share_a_table(state, who.id, player_id):
                raise Refusal(Code.FORBIDDEN, "An organiser cannot remove a player at their own table.")
            leaver_id, by = player_id, ev.By.ORGANISER
            player = self.players.accounts.fresh(player_id)
            if player and player.external_id is not None and not state.over:
                self.repository.note(tournament_id, REMOVED + _mark_of(player, tournament_id), "")
        loaded = self.repository.run(tournament_id, lambda state: rules.withdraw(state, leaver_id, by))
        if by is ev.By.ORGANISER:
            # A worker would do it too, but they must not make another move meanwhile.
            self.rounds.unseat(loaded.state)
        return loaded

    def start(self, who: Account, tournament_id: str) -> Loaded:
        _require_organiser(who, self.read(who, tournament_id).state)
        return self.rounds.start(tournament_id)

    def cancel(self, who: Account, tournament_id: str) -> Loaded:
        state = self.read(who, tournament_id).state
        if organises(who, state.terms.organiser_id):
            reason = ev.CancelReason.ORGANISER
        elif who.is_app(state.terms.app_id):
            reason = ev.CancelReason.APP
        elif who.role is Role.OPERATOR and who.is_staff_for(state.terms.app_id):
            reason = ev.CancelReason.OPERATOR
        else:
            raise Refusal(
                Code.FORBIDDEN, "Only its organiser, its app or an operator may cancel a tournament."
            )
        return self.repository.run(tournament_id, lambda state: rules.cancel(state, reason, who.id))

    def require_referee(self, who: Account, tournament_id: str) -> set[str]:
        """Refuses all but its referees and its app. Gives the games that the caller played in instead."""
        state = self.read(who, tournament_id).state
        if not who.is_staff_for(state.terms.app_id) and not who.is_app(state.terms.app_id):
            _require_organiser(who, state)
        return {table.game_id for table, _ in state.tables() if who.id in table.player_ids}

    def withdraw_everywhere(self, player_id: str) -> None:
        for tournament_id in self.lists.open.held(player_id):
            if self.lists.find_undamaged(tournament_id):
                with suppress(Refusal):
                    self.repository.run(
                        tournament_id, lambda state: rules.withdraw(state, player_id, ev.By.SERVICE)
                    )

    def erase(self, player_id: str) -> Iterator[str]:
        """Withdraws an erased player, and erases their tournaments' names. Gives the games they refereed."""
        self.withdraw_everywhere(player_id)
        for state, stored in self.lists.all_of(player_id):
            if state.terms.organiser_id == player_id:
                self.repository.erase_notes(state.id, {NAME})
                self.lists.update(Loaded(state, stored._replace(name="")))
                self.repository.run(state.id, lambda now: _cancel_unstarted(now, player_id))
                yield from (table.game_id for table, _ in state.tables())


def organises(who: Account, organiser_id: str) -> bool:
    return who.id == organiser_id or who.is_app(organiser_id)


def _mark_of(player: Account, tournament_id: str) -> str:
    """Stands for an app's user in one tournament, so that erasing their player does not undo a removal."""
    return digest([tournament_id, player.external_id])


def _require_organiser(who: Account, state: Tournament) -> None:
    if not organises(who, state.terms.organiser_id):
        raise Refusal(Code.FORBIDDEN, "Only the tournament's organiser may do this.")


def _share_a_table(state: Tournament, *player_ids: str) -> bool:
    return any(set(player_ids) <= set(table.player_ids) for table in state.unended)


def _cancel_unstarted(state: Tournament, organiser_id: str) -> rules.Events:
    return rules.cancel(state, ev.CancelReason.ORGANISER, organiser_id) if state.status is Status.OPEN else []
