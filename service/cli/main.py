"""The `ninelives` command."""

from importlib import import_module
from typing import Any

import click

from ninelives.events.store.errors import Unavailable
from ninelives.service.audit.terminal import printable
from ninelives.service.settings import CannotStart

# Loaded when used, so that `verify` needs no Redis client and starts quickly.
_MODULES = {
    "serve": "run",
    "web": "run",
    "worker": "run",
    "signing-key": "signing_key",
    "keys": "keys",
    "audit": "audit",
    "verify": "verify",
    "verify-tournament": "verify_tournament",
    "replay": "replay",
    "report": "report",
    "export": "export",
    "backup": "backup",
    "restore": "backup",
    "ledger": "ledger",
    "projections": "projections",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        command: click.Command = getattr(
            import_module(f"{__package__}.{_MODULES[name]}"), name.replace("-", "_")
        )
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CannotStart, Unavailable) as error:
            raise click.ClickException(printable(str(error))) from None
        except BrokenPipeError:
            # click ends quietly when a reader such as `head` has had enough.
            raise
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{where}{error.strerror or error}.")) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ninelives")
def main() -> None:
    """Nine Lives: an event-sourced, auditable Exploding Kittens server (unofficial)."""
