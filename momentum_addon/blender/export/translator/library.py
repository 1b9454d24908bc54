"""What stands for Python's operators and library in GDScript. Anything else raises `TypeError`."""

import ast
from functools import reduce

from .code import Binding, Code, ScriptNames
from .value_types import ANY, BOOL, FLOAT, INT, STR, ValueType, joined, list_of

CONSTANTS = {"inf": "INF", "pi": "PI", "tau": "TAU"}
SEQUENCES = ("list", "tuple")
SAME = ("acos", "asin", "atan", "atan2", "cos", "exp", "log", "sin", "sqrt", "tan")
# Functions of numbers, each with its name in GDScript and the type of its result.
FUNCTIONS = {name: (name, FLOAT) for name in SAME} | {
    "ceil": ("ceili", INT),
    "floor": ("floori", INT),
    "isnan": ("is_nan", BOOL),
    "radians": ("deg_to_rad", FLOAT),
    "range": ("range", list_of(INT)),
}
IN_RUNTIME = {"copysign": FLOAT, "hypot": FLOAT, "remainder": FLOAT}
ARITHMETIC: dict[type, tuple[str, Binding]] = {
    ast.Add: ("+", Binding.SUM),
    ast.Sub: ("-", Binding.SUM),
    ast.Mult: ("*", Binding.PRODUCT),
    ast.Div: ("/", Binding.PRODUCT),
}
JSON_TYPES = {"dict": "DICTIONARY", "list": "ARRAY", "str": "STRING", "float": "FLOAT"}
ORDERS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def called(name: str, type: ValueType, *arguments: Code) -> Code:
    return Code(f"{name}({', '.join(each.text for each in arguments)})", type)


def taken_from(items: Code, text: str) -> Code:
    """Code that has the type of a list's items, such as one item or their sum."""
    return Code(text, item_type(items), is_loose=True)


def infix(left: Code, symbol: str, right: Code, binding: int, type: ValueType) -> Code:
    return Code(f"{left.operand(binding)} {symbol} {right.operand(binding + 1)}", type, binding)


def item_type(whole: Code) -> ValueType:
    if whole.type.kind in SEQUENCES:
        return joined(*whole.type.items)
    if whole.type in (ANY, STR):
        return whole.type
    raise TypeError(f"{whole.type} is not a list")


def as_float(value: Code) -> Code:
    return Code(f"{value.text}.0", FLOAT) if value.text.isdigit() else called("float", FLOAT, value)


def operation(operator: ast.operator, left: Code, right: Code, names: ScriptNames) -> Code:
    kinds = left.type.kind, right.type.kind
    match operator, kinds:
        case ast.Add(), ("tuple", "tuple"):
            both = ValueType("tuple", left.type.items + right.type.items)
            return infix(left, "+", right, Binding.SUM, both)
        case ast.Add(), ("list", "list" | "tuple") | ("str", "str"):
            return infix(left, "+", right, Binding.SUM, joined(left.type, right.type))
        case ast.Mult(), ("list", "int"):
            return called(f"{names.script(None)}.repeated", left.type, left, right)
        case ast.BitAnd(), ("bool", "bool"):
            return infix(left, "and", right, Binding.AND, BOOL)
    left, right = left.number, right.number
    result = joined(left.type, right.type)
    match operator:
        case ast.Mod():  # GDScript's own takes the sign of the left
            return called("posmod" if result == INT else "fposmod", result, left, right)
        case ast.FloorDiv():
            share = operation(ast.Div(), left, right, names)
            return called("floori" if result == INT else "floorf", result, share)
        case ast.Pow():
            return called("pow", FLOAT, left, right)
        case ast.Div() if not (left.is_float or right.is_float):
            right, result = as_float(right), FLOAT
    if type(operator) not in ARITHMETIC:
        raise TypeError(f"the operator {ast.dump(operator)} is not in the subset")
    symbol, binding = ARITHMETIC[type(operator)]
    if result == FLOAT:  # a whole number among floats would be converted each time
        left, right = (as_float(each) if each.text.isdigit() else each for each in (left, right))
    is_loose = not (left.is_float or right.is_float)
    return infix(left, symbol, right, binding, result)._replace(is_loose=is_loose)


def comparison(operator: ast.cmpop, left: Code, right: Code) -> Code:
    is_negated = isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn)
    kinds = {left.type.kind, right.type.kind}
    symbol = "!=" if is_negated else "=="
    match operator:
        case ast.In() | ast.NotIn():
            symbol = "not in" if is_negated else "in"
        case ast.Is() | ast.IsNot() if kinds <= {*SEQUENCES}:
            raise TypeError("tuples are compared with `==`, since Godot may copy a constant")
        case ast.Eq() | ast.NotEq() if "object" in kinds:
            raise TypeError("objects are compared with `is`")
        case ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot():
            if "bool" in kinds and kinds & {"int", "float"}:
                left, right = left.number, right.number
        case _:
            symbol, left, right = ORDERS[type(operator)], left.number, right.number
    text = f"{left.operand(Binding.SUM)} {symbol} {right.operand(Binding.SUM)}"
    return Code(text, BOOL, Binding.COMPARISON)


def function(name: str, arguments: list[Code], names: ScriptNames) -> Code:
    """Translates a call of a built-in function, or of one from `math` or `bisect`."""

    def runtime(own: str, type: ValueType) -> Code:
        return called(f"{names.script(None)}.{own}", type, *arguments)

    match name, arguments:
        case "min" | "max", [items]:
            return taken_from(items, f"{items.operand()}.{name}()")
        case "abs" | "min" | "max", _:
            numbers = [each.number for each in arguments]
            result = joined(*(each.type for each in numbers))
            own = name + result.kind[0]
            if name == "abs":
                return called(own, result, *numbers)
            return reduce(lambda a, b: called(own, result, a, b), numbers)
        case "bool", [value]:
            if value.type == BOOL:
                return value
            return Code(f"true if {value.operand(Binding.OR)} else false", BOOL, Binding.CHOICE)
        case "int" | "float", [value]:
            return called(name, ValueType(name), value)
        case "round", [_]:
            return runtime("nearest", INT)
        case "ord", [letter]:
            return Code(f"{letter.operand()}.unicode_at(0)", INT)
        case "len", [items]:
            return called("len", INT, items)
        case "list" | "tuple", [items]:
            return Code(f"{items.operand()}.duplicate()", list_of(item_type(items)))
        case "sum", [items]:
            return taken_from(items, f"{names.script(None)}.sum({items.text})")
        case "sorted", [items]:
            return runtime(name, list_of(item_type(items)))
        case "dist", [_, _]:
            return runtime(name, FLOAT)
        case "bisect_right", [items, value]:
            return Code(f"{items.operand()}.bsearch({value.text}, false)", INT)
        case "hypot", _ if all(each.text.isidentifier() for each in arguments):
            return Code(f"sqrt({' + '.join(f'{v.text} * {v.text}' for v in arguments)})", FLOAT)
        case _ if name in IN_RUNTIME:
            return runtime(name, IN_RUNTIME[name])
        case _ if name in FUNCTIONS:
            return called(*FUNCTIONS[name], *(each.number for each in arguments))
    raise TypeError(f"{name}() with these arguments is not in the subset")


def method(whole: Code, name: str, arguments: list[Code]) -> Code:
    """Translates a call of a method of a list, a string or a JSON object."""
    match whole.type.kind, name, len(arguments):
        case ("list", "append", 1) | ("list", "insert", 2) | ("list", "clear", 0):
            own, result = name, ValueType("None")
        case "list" | "tuple", "index", 1:
            own, result = "find", INT
        case "list", "pop", 1:
            return taken_from(whole, f"{whole.operand()}.pop_at({arguments[0].text})")
        case "str" | "Any", "upper" | "lower", 0:
            own, result = f"to_{name}", STR
        case ("str", "join", 1) | ("str", "replace", 2):
            own, result = name, STR
        case "dict" | "Any", "get", 1 | 2:
            own, result = name, ANY
        case _:
            raise TypeError(f"{whole.type}.{name}() with these arguments is not in the subset")
    return called(f"{whole.operand()}.{own}", result, *arguments)
