"""The CSS cascade, for the properties that decide whether a shape shows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from .coordinates import NUMBER

Style = dict[str, str]
Declaration = tuple[bool, str, str]  # whether it is important, its property and its value
Selector = list[tuple[bool, set[str]]]  # each step: whether it must be a child, and its traits

INHERITED = {"visibility": "visible", "color": "black", "fill": "black", "stroke": "none"}
INHERITED |= {"fill-opacity": "1", "stroke-opacity": "1", "stroke-width": "1"}
INITIAL = INHERITED | {"display": "inline", "opacity": "1", "clip-path": "none", "overflow": ""}
LONGEST_VALUE = 200  # characters; each is read again for every shape that has it
WORK_PER_RULE, WORK_PER_MATCH = 50, 5  # each takes as long as reading so many characters
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
SCREEN = re.compile(r"@media\s+(only\s+)?(screen|all)", re.IGNORECASE)
TRAIT = re.compile(r"\[[^][]*]|[.#:]?[\w-]+|[^*]")
CLEAR = re.compile(
    r"none|transparent|#\w{3}0|#\w{6}00|(rgb|hsl)a?\((([^,]*,){3}|[^/]*/)\s*[0.]+%?\s*\)"
)


class Cascade:
    def __init__(self, root: Element, spend: Callable[[int], None]) -> None:
        """Reads the drawing's style sheets. `spend` is called with each amount of work done, and
        may raise an error to stop it."""
        self._spend = spend
        self._parents = {child: parent for parent in root.iter() for child in parent}
        self._traits = {element: _traits(element) for element in root.iter()}
        self._traits[root].add(":root")
        self._rules: dict[str, list[tuple[list[int], Selector, list[Declaration]]]]
        self._rules = defaultdict(list)
        rules = (rule for sheet in root.iter("style") for rule in _rules(sheet))
        for order, (text, declarations) in enumerate(rules):
            spend(WORK_PER_RULE + len(text))
            selector = _selector(text)
            marks = [trait[0] for _, traits in selector for trait in traits]
            rank = [marks.count("#"), sum(mark in ".[:" for mark in marks), len(marks), order]
            # Filed under one trait that it needs, so that an element meets few rules.
            self._rules[min(selector[-1][1], default="*")].append((rank, selector, declarations))

    def style(self, element: Element, parent: Style) -> Style:
        rules = [r for key in ("*", *self._traits[element]) for r in self._rules.get(key, ())]
        declared = [(False, name, value) for name, value in element.items() if name in INITIAL]
        for _, selector, declarations in sorted(rules, key=lambda rule: rule[0]):
            if self._matches(element, selector, len(selector) - 1):
                self._spend(len(declarations))
                declared += declarations
        declared += _declarations(COMMENT.sub("", element.get("style", "")))
        unset = INITIAL | {name: parent[name] for name in INHERITED}
        style = dict(unset)
        for _, name, text in sorted(declared, key=lambda declaration: declaration[0]):
            value = text[:LONGEST_VALUE].strip()
            keywords = {"inherit": parent, "initial": INITIAL, "unset": unset, "": style}
            if value.lower() in keywords:
                style[name] = keywords[value.lower()][name]
            else:
                style[name] = value if name == "clip-path" else value.lower()  # ids have case
        return style

    def _matches(self, element: Element, selector: Selector, step: int) -> bool:
        is_child, traits = selector[step]
        self._spend(WORK_PER_MATCH + len(traits))
        if not traits <= self._traits[element]:
            return False
        while step and element in self._parents:
            element = self._parents[element]
            if self._matches(element, selector, step - 1):
                return True
            if is_child:
                break
        return not step


def is_displayed(style: Style) -> bool:
    """Tells whether an element is displayed. If it is not, nothing within it shows either."""
    return style["display"] != "none" and not _is_nil(style["opacity"])


def has_paint(style: Style, kind: str) -> bool:
    """Tells whether a style has a visible "fill" or "stroke", whichever `kind` names."""
    paint = style["color"] if style[kind] == "currentcolor" else style[kind]
    is_thin = kind == "stroke" and _is_nil(style["stroke-width"])
    return not (CLEAR.fullmatch(paint) or _is_nil(style[f"{kind}-opacity"]) or is_thin)


def _is_nil(value: str) -> bool:
    number = re.match(NUMBER, value)
    return number is not None and float(number[0]) <= 0


def _traits(element: Element) -> set[str]:
    """Returns the simple selectors that match an element. Any other, such as :hover, never does."""
    traits = {element.tag, f"#{element.get('id', '')}"}
    traits.update(f".{name}" for name in element.get("class", "").split())
    for name, value in element.items():
        traits |= {f"[{name}]", f"[{name}={value}]"}
    return traits


def _rules(sheet: Element) -> Iterator[tuple[str, list[Declaration]]]:
    """Yields each selector that applies on a screen, with what it declares."""
    parts = re.split(r"([{}])", COMMENT.sub("", "".join(sheet.itertext())))
    medium = f"@media {sheet.get('media') or 'all'}"
    blocks = [("", bool(SCREEN.fullmatch(medium)))]  # the open ones' heads, and if rules apply
    for text, brace in zip(parts[::2], parts[1::2], strict=False):
        if brace == "{":
            head = text.rpartition(";")[2].strip()  # after any @import
            blocks.append((head, blocks[-1][1] and bool(SCREEN.fullmatch(head))))
        elif len(blocks) > 1:
            head, _ = blocks.pop()
            if blocks[-1][1] and (declarations := _declarations(text)):
                yield from ((own, declarations) for own in head.split(",") if own.strip())


def _selector(text: str) -> Selector:
    text = re.sub("[\"']", "", " ".join(text.split()))
    steps = re.findall(r"(>?) ?((?:\[[^][]*]|[^ >])+)", text)
    return [(bool(child), set(TRAIT.findall(step))) for child, step in steps] or [(False, {text})]


def _declarations(text: str) -> list[Declaration]:
    found = []
    for declaration in text.split(";"):
        name, _, rest = declaration.partition(":")
        value, _, priority = rest.partition("!")
        if (name := name.strip().lower()) in INITIAL:
            found.append((priority.strip().lower() == "important", name, value))
    return found
