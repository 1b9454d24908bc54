"""Reads the Python modules, and says what their names and annotations mean."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from posixpath import dirname, join, normpath

from ....common.findings import MomentumError
from .value_types import ANY, INT, NONE, SCALARS, ValueType, joined, list_of

RUNTIME = "python.gd"
LIBRARIES = {"math", "bisect", "enum", "typing", "dataclasses", "collections.abc"}
# A global class of the user's game would take the place of one of ours with the same name.
PREFIX = "Sim"


class OutsideSubset(MomentumError):
    """Python that cannot be translated."""


@dataclass(eq=False)
class Symbol:
    """A name that a module or a class defines: a constant, an attribute or a type alias."""

    name: str
    module: "SourceModule"
    node: ast.stmt
    value: ast.expr | None = None
    annotation: ast.expr | None = None
    type: ValueType | None = None  # once it is known

    @property
    def is_alias(self) -> bool:
        return not self.name.isupper()


@dataclass(eq=False)
class SourceFunction:
    name: str
    module: "SourceModule"
    node: ast.FunctionDef
    owner: "SourceClass | None" = None
    variables: dict[str, ValueType] = field(default_factory=dict)

    def is_marked(self, decorator: str) -> bool:
        return decorator in map(ast.unparse, self.node.decorator_list)

    @cached_property
    def parameters(self) -> list[Symbol]:
        given = self.node.args
        if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
            raise self.module.refusal(self.node, "* and / among parameters")
        own = given.args[bool(self.owner and not self.is_marked("staticmethod")) :]
        defaults: list[ast.expr | None] = [None] * (len(own) - len(given.defaults))
        return [
            Symbol(
                each.arg, self.module, self.node, value, each.annotation,
                self.module.type_of(each.annotation, each),
            )
            for each, value in zip(own, [*defaults, *given.defaults], strict=True)
        ]  # fmt: skip

    @cached_property
    def result(self) -> ValueType:
        return self.module.type_of(self.node.returns, self.node)


@dataclass(eq=False)
class SourceClass:
    name: str
    module: "SourceModule"
    node: ast.ClassDef
    members: dict[str, Symbol | SourceFunction] = field(default_factory=dict)

    @cached_property
    def form(self) -> str:
        """The kind of class: "record" (a NamedTuple or a dataclass), "enum", "protocol" or
        "class"."""
        marks = {
            ast.unparse(m).partition("(")[0] for m in self.node.bases + self.node.decorator_list
        }
        forms = {"NamedTuple": "record", "dataclass": "record", "IntEnum": "enum"}
        forms["Protocol"] = "protocol"
        if not marks or (len(marks) == 1 and self.base):
            return "class"
        if len(marks) > 1 or not marks <= forms.keys():
            raise self.module.refusal(self.node, f"a class of {' and '.join(sorted(marks))}")
        return forms[marks.pop()]

    @cached_property
    def base(self) -> "SourceClass | None":
        found = self.module.names.get(ast.unparse(self.node.bases[0])) if self.node.bases else None
        return found if isinstance(found, SourceClass) else None

    @property
    def type(self) -> ValueType:
        return ValueType("enum" if self.form == "enum" else "object", classes=(self.name,))

    @property
    def attributes(self) -> list[Symbol]:
        return [member for member in self.members.values() if isinstance(member, Symbol)]

    @property
    def parameters(self) -> list[Symbol]:
        """The parameters of the class's constructor."""
        constructor = self.find("__init__")
        if isinstance(constructor, SourceFunction):
            return constructor.parameters
        return self.attributes if self.form == "record" else []

    def find(self, name: str) -> Symbol | SourceFunction | None:
        return self.members.get(name) or (self.base.find(name) if self.base else None)


Definition = Symbol | SourceFunction | SourceClass


class SourceModule:
    def __init__(self, file: Path, folder: Path, classes: dict[str, SourceClass]) -> None:
        """`classes` is shared by the whole program."""
        self.file, self.classes = file, classes
        self.path = file.relative_to(folder).with_suffix(".gd").as_posix()
        self.alias = file.stem.title().replace("_", "")  # by which scripts call its functions
        self.text = file.read_text("utf-8")
        self.tree = ast.parse(self.text, file)
        self.names: dict[str, Definition | SourceModule | str] = {}  # text is a library's name
        self.own: list[Definition] = []

    def refusal(self, node: ast.AST, what: str) -> OutsideSubset:
        line = getattr(node, "lineno", 1)
        return OutsideSubset(f"{self.file}:{line}: cannot translate {what}")

    def imports(self) -> Iterator[tuple[ast.stmt, ast.alias, str, str]]:
        """Yields each relative import: its statement, its name, the path of the module that would
        define that name, and the path that it would have if it were a module itself."""
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and node.level:
                steps = "../" * (node.level - 1) + (node.module or "").replace(".", "/")
                path = normpath(join(dirname(self.path), steps))
                for name in node.names:
                    yield node, name, f"{path}.gd", normpath(f"{path}/{name.name}.gd")

    def read(self, modules: dict[str, "SourceModule"]) -> None:
        """Collects the module's names. The modules that it imports must be read first."""
        for node, name, source, whole in self.imports():
            found = (
                modules[source].names.get(name.name) if source in modules else modules.get(whole)
            )
            if not found or name.asname:
                raise self.refusal(node, f"the import of {ast.unparse(name)}")
            self.names[name.name] = found
        for node in without_docstring(self.tree.body):
            if isinstance(node, ast.ImportFrom) and node.module in LIBRARIES and not node.level:
                self.names |= {name.asname or name.name: name.name for name in node.names}
            elif not (isinstance(node, ast.ImportFrom) and node.level):
                self.own += self._definitions(node, None)
        self.names |= {own.name: own for own in self.own}

    def _definitions(self, node: ast.stmt, owner: SourceClass | None) -> list[Definition]:
        match node:
            case ast.FunctionDef(name, decorator_list=marks) if {*map(ast.unparse, marks)} <= (
                {"property", "staticmethod"} if owner else set()
            ):
                return [SourceFunction(name, self, node, owner)]
            case ast.ClassDef(name) if not (owner or name in self.classes):
                made = self.classes[name] = SourceClass(name, self, node)
                for inner in without_docstring(node.body):
                    for member in self._definitions(inner, made):
                        assert not isinstance(member, SourceClass)
                        made.members[member.name] = member
                return [made]
            case ast.AnnAssign(ast.Name(name), annotation, value):
                return [Symbol(name, self, node, value, annotation)]
            case ast.Assign([ast.Name(name)], value):
                return [Symbol(name, self, node, value)]
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                pairs = zip(names, values, strict=True)
                return [Symbol(ast.unparse(name), self, node, value) for name, value in pairs]
        raise self.refusal(node, f"`{ast.unparse(node).splitlines()[0]}` here")

    def type_of(self, annotation: ast.expr | None, at: ast.AST) -> ValueType:
        def inner(part: ast.expr) -> ValueType:
            return self.type_of(part, at)

        match annotation:
            case None:
                raise self.refusal(at, "this without a type annotation")
            case ast.Constant(None):
                return NONE
            case ast.Constant(str(text)):
                return inner(ast.parse(text, mode="eval").body)
            case ast.BinOp(left, ast.BitOr(), right):
                return joined(inner(left), inner(right))
            case ast.Subscript(ast.Name("tuple"), ast.Tuple([item, ast.Constant()])):
                return list_of(inner(item))
            case ast.Subscript(ast.Name("tuple"), ast.Tuple(items)):
                return ValueType("tuple", tuple(map(inner, items)))
            case ast.Subscript(ast.Name("list" | "Sequence"), item):
                return list_of(inner(item))
            case ast.Subscript(ast.Name("dict"), ast.Tuple([ast.Name("str"), ast.Name("Any")])):
                return ValueType("dict")
            case ast.Name(name) if name in SCALARS:
                return ValueType(name)
            case ast.Name("Any" | "range" as name):
                return ANY if name == "Any" else list_of(INT)
        match self.resolve(annotation):
            case SourceClass() as found:
                return found.type
            case Symbol(is_alias=True) as alias:
                return alias.module.type_of(alias.value, alias.node)
        raise self.refusal(at, f"the type {ast.unparse(annotation)}")

    def resolve(self, node: ast.expr) -> "Definition | SourceModule | str | None":
        """What a name means at the top of this module. It may be one in another module."""
        if isinstance(node, ast.Attribute):
            within = self.resolve(node.value)
            return within.names.get(node.attr) if isinstance(within, SourceModule) else None
        return self.names.get(node.id) if isinstance(node, ast.Name) else None


def without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    match body:
        case [ast.Expr(ast.Constant()) | ast.Pass(), *rest]:
            return rest
    return body


def read_program(folder: Path) -> list[SourceModule]:
    """Reads every module except `__init__.py` files, each after those that it imports."""
    classes: dict[str, SourceClass] = {}
    files = (file for file in sorted(folder.rglob("*.py")) if file.stem != "__init__")
    modules = {module.path: module for module in (SourceModule(f, folder, classes) for f in files)}
    needs = {
        own: [path for _, _, *paths in module.imports() for path in paths if path in modules]
        for own, module in modules.items()
    }
    ordered = [modules[path] for path in TopologicalSorter(needs).static_order()]
    for module in ordered:
        module.read(modules)
    return ordered
