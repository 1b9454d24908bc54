"""Translates an expression, and works out its type. One outside the subset raises `TypeError`."""

import ast
import json

from . import library
from .code import Binding, Code, ScriptNames, identifier
from .library import JSON_TYPES
from .lowering import has_call
from .program import SourceClass, SourceFunction, SourceModule, Symbol
from .value_types import ANY, BOOL, FLOAT, STR, ValueType, joined, list_of

LITERALS = {bool: "bool", int: "int", float: "float", str: "str", type(None): "None"}


def type_of(symbol: Symbol) -> ValueType:
    if symbol.annotation and not symbol.type:
        symbol.type = symbol.module.type_of(symbol.annotation, symbol.node)
    elif symbol.value and not symbol.type:
        symbol.type = Expressions(ScriptNames(symbol.module), symbol.module).of(symbol.value).type
    if not symbol.type:
        raise TypeError(f"{symbol.name} needs a type annotation")
    return symbol.type


def is_fixed(constant: Symbol) -> bool:
    """Whether GDScript can evaluate a constant at compile time."""
    assert constant.value
    for node in ast.walk(constant.value):
        found = constant.module.resolve(node) if isinstance(node, ast.Name) else None
        if isinstance(found, Symbol) and not is_fixed(found):
            return False
        if isinstance(node, ast.Call) and not isinstance(constant.module.resolve(node.func), str):
            return False
    return True


class Expressions:
    def __init__(
        self, names: ScriptNames, module: SourceModule, function: SourceFunction | None = None
    ) -> None:
        """Translates expressions from `module`, for the script that `names` belongs to."""
        self._names, self._module, self._function = names, module, function
        self._variables = function.variables if function else {}

    def of(self, node: ast.expr) -> Code:
        match node:
            case ast.Constant(value) if type(value) in LITERALS:
                return Code(json.dumps(value, ensure_ascii=False), ValueType(LITERALS[type(value)]))
            case ast.Name(name) if name in self._variables:
                return Code(identifier(name), self._variables[name])
            case ast.Name() | ast.Attribute() if found := self._global(node):
                return self._constant(found)
            case ast.Attribute(whole, name):
                return self._attribute(whole, name)
            case ast.Tuple(items) | ast.List(items):
                codes = [self.of(item) for item in items]
                types = tuple(code.type for code in codes)
                is_tuple = isinstance(node, ast.Tuple)
                own = ValueType("tuple", types) if is_tuple else list_of(joined(*types))
                return Code(f"[{', '.join(code.text for code in codes)}]", own)
            case ast.Dict(keys, values):
                return self._json_object(keys, values)
            case ast.Subscript(whole, index):
                return self._item(whole, index)
            case ast.UnaryOp(ast.Not(), operand):
                return Code(f"not {self.test(operand).operand(Binding.SUM)}", BOOL, Binding.NOT)
            case ast.UnaryOp(ast.USub(), ast.Constant(0.0)):
                raise TypeError("GDScript confuses -0.0 with each 0.0 in the same function")
            case ast.UnaryOp(ast.USub(), operand):
                number = self.of(operand).number
                return number._replace(text=f"-{number.operand()}", binding=Binding.SIGN)
            case ast.BinOp(left, operator, right):
                return library.operation(operator, self.of(left), self.of(right), self._names)
            case ast.Compare(left, [operator], [right]):
                return library.comparison(operator, self.of(left), self.of(right))
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.IfExp(test, body, orelse):
                return _choice(self.test(test), self.of(body), self.of(orelse))
            case ast.JoinedStr(parts):
                return self._formatted(parts)
            case ast.Call():
                return self._call(node)
        raise TypeError("it is not in the subset")

    def test(self, node: ast.expr) -> Code:
        """Translates an expression of which only the truth matters, such as the condition of an
        `if`."""
        if not isinstance(node, ast.BoolOp):
            return self.of(node)
        word, binding = ("or", Binding.OR) if isinstance(node.op, ast.Or) else ("and", Binding.AND)
        parts = (self.test(value).operand(Binding.NOT) for value in node.values)
        return Code(f" {word} ".join(parts), BOOL, binding)

    def classes_of(self, value: Code) -> list[SourceClass]:
        if value.type.kind != "object":
            raise TypeError(f"{value.text} is {value.type}, which has no attributes")
        return [self._module.classes[name] for name in value.type.classes]

    def _global(self, node: ast.expr) -> object:
        root = node.value if isinstance(node, ast.Attribute) else node
        is_local = isinstance(root, ast.Name) and root.id in self._variables
        return None if is_local else self._module.resolve(node)

    def _constant(self, found: object) -> Code:
        if isinstance(found, Symbol) and not found.is_alias:
            return Code(self._names.of_constant(found, is_fixed(found)), type_of(found))
        if found in library.CONSTANTS:
            return Code(library.CONSTANTS[str(found)], FLOAT)
        raise TypeError("a function, a class or a module is not a value")

    def _member(self, whole: Code, name: str) -> Symbol | SourceFunction:
        for each in self.classes_of(whole):
            if member := each.find(name):
                return member
        raise TypeError(f"{whole.type} has no {name}")

    def _attribute(self, node: ast.expr, name: str) -> Code:
        if isinstance(found := self._global(node), SourceClass):
            member = found.find(name)
            if found.form == "enum":
                return Code(f"{self._names.of_class(found)}.{name}", found.type)
            if isinstance(member, Symbol):
                return self._default(member)
        whole = self.of(node)
        member = self._member(whole, name)
        if isinstance(member, SourceFunction) and not member.is_marked("property"):
            raise TypeError("a method is not a value")
        own = type_of(member) if isinstance(member, Symbol) else member.result
        return Code(f"{whole.operand()}.{identifier(name)}", own)

    def _item(self, node: ast.expr, index: ast.expr) -> Code:
        if isinstance(found := self._global(node), SourceClass) and found.form == "enum":
            return Code(f"{self._names.of_class(found)}[{self.of(index).text}]", found.type)
        whole = self.of(node)
        match whole.type.kind, index:
            case "list" | "tuple", ast.Slice(start, stop, None):
                ends = [start or ast.Constant(0), stop or ast.Call(ast.Name("len"), [node], [])]
                if not stop and has_call(node):
                    raise TypeError("give the list a name first")
                function = f"{self._names.script(None)}.slice"
                own = list_of(library.item_type(whole))
                return library.called(function, own, whole, *map(self.of, ends))
            case "object", ast.Constant(int(place)):  # a record, as it is unpacked
                return self._attribute(node, self.classes_of(whole)[0].attributes[place].name)
            case "tuple", ast.Constant(int(place)):
                return Code(f"{whole.operand()}[{place}]", whole.type.items[place], is_loose=True)
            case "dict" | "Any", _:
                return Code(f"{whole.operand()}[{self.of(index).text}]", ANY)
        return library.taken_from(whole, f"{whole.operand()}[{self.of(index).number.text}]")

    def _json_object(self, keys: list[ast.expr | None], values: list[ast.expr]) -> Code:
        members = []
        for key, value in zip(keys, values, strict=True):
            if not (isinstance(key, ast.Constant) and isinstance(key.value, str)):
                raise TypeError("the keys of a JSON object are written out as strings")
            members.append(f"{self.of(key).text}: {self.of(value).text}")
        return Code(f"{{{', '.join(members)}}}", ValueType("dict"))

    def _short_circuit(self, node: ast.BoolOp) -> Code:
        """Translates `and` or `or`. Python gives one of the operands, where GDScript would give a
        bool."""
        *others, result = values = [self.of(value) for value in node.values]
        if all(value.type == BOOL for value in values):
            return self.test(node)
        if BOOL in (value.type for value in values) or any(map(has_call, node.values[:-1])):
            raise TypeError("put bool() around it, or give its parts names")
        for value in reversed(others):
            if isinstance(node.op, ast.Or):
                result = _choice(value, value, result)
            else:
                result = _choice(value, result, value)
        return result

    def _formatted(self, parts: list[ast.expr]) -> Code:
        pattern, values = "", []
        for part in parts:
            match part:
                case ast.Constant(str(text)):
                    pattern += text.replace("%", "%%")
                case ast.FormattedValue(value, _, None):
                    pattern += "%s"
                    values.append(self.of(value).text)
                case _:
                    raise TypeError("a format specifier is not in the subset")
        text = f"{json.dumps(pattern, ensure_ascii=False)} % [{', '.join(values)}]"
        return Code(text, STR, Binding.PRODUCT)

    def _call(self, node: ast.Call) -> Code:
        match node.func, self._global(node.func):
            case _, SourceFunction() as found:
                name = f"{self._names.script(found.module)}.{identifier(found.name)}"
                return self._bound(name, found, node)
            case _, SourceClass() as made if made.form in ("class", "record"):
                name = f"{self._names.of_class(made)}.new"
                return library.called(name, made.type, *self._arguments(made.parameters, node))
            case ast.Attribute(ast.Call(ast.Name("super")), name), _:
                assert self._function and self._function.owner and self._function.owner.base
                inherited = self._function.owner.base.find(name)
                assert isinstance(inherited, SourceFunction)
                own = "super" if name == "__init__" else f"super.{identifier(name)}"
                return self._bound(own, inherited, node)
            case ast.Attribute(owner, name), None:
                return self._method(owner, name, node)
            case ast.Name("isinstance"), None if ast.unparse(node.args[1]) in JSON_TYPES:
                kind = f"typeof({self.of(node.args[0]).text})"
                wanted = JSON_TYPES[ast.unparse(node.args[1])]
                return Code(f"{kind} == TYPE_{wanted}", BOOL, Binding.COMPARISON)
            case ast.Name("bool"), None:
                return library.function("bool", [*map(self.test, node.args)], self._names)
            case ast.Name(name), None | str() as imported if not node.keywords:
                return library.function(imported or name, [*map(self.of, node.args)], self._names)
        raise TypeError("this call is not in the subset")

    def _method(self, owner: ast.expr, name: str, node: ast.Call) -> Code:
        if isinstance(found := self._global(owner), SourceClass):
            whole = Code(self._names.of_class(found), found.type)
        elif (whole := self.of(owner)).type.kind != "object":
            arguments = [self.of(each) for each in node.args]
            if name == "append" and isinstance(owner, ast.Name):
                self._variables[owner.id] = joined(whole.type, list_of(arguments[0].type))
            return library.method(whole, name, arguments)
        member = self._member(whole, name)
        if not isinstance(member, SourceFunction):
            raise TypeError(f"{name} is not a method")
        return self._bound(f"{whole.operand()}.{identifier(name)}", member, node)

    def _bound(self, name: str, function: SourceFunction, node: ast.Call) -> Code:
        return library.called(name, function.result, *self._arguments(function.parameters, node))

    def _arguments(self, parameters: list[Symbol], node: ast.Call) -> list[Code]:
        """A call's arguments in order. GDScript has no keyword arguments, so a skipped parameter is
        given its default."""
        names = [parameter.name for parameter in parameters]
        given = dict(zip(names, node.args, strict=False))
        given |= {str(keyword.arg): keyword.value for keyword in node.keywords}
        if len(node.args) > len(names) or not given.keys() <= set(names):
            raise TypeError("its arguments do not fit")
        needed = parameters[: max(map(names.index, given), default=-1) + 1]
        return [self.of(given[p.name]) if p.name in given else self._default(p) for p in needed]

    def _default(self, parameter: Symbol) -> Code:
        if not parameter.value:
            raise TypeError(f"{parameter.name} has no default")
        return Expressions(self._names, parameter.module).of(parameter.value)


def _choice(test: Code, first: Code, second: Code) -> Code:
    result = joined(first.type, second.type)
    text = f"{first.operand(Binding.OR)} if {test.operand(Binding.OR)} else {second.text}"
    return Code(text, result, Binding.CHOICE, is_loose=not (first.is_float and second.is_float))
