"""The names of players and tracks, as a lap file holds them."""

MAX_NAME = 24  # characters
MAX_TRACK_NAME = 64
# Ranges of characters that become a space: controls, spaces of other widths, those that break a
# line or reverse its direction, surrogates, and what stands for no character.
BLANKS = (
    (0, 0x20), (0x7F, 0xA0), (0x1680, 0x1680), (0x2000, 0x200B), (0x2028, 0x202F), (0x205F, 0x206F),
    (0x3000, 0x3000), (0xD800, 0xDFFF), (0xFEFF, 0xFEFF), (0xFFFD, 0xFFFF),
)  # fmt: skip


def tidy_name(text: str, fallback: str = "Player", most: int = MAX_NAME) -> str:
    """The text as one short line with single spaces, or the fallback if nothing is left of it."""
    name, space = "", ""
    for letter in text:
        if _is_blank(ord(letter)):
            space = " " if name else ""
        elif len(name) + len(space) < most:
            name, space = name + space + letter, ""
        else:
            break
    return name or fallback


def _is_blank(code: int) -> bool:
    return True in [first <= code <= last for first, last in BLANKS]
