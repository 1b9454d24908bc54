"""Rewrites a function in the Python that GDScript has a form for.

Comprehensions, `:=`, unpacking, chained comparisons, `enumerate` and `zip` become plain assignments
and loops, which do their work in the same order.
"""

import ast
from collections.abc import Container, Iterable
from copy import copy, deepcopy
from itertools import count
from typing import TypeVar

Block = list[ast.stmt]
Node = TypeVar("Node", bound=ast.AST)


def names_in(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def has_call(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(node))


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), [*arguments], [])


class Lowering:
    def __init__(
        self, function: ast.FunctionDef, taken: Iterable[str], properties: Container[str]
    ) -> None:
        """New variables avoid the names in `taken`. `properties` names the program's properties,
        whose code may read any attribute."""
        self._own = {each.arg for each in function.args.args} | _outside_comprehensions(function)
        self._taken = {*taken, *self._own, *names_in(function)}
        self._properties = properties
        self._out: Block = []

    def block(self, statements: Block) -> Block:
        outer, self._out = self._out, []
        for statement in statements:
            start = len(self._out)
            self._statement(statement)
            for made in self._out[start:]:
                if not hasattr(made, "lineno"):  # nested statements inherit the line
                    ast.copy_location(made, statement)
        lowered, self._out = self._out, outer
        return lowered

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Name(name)], ast.ListComp() as value) if name not in names_in(
                value
            ):
                self._comprehension(value, name)
            case ast.Assign(targets, value):
                self._assign(targets, self._value(value))
            case ast.If(test, body, orelse):
                test = self._value(test, is_test=True)
                self._out.append(ast.If(test, self.block(body), self.block(orelse)))
            case ast.While(test, body, []):
                before, test = self._isolated(test, is_test=True)
                if before:
                    leave = ast.If(ast.UnaryOp(ast.Not(), test), [ast.Break()], [])
                    before, test = [*before, leave], ast.Constant(True)
                self._out.append(ast.While(test, before + self.block(body), []))
            case ast.For(target, source, body, []):
                self._loop(target, source, body)
            case ast.Try(body, handlers, [], []) if all(
                isinstance(each, ast.Raise) for handler in handlers for each in handler.body
            ):  # the handlers only reword an error, and GDScript reports its own
                for statement in self.block(body):
                    self._out.append(statement)
            case _:
                self._out.append(self._parts(node))

    def _new_name(self, hint: str) -> str:
        names = (hint if number == 1 else f"{hint}_{number}" for number in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name

    def _stored(self, value: ast.expr, hint: str = "") -> ast.Name:
        """Assigns a value to a new variable, so that it is evaluated at this point."""
        name = ast.Name(self._new_name(hint or _hint(value)))
        self._out.append(ast.Assign([name], value))
        return name

    def _assign(self, targets: list[ast.expr], value: ast.expr) -> None:
        match targets, value:
            case [ast.Name("_")], _ if not has_call(value):
                pass
            case [ast.Tuple(places)], ast.Tuple(values) if len(places) == len(values):
                waiting = []
                for number, (place, own) in enumerate(zip(places, values, strict=True), 1):
                    if any(self._may_read(later, place) for later in values[number:]):
                        hint = "" if isinstance(place, ast.Tuple) else f"new_{_hint(place)}"
                        waiting.append((place, self._stored(own, hint)))
                    else:
                        self._assign([place], own)
                for place, own in waiting:
                    self._assign([place], own)
            case [ast.Tuple(places)], _:
                if not isinstance(value, ast.Name) or value.id in names_in(*places):
                    value = self._stored(value)
                for number, place in enumerate(places):
                    self._assign([place], ast.Subscript(value, ast.Constant(number)))
            case [target], _:
                self._out.append(ast.Assign([self._value(target)], value))
            case [*others, ast.Name() as last], _ if last.id not in names_in(*others):
                self._assign([last], value)
                for target in others:
                    self._assign([target], last)
            case _:
                held = value if isinstance(value, ast.Constant) else self._stored(value)
                for target in targets:
                    self._assign([target], held)

    def _may_read(self, value: ast.expr, place: ast.expr) -> bool:
        """Whether assigning to the place could change the value."""
        parts = list(ast.walk(value))
        attributes = {part.attr for part in parts if isinstance(part, ast.Attribute)}
        runs_code = has_call(value) or any(name in self._properties for name in attributes)
        match place:
            case ast.Name(name):
                return name in names_in(value)
            case ast.Tuple(places):
                return any(self._may_read(value, each) for each in places)
            case ast.Attribute(_, name):
                return runs_code or name in attributes
        return runs_code or any(isinstance(part, ast.Subscript) for part in parts)

    def _loop(self, target: ast.expr, source: ast.expr, body: Block) -> None:
        first: Block = []
        match target, source:
            case ast.Tuple([ast.Name() as index, item]), ast.Call(
                ast.Name("enumerate"), [items], []
            ):
                (items,) = self._lists([items])
                first = [ast.Assign([item], ast.Subscript(items, index))]
                target, source = index, _call("range", _call("len", items))
            case ast.Tuple(places), ast.Call(
                ast.Name("zip"), lists, [ast.keyword(_, ast.Constant(True))]
            ):
                lists, target = self._lists(lists), ast.Name(self._new_name("index"))
                pairs = zip(places, lists, strict=True)
                first = [ast.Assign([place], ast.Subscript(own, target)) for place, own in pairs]
                source = _call("range", _call("len", lists[0]))
            case ast.Tuple(), _:
                item = ast.Name(self._new_name("item"))
                first, target, source = [ast.Assign([target], item)], item, self._value(source)
            case ast.Name("_"), _:
                target, source = ast.Name(self._new_name("_turn")), self._value(source)
            case _:
                source = self._value(source)
        self._out.append(ast.For(target, source, self.block(first + body), []))

    def _lists(self, sources: list[ast.expr]) -> list[ast.expr]:
        lowered = self._in_order(sources)
        return [each if isinstance(each, ast.Name) else self._stored(each) for each in lowered]

    def _comprehension(self, node: ast.ListComp, name: str) -> ast.Name:
        node = deepcopy(node)
        clashing = names_in(*(each.target for each in node.generators)) & self._own - {"_"}
        renamed = {own: self._new_name(own) for own in sorted(clashing)}
        outside = set(ast.walk(node.generators[0].iter))
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and part not in outside:
                part.id = renamed.get(part.id, part.id)
        result = ast.Name(name)
        inner: ast.stmt = ast.Expr(ast.Call(ast.Attribute(result, "append"), [node.elt], []))
        for each in reversed(node.generators):
            for test in reversed(each.ifs):
                inner = ast.If(test, [inner], [])
            inner = ast.For(each.target, each.iter, [inner], [])
        self._out.append(ast.Assign([result], ast.List([])))
        self._statement(inner)
        return result

    def _isolated(self, node: ast.expr, is_test: bool) -> tuple[Block, ast.expr]:
        """Lowers an expression, and returns the statements that it needs first instead of adding
        them."""
        outer, self._out = self._out, []
        value = self._value(node, is_test)
        before, self._out = self._out, outer
        return before, value

    def _value(self, node: ast.expr, is_test: bool = False) -> ast.expr:
        """Lowers an expression. `is_test` says that only its truth matters."""
        match node:
            case ast.NamedExpr(target, value):
                self._assign([target], self._value(value))
                return target
            case ast.ListComp():
                return self._comprehension(node, self._new_name("items"))
            case ast.UnaryOp(ast.Not(), operand):
                return ast.UnaryOp(ast.Not(), self._value(operand, is_test=True))
            case ast.Compare(left, [_, _, *_] as operators, [*middle, right]):
                pairs: list[ast.expr] = []
                for operator, value in zip(operators, middle, strict=False):
                    if has_call(value) and not isinstance(value, ast.NamedExpr):
                        value = ast.NamedExpr(ast.Name(self._new_name("middle")), value)
                    pairs.append(ast.Compare(left, [operator], [value]))
                    left = value.target if isinstance(value, ast.NamedExpr) else value
                pairs.append(ast.Compare(left, operators[-1:], [right]))
                return self._value(ast.BoolOp(ast.And(), pairs), is_test)
            case ast.BoolOp(operator, values):
                return self._short_circuit(operator, values, is_test)
            case ast.IfExp(test, body, orelse):
                test = self._value(test, is_test=True)
                (first, body), (second, orelse) = (
                    self._isolated(v, is_test) for v in (body, orelse)
                )
                if not (first or second):
                    return ast.IfExp(test, body, orelse)
                result = ast.Name(self._new_name("chosen"))
                first.append(ast.Assign([result], body))
                self._out.append(ast.If(test, first, [*second, ast.Assign([result], orelse)]))
                return result
        return self._parts(node)

    def _short_circuit(
        self, operator: ast.boolop, values: list[ast.expr], is_test: bool
    ) -> ast.expr:
        done = [self._value(values[0], is_test)]
        is_truth = is_test or any(isinstance(v, ast.Compare | ast.UnaryOp) for v in values)
        if has_call(done[0]) and not is_truth:  # it will be both tested and taken
            done = [self._stored(done[0])]
        for value in values[1:]:
            before, value = self._isolated(value, is_test)
            if before:
                so_far = ast.BoolOp(operator, done) if done[1:] else done[0]
                so_far, value = (_call("bool", v) if is_test else v for v in (so_far, value))
                result = self._stored(so_far, "holds")
                test = result if isinstance(operator, ast.And) else ast.UnaryOp(ast.Not(), result)
                self._out.append(ast.If(test, [*before, ast.Assign([result], value)], []))
                done, value = [], result
            done.append(value)
        return ast.BoolOp(operator, done) if done[1:] else done[0]

    def _parts(self, node: Node) -> Node:
        """A copy of a node with its child expressions lowered."""
        node = copy(node)
        if isinstance(node, ast.Call):
            node.keywords = [copy(keyword) for keyword in node.keywords]
        holders = [node, *getattr(node, "keywords", ())]
        places = [
            (holder, field, value)
            for holder in holders
            for field, value in ast.iter_fields(holder)
            if field != "annotation"
        ]
        parts = [part for *_, value in places for part in _listed(value)]
        lowered = iter(self._in_order(parts))
        for holder, field, value in places:
            if own := [next(lowered) for _ in _listed(value)]:
                setattr(holder, field, own if isinstance(value, list) else own[0])
        return node

    def _in_order(self, nodes: list[ast.expr]) -> list[ast.expr]:
        """Lowers expressions and keeps their order of evaluation: if one needs statements before
        it, those to its left are stored first."""
        done: list[ast.expr] = []
        for node in nodes:
            before, value = self._isolated(node, is_test=False)
            if before:
                parts = (part for statement in before for part in ast.walk(statement))
                changed = names_in(*(p.targets[0] for p in parts if isinstance(p, ast.Assign)))
                done = [
                    self._stored(v) if has_call(v) or names_in(v) & changed else v for v in done
                ]
            self._out += before
            done.append(value)
        return done


def _listed(value: object) -> list[ast.expr]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, ast.expr)]


def _hint(node: ast.expr) -> str:
    """A name for a variable that holds an expression's value."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name.strip("_").lower() or "value"
        case ast.Subscript(whole):
            return f"of_{_hint(whole).removeprefix('of_')}"
        case ast.Call(function):
            return f"from_{_hint(function)}"
    return "value"


def _outside_comprehensions(node: ast.AST) -> set[str]:
    """The variables that a node assigns outside comprehensions."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.comprehension):
        return set()
    return {name for part in ast.iter_child_nodes(node) for name in _outside_comprehensions(part)}
