"""The names of players and tracks, as a lap file holds them."""

from .lines import whole_number

MAX_NAME = 24  # characters
MAX_TRACK_NAME = 64
TILDE, AMPERSAND = 126, 38
MAX_DIGITS = 7  # of a character's number
# Ranges of characters that become a space: controls, spaces of other widths, those that break a
# line or reverse its direction, surrogates, and numbers that are no character.
BLANKS = (
    (0, 0x20), (0x7F, 0xA0), (0x1680, 0x1680), (0x2000, 0x200B), (0x2028, 0x202F), (0x205F, 0x206F),
    (0x3000, 0x3000), (0xD800, 0xDFFF), (0xFEFF, 0xFEFF), (0xFFFE, 0xFFFF), (0x110000, 9_999_999),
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


def escaped(name: str) -> str:
    """In ASCII, with any other character, and an ampersand, written like &#233;."""
    text = ""
    for letter in name:
        code = ord(letter)
        text += letter if code <= TILDE and code != AMPERSAND else f"&#{code};"
    return text


def unescaped(text: str) -> str:
    """Undoes `escaped`. An ampersand that starts no number stands for itself."""
    name, at = "", 0
    while at < len(text):
        digits = _digits_of_escape(text, at)
        code = whole_number(digits)
        if code is None or code < 0:
            name += text[at]
            at += 1
        else:
            name += " " if _is_blank(code) else chr(code)
            at += len(digits) + len("&#;")
    return name


def _digits_of_escape(text: str, at: int) -> str:
    """What stands between &# and the next semicolon. It is empty if no escape starts there."""
    digits = ""
    if at + 1 < len(text) and text[at] + text[at + 1] == "&#":
        for place in range(at + 2, min(at + 3 + MAX_DIGITS, len(text))):
            if text[place] == ";":
                return digits
            digits += text[place]
    return ""


def _is_blank(code: int) -> bool:
    return True in [first <= code <= last for first, last in BLANKS]
