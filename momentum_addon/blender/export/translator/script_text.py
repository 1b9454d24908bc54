"""The lines of a script, with the comments and the blank lines of its source."""

import ast
import re
import tokenize
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import StringIO

WIDTH, TAB = 100, 4  # columns
FOR_TOOLS = re.compile(r"# (fmt|noqa|type):")
BREAKS = re.compile(r'"(?:\\.|[^"\\])*"|[][()]|, | (?=(?:and|or|if|else|[-+]) )')


@cache
def _comments(source: str) -> dict[int, tuple[str, bool]]:
    """A source's comments by line number, each with whether it is alone on its line."""
    return {
        token.start[0]: (token.string, token.line.lstrip().startswith("#"))
        for token in tokenize.generate_tokens(StringIO(source).readline)
        if token.type == tokenize.COMMENT and not FOR_TOOLS.match(token.string)
    }


class ScriptText:
    def __init__(self, source: str) -> None:
        self._source = ["", *source.splitlines()]
        self._comments = dict(_comments(source))
        self._seen: set[int] = set()
        self._remark = ""  # for the end of the next line
        self._depth = 0
        self.lines: list[str] = []

    @contextmanager
    def indented(self, head: str) -> Iterator[None]:
        self.add(f"{head}:")
        self._depth += 1
        start = len(self.lines)
        try:
            yield
        finally:
            if all(line.lstrip().startswith("#") for line in self.lines[start:]):
                self.add("pass")
            self._depth -= 1

    def add(self, code: str) -> None:
        *first, last = _wrapped(code, WIDTH - TAB * self._depth)
        self.lines += ["\t" * self._depth + line for line in (*first, last + self._remark)]
        self._remark = ""

    def gap(self, size: int = 1) -> None:
        if self.lines and not self.lines[-1].endswith(":"):
            self.lines += [""] * (size - self.lines[-size:].count(""))

    def comment(self, text: str | None, mark: str = "##") -> None:
        for line in (text or "").splitlines():
            self.lines.append(f"{chr(9) * self._depth}{mark} {line}".rstrip())

    def reach(self, node: ast.stmt) -> None:
        """Copies the comments and the blank line above a statement of the source, and the comment
        beside it."""
        if not hasattr(node, "lineno") or node.lineno in self._seen:
            return
        self._seen.add(node.lineno)
        start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        while self._comments.get(start - 1, ("", False))[1]:
            start -= 1
        if not self._source[start - 1].strip():
            self.gap()
        inner = (getattr(each, "lineno", 0) for each in getattr(node, "body", ()))
        stop = next((line for line in inner if line > node.lineno), (node.end_lineno or 0) + 1)
        while stop > node.lineno and self._comments.get(stop - 1, ("", False))[1]:
            stop -= 1
        for line in range(start, stop):
            text, is_alone = self._comments.pop(line, ("", False))
            if is_alone:
                self.comment(text[1:].strip(), "#")
            elif text:
                self._remark += f"  {text}"


def _wrapped(code: str, width: int) -> list[str]:
    """Breaks a long line. GDScript allows that only inside brackets, and the outermost place that
    fits is taken."""
    depth, places = 0, []
    for found in BREAKS.finditer(code):
        depth += (found[0] in "[(") - (found[0] in "])")
        if depth and found[0] in (", ", " "):
            places.append((depth, found[0] == " ", found.end()))
    lines: list[str] = []
    start = 0
    while len(code) - start > (room := width - 2 * TAB * bool(lines)):
        fitting = [place for place in places if start + room // 4 < place[2] <= start + room]
        if not fitting:
            break
        *_, end = min(fitting, key=lambda place: (*place[:2], -place[2]))
        lines.append(code[start:end].rstrip())
        start = end
    first, *others = [*lines, code[start:]]
    return [first, *(f"\t\t{line}" for line in others)]
