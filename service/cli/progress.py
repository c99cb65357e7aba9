"""The progress bar of every command."""

import sys

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def progress_bar(transient: bool = False) -> Progress:
    """Makes a bar on stderr, so that stdout holds only the result. A transient one leaves nothing behind."""
    console = Console(file=sys.stderr)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=transient,
        disable=transient and not console.is_terminal,
        redirect_stdout=False,
    )
