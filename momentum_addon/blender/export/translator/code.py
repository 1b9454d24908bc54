"""A piece of GDScript with its type, and the names that a script uses."""

from enum import IntEnum, auto
from posixpath import dirname, relpath
from typing import NamedTuple

from .program import PREFIX, RUNTIME, SourceClass, SourceModule, Symbol
from .value_types import FLOAT, INT, NUMBERS, SCALARS, ValueType

# GDScript's own words, and what every object has.
RESERVED = frozenset({
    "breakpoint", "class_name", "const", "enum", "extends", "false", "func", "match", "namespace",
    "null", "preload", "signal", "static", "super", "trait", "true", "var", "void", "when", "INF",
    "NAN", "PI", "TAU", "bool", "float", "int", "call", "connect", "disconnect", "free", "get",
    "notification", "reference", "script", "set", "tr", "_get", "_init", "_notification", "_set",
})  # fmt: skip


class Binding(IntEnum):
    """How tightly an operator holds its operands."""

    CHOICE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    WHOLE = auto()


class Code(NamedTuple):
    text: str
    type: ValueType
    binding: int = Binding.WHOLE
    is_loose: bool = False  # at run time, GDScript may hold this float as an int

    @property
    def is_float(self) -> bool:
        return self.type == FLOAT and not self.is_loose

    def operand(self, least: int = Binding.WHOLE) -> str:
        return self.text if self.binding >= least else f"({self.text})"

    @property
    def number(self) -> "Code":
        """This code as a number. A bool is converted, since GDScript does no arithmetic on one."""
        if self.type.kind == "bool":
            return Code(f"int({self.text})", INT)
        if self.type.kind not in (*NUMBERS, "enum", "Any"):
            raise TypeError(f"{self.type} is not a number")
        own = INT if self.type.kind in ("int", "enum") else FLOAT
        return self._replace(type=own, is_loose=self.is_loose or self.type != own)


def identifier(name: str) -> str:
    return f"{name}_" if name in RESERVED else name


class ScriptNames:
    """Gives the names by which one script refers to others, and collects the constants that must be
    declared for them at its top."""

    def __init__(self, module: SourceModule) -> None:
        self.module = module
        self.scripts: dict[str, str] = {}  # the path of each, by its alias
        self.borrowed: dict[str, str] = {}  # what each of the other scripts' names stands for

    def script(self, module: SourceModule | None) -> str:
        """The alias of a module's script, or of `python.gd` for None."""
        alias, path = (module.alias, module.path) if module else ("Python", RUNTIME)
        path = relpath(path, dirname(self.module.path) or ".")
        while self.scripts.setdefault(alias, path) != path:
            alias += "_"
        return alias

    def of_class(self, found: SourceClass) -> str:
        return self._borrow(found.module, PREFIX + found.name)

    def of_constant(self, found: Symbol, is_fixed: bool) -> str:
        """The name for a constant. `is_fixed` says that GDScript can evaluate it at compile
        time."""
        name = identifier(found.name)
        if is_fixed and self.module.names.get(found.name) is found:
            return self._borrow(found.module, name)
        return f"{self.script(found.module)}.{name}"

    def of_type(self, type: ValueType) -> str:
        if type.kind == "object":
            first, *others = (self.module.classes[name] for name in type.classes)
            return "Object" if others or first.form == "protocol" else self.of_class(first)
        kinds = SCALARS | {"list": "Array", "tuple": "Array", "enum": "int"}
        return "Variant" if type.is_optional else kinds.get(type.kind, "Variant")

    def _borrow(self, module: SourceModule, name: str) -> str:
        if module is not self.module:
            self.borrowed[name] = f"{self.script(module)}.{name}"
        return name
