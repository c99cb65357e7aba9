"""A Nine Lives client for bots and scripts. docs/python.md describes it."""

from ninelives_client.bots import play, random_action
from ninelives_client.client import Client
from ninelives_client.connection import Problem
from ninelives_client.game import Game
from ninelives_client.shapes import Action, Event, Outcome, View

__all__ = ["Action", "Client", "Event", "Game", "Outcome", "Problem", "View", "play", "random_action"]
