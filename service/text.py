"""Text that people must be able to read."""

import regex

# Beside what Unicode calls ignorable: the blanks of Braille, of music and of Egyptian hieroglyphs.
_SHOWS = regex.compile(
    r"[^\p{Default_Ignorable_Code_Point}\p{Z}\p{M}\p{Cc}\p{Cf}\p{Cs}\p{Noncharacter_Code_Point}"
    r"\u2800\ufffc\U0001d159\U00013441\U00013442]"
)


def is_blank(text: str) -> bool:
    """Whether nothing in it would be drawn. A mark needs a letter to sit on."""
    return _SHOWS.search(text) is None
