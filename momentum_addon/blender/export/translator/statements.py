"""Translates a function's body, and learns the types of its variables and attributes."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from . import library
from .code import Code, ScriptNames, identifier
from .expressions import Expressions, type_of
from .lowering import Block, Lowering, has_call, names_in
from .program import OutsideSubset, SourceFunction, SourceModule, Symbol, without_docstring
from .scopes import declarations
from .script_text import ScriptText
from .value_types import NONE, UNKNOWN, ValueType, joined

EMPTY = {
    "Array": "[]",
    "Dictionary": "{}",
    "String": '""',
    "bool": "false",
    "float": "NAN",
    "int": "0",
}


class Script(NamedTuple):
    """The state of one pass over a module."""

    text: ScriptText
    names: ScriptNames
    refusals: list[OutsideSubset]

    @contextmanager
    def translating(self, node: ast.stmt) -> Iterator[None]:
        """Notes a statement that cannot be translated, and carries on, since a later one may give
        the type that was missing."""
        self.text.reach(node)
        try:
            yield
        except TypeError as error:
            words = ast.unparse(ast.fix_missing_locations(node)).splitlines()[0]
            self.refusals.append(self.names.module.refusal(node, f"`{words}`: {error}"))


class LoweredBody(NamedTuple):
    statements: Block
    declaring: set[ast.stmt]


def lowered(function: SourceFunction) -> LoweredBody:
    node, module = function.node, function.module
    lowering = Lowering(node, module.names, _properties(module))
    body = lowering.block(without_docstring(node.body))
    assigned = set()
    for statement in body:
        for part in ast.walk(ast.fix_missing_locations(statement)):
            match part:
                case (
                    ast.Assign([ast.Name() as name])
                    | ast.AnnAssign(ast.Name() as name)
                    | ast.For(name)
                ):
                    assigned |= names_in(name)
    return LoweredBody(body, declarations(body, assigned - {each.arg for each in node.args.args}))


def _properties(module: SourceModule) -> set[str]:
    members = (member for each in module.classes.values() for member in each.members.values())
    return {m.name for m in members if isinstance(m, SourceFunction) and m.is_marked("property")}


class Statements:
    def __init__(self, script: Script, function: SourceFunction, body: LoweredBody) -> None:
        self._script, self._function, self._declaring = script, function, body.declaring
        self._text, self._names = script.text, script.names
        self._values = Expressions(script.names, function.module, function)
        self._fixed = {each.name for each in function.parameters}  # whose types are annotated
        function.variables |= {each.name: type_of(each) for each in function.parameters}
        if function.owner:
            function.variables["self"] = function.owner.type

    def block(self, statements: Block) -> None:
        for node in statements:
            with self._script.translating(node):
                self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        add, of, test = self._text.add, self._values.of, self._values.test
        match node:
            case ast.Assign([target], value):
                self._assign(node, target, of(value))
            case ast.AnnAssign(target, annotation, ast.expr() as value):
                self._annotate(node, target, annotation)
                self._assign(node, target, of(value))
            case ast.Nonlocal([name]) if node in self._declaring:
                add(f"var {self._declared(name)}")
            case ast.AugAssign(target, operator, value) if not has_call(target):
                self._change(node, target, operator, of(value))
            case ast.Expr(ast.Call() as call):
                add(of(call).text)
            case ast.Return(value):
                add(f"return {of(value).text}" if value else "return")
            case ast.If():
                self._branches(node, "if")
            case ast.While(condition, body, []):
                with self._text.indented(f"while {test(condition).text}"):
                    self.block(body)
            case ast.For(ast.Name(name), source, body, []):
                self._loop(node, name, of(source), body)
            case ast.Break() | ast.Continue() | ast.Pass():
                add(ast.unparse(node))
            case ast.Assert(condition, message):
                add(f"assert({test(condition).text}{f', {of(message).text}' if message else ''})")
            case ast.Raise(ast.Call(_, [message])):
                result = self._function.result
                add(f"push_error({of(message).text})")
                empty = EMPTY.get(self._names.of_type(result), "null")
                add("return" if result == NONE else f"return {empty}")
            case _:
                raise TypeError("it is not in the subset")

    def _branches(self, node: ast.If, word: str) -> None:
        with self._text.indented(f"{word} {self._values.test(node.test).text}"):
            self.block(node.body)
        match node.orelse:
            case [ast.If() as following]:
                with self._script.translating(following):
                    self._branches(following, "elif")
            case [_, *_]:
                with self._text.indented("else"):
                    self.block(node.orelse)

    def _loop(self, node: ast.stmt, name: str, source: Code, body: Block) -> None:
        self._learn(name, library.item_type(source))
        is_own = node in self._declaring
        variable = self._declared(name) if is_own else f"each_{name}"
        with self._text.indented(f"for {variable} in {source.text}"):
            if not is_own:
                self._text.add(f"{identifier(name)} = {variable}")
            self.block(body)

    def _declared(self, name: str) -> str:
        own = self._function.variables.get(name, UNKNOWN)
        return f"{identifier(name)}: {self._names.of_type(own)}"

    def _learn(self, name: str, type: ValueType) -> None:
        variables = self._function.variables
        if name not in self._fixed:
            variables[name] = joined(variables.get(name, UNKNOWN), type)

    def _own_attribute(self, node: ast.stmt, target: ast.expr) -> Symbol | None:
        """The attribute of `self` that a target names, if any. The first assignment declares it."""
        owner = self._function.owner
        match target:
            case ast.Attribute(ast.Name("self"), name) if owner:
                if not owner.find(name):
                    owner.members[name] = Symbol(name, owner.module, node)
                return found if isinstance(found := owner.find(name), Symbol) else None
        return None

    def _annotate(self, node: ast.stmt, target: ast.expr, annotation: ast.expr) -> None:
        own = self._function.module.type_of(annotation, node)
        if isinstance(target, ast.Name):
            self._function.variables[target.id] = own
            self._fixed.add(target.id)
        elif attribute := self._own_attribute(node, target):
            attribute.annotation, attribute.type = annotation, own

    def _assign(self, node: ast.stmt, target: ast.expr, value: Code) -> None:
        if isinstance(target, ast.Name):
            self._learn(target.id, value.type)
        elif (own := self._own_attribute(node, target)) and not (own.annotation or own.value):
            own.type = joined(own.type or UNKNOWN, value.type)
        if isinstance(target, ast.Name) and node in self._declaring:
            self._text.add(f"var {self._declared(target.id)} = {value.text}")
        else:
            self._text.add(f"{self._values.of(target).text} = {value.text}")

    def _change(self, node: ast.stmt, target: ast.expr, operator: ast.operator, by: Code) -> None:
        before = self._values.of(target)
        after = library.operation(operator, before, by, self._names)
        if before.type.kind == "list" and isinstance(operator, ast.Add):  # Python's is in place
            self._text.add(f"{before.text}.append_array({by.text})")
        elif type(operator) in library.ARITHMETIC and before.type.kind in ("int", "float"):
            symbol, _ = library.ARITHMETIC[type(operator)]
            self._text.add(f"{before.text} {symbol}= {by.number.text}")
        else:
            self._text.add(f"{before.text} = {after.text}")
        if isinstance(target, ast.Name):
            self._learn(target.id, after.type)
