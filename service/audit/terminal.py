"""Makes text from a file or a user safe to print."""

from rich.markup import escape


def printable(text: str) -> str:
    """One line with no control code, bidi override, invisible character or live rich markup in it."""
    return escape(visible(text))


def visible(text: str) -> str:
    """Spells out each character that would not show as itself."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
