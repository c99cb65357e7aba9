"""Every route."""

from ninelives.service.api.routes import apps, audit, disputes, health, lists, lobbies, pages, play, players

ROUTES = [
    each
    for module in (players, lobbies, play, lists, audit, disputes, apps, health, pages)
    for each in module.route
]
