"""Makes text from a file or a user safe to print."""

from rich.markup import escape


def printable(text: str) -> str:
    """One line with no control code, bidi override, invisible character or live rich markup in it."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return escape(text)
