"""Translates a module: its constants, its functions and its classes."""

import ast
from textwrap import dedent

from .code import ScriptNames, identifier
from .expressions import Expressions, is_fixed, type_of
from .program import PREFIX, SourceClass, SourceFunction, SourceModule, Symbol
from .script_text import ScriptText
from .statements import LoweredBody, Script, Statements, lowered
from .value_types import NONE


def module_text(module: SourceModule) -> str:
    """Translates a module to GDScript. The modules that it imports must be translated first."""
    classes = [own for own in module.own if isinstance(own, SourceClass)]
    members = [*module.own, *(member for own in classes for member in own.members.values())]
    bodies = {own: lowered(own) for own in members if isinstance(own, SourceFunction)}

    def types() -> list[object]:
        of_attributes = [each.type for own in classes for each in own.attributes]
        return [*of_attributes, *(dict(function.variables) for function in bodies)]

    known = None
    while known != (known := types()):  # each attempt learns types that the next one can use
        script = Script(ScriptText(module.text), ScriptNames(module), [])
        Declarations(script, bodies).of_module()
    if script.refusals:
        raise script.refusals[0]
    return "\n".join([*_head(script.names), *script.text.lines, ""])


def _head(names: ScriptNames) -> list[str]:
    text, module = ScriptText(""), names.module
    text.comment(f"Translated from Momentum's {module.file.name}. The license is in LICENSE.", "#")
    text.comment(ast.get_docstring(module.tree))
    text.gap()
    for alias, path in sorted(names.scripts.items()):
        text.add(f'const {alias} := preload("{path}")')
    for name, meaning in sorted(names.borrowed.items()):
        text.add(f"const {name} := {meaning}")
    text.gap()
    return text.lines


class Declarations:
    def __init__(self, script: Script, bodies: dict[SourceFunction, LoweredBody]) -> None:
        self._script, self._bodies = script, bodies
        self._text, self._names, self._module = script.text, script.names, script.names.module

    def of_module(self) -> None:
        for own in self._module.own:
            if not isinstance(own, Symbol):
                self._text.gap(2)
            with self._script.translating(own.node):
                if isinstance(own, SourceFunction):
                    self._function(own)
                elif isinstance(own, SourceClass):
                    self._class(own)
                elif own.is_alias:  # GDScript has no type aliases
                    self._module.type_of(own.value, own.node)
                    self._text.add(f"# {ast.unparse(own.node)}")
                else:
                    self._text.add(
                        f"{'const' if is_fixed(own) else 'static var'} {self._typed(own)}"
                    )

    def _typed(self, symbol: Symbol) -> str:
        """A symbol's declaration: its name, its type, and its value if it has one."""
        text = f"{identifier(symbol.name)}: {self._names.of_type(type_of(symbol))}"
        return f"{text} = {self._value(symbol)}" if symbol.value else text

    def _value(self, symbol: Symbol) -> str:
        assert symbol.value
        return Expressions(self._names, symbol.module).of(symbol.value).text

    def _class(self, own: SourceClass) -> None:
        text, name = self._text, PREFIX + own.name
        if own.form == "protocol":  # GDScript has no protocols
            text.comment(dedent(ast.get_source_segment(self._module.text, own.node) or ""), "#")
            return
        text.comment(ast.get_docstring(own.node))
        if own.form == "enum":
            if len(own.attributes) < len(own.members):
                raise TypeError("an enum has no methods")
            text.add(f"enum {name} {{")
            for member in own.attributes:
                text.reach(member.node)
                text.add(f"\t{member.name} = {self._value(member)},")
            text.add("}")
            return
        base = f" extends {self._names.of_class(own.base)}" if own.base else ""
        with text.indented(f"class {name}{base}"):
            for member in own.attributes:
                self._attribute(own, member)
            if own.form == "record" or (_overridden(own) and "__init__" not in own.members):
                self._constructor(own)
            for method in list(own.members.values()):
                if isinstance(method, SourceFunction):
                    text.gap()
                    with self._script.translating(method.node):
                        self._function(method)

    def _attribute(self, owner: SourceClass, own: Symbol) -> None:
        if own in _overridden(owner):
            return
        # If a method declares the attribute, its comments stay in that method.
        at = own.node if own.node in owner.node.body else ast.Pass()
        with self._script.translating(at):
            self._text.add(f"var {self._typed(own)}")

    def _constructor(self, own: SourceClass) -> None:
        """Writes an `_init` for a class that has no `__init__` in Python."""
        self._text.gap()
        names = [identifier(each.name) for each in own.parameters]
        with self._text.indented(
            f"func _init({', '.join(map(self._typed, own.parameters))}) -> void"
        ):
            self._override(own)
            if own.base and own.base.find("__init__"):
                self._text.add(f"super({', '.join(names)})")
            for name in names if own.form == "record" else ():
                self._text.add(f"self.{name} = {name}")

    def _override(self, owner: SourceClass) -> None:
        """Assigns the inherited attributes that a class overrides, since GDScript cannot declare
        them again."""
        for own in _overridden(owner):
            if (
                owner.base
                and owner.base.base
                and owner.base.base.find(own.name) not in (None, owner.base.find(own.name))
            ):
                raise TypeError(f"a base class has changed {own.name} already")
            self._text.add(f"self.{identifier(own.name)} = {self._value(own)}")

    def _function(self, own: SourceFunction) -> None:
        text, owner, name = self._text, own.owner, identifier(own.name)
        result = "void" if own.result == NONE else self._names.of_type(own.result)
        text.comment(ast.get_docstring(own.node))
        if own.name == "__init__":
            name = "_init"
        elif own.name.startswith("__"):
            raise TypeError("special methods are not in the subset")
        elif owner and own.is_marked("property"):
            if not (owner.base and owner.base.find(own.name)):
                text.add(f"var {name}: {result}: get = _get_{own.name}")
            name = f"_get_{own.name}"
        word = "func" if owner and not own.is_marked("staticmethod") else "static func"
        with text.indented(
            f"{word} {name}({', '.join(map(self._typed, own.parameters))}) -> {result}"
        ):
            if owner and name == "_init":
                self._override(owner)
            Statements(self._script, own, self._bodies[own]).block(self._bodies[own].statements)


def _overridden(owner: SourceClass) -> list[Symbol]:
    return [own for own in owner.attributes if owner.base and owner.base.find(own.name)]
