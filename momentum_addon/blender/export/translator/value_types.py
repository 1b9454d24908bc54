"""The types of the subset, and what each is called in GDScript."""

from typing import NamedTuple

SCALARS = {"bool": "bool", "int": "int", "float": "float", "str": "String", "dict": "Dictionary"}
NUMBERS = ("bool", "int", "float")  # from the narrowest to the widest


class ValueType(NamedTuple):
    """`kind` is one of `SCALARS`, list, tuple, object, enum, None, Any or unknown."""

    kind: str
    items: tuple["ValueType", ...] = ()  # one for a list, and one for each place in a tuple
    classes: tuple[str, ...] = ()  # the classes that an object may have
    is_optional: bool = False

    def __str__(self) -> str:
        inside = f"[{', '.join(map(str, self.items))}]" if self.items else ""
        return " | ".join(self.classes) or self.kind + inside


BOOL, INT, FLOAT, STR, NONE, ANY = map(ValueType, (*NUMBERS, "str", "None", "Any"))
UNKNOWN = ValueType("unknown")  # the items of an empty list, until one is added


def list_of(item: ValueType) -> ValueType:
    return ValueType("list", (item,))


def joined(*types: ValueType) -> ValueType:
    """The type that holds all of these. Raises `TypeError` if there is none."""
    result = UNKNOWN
    for each in types:
        is_optional = result.is_optional or each.is_optional or NONE in (result, each)
        result = _both(result, each)
        result = result._replace(is_optional=is_optional and result.kind not in ("None", "Any"))
    return result


def _both(a: ValueType, b: ValueType) -> ValueType:
    for vague in (UNKNOWN, NONE):
        if vague in (a, b):
            return b if a == vague else a
    if ANY in (a, b):
        return ANY
    if a.kind in NUMBERS and b.kind in NUMBERS:
        return ValueType(max(a.kind, b.kind, key=NUMBERS.index))
    if {a.kind, b.kind} == {"list", "tuple"}:
        return list_of(joined(*a.items, *b.items))
    if a.kind != b.kind or len(a.items) != len(b.items):
        raise TypeError(f"{a} and {b} do not mix")
    items = tuple(map(joined, a.items, b.items))
    return ValueType(a.kind, items, tuple(dict.fromkeys(a.classes + b.classes)))
