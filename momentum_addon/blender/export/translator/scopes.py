"""Where to declare each variable: Python's belong to a function, and GDScript's to a block."""

import ast
from functools import cache

from .lowering import Block, names_in


def declarations(body: Block, names: set[str]) -> set[ast.stmt]:
    """The statements of a lowered function that declare their variable. Where none can, it adds a
    bare declaration."""
    uses = cache(names_in)

    def starts(statement: ast.stmt, name: str) -> bool:
        match statement:
            case ast.Assign([ast.Name(own)], value) | ast.AnnAssign(ast.Name(own), _, value):
                return own == name and not (value and name in uses(value))
        return False

    def counts_with(statement: ast.stmt, name: str) -> bool:
        if not (isinstance(statement, ast.For) and uses(statement.target) == {name}):
            return False
        inner = (each for each in ast.walk(statement) if isinstance(each, ast.For))
        return sum(name in uses(each.target) for each in inner) == 1 and name not in uses(
            statement.iter
        )

    def within(block: Block, name: str) -> list[ast.stmt] | None:
        """The statements that can declare a variable inside a block, or None if it may be read
        there before it is assigned."""
        users = [statement for statement in block if name in uses(statement)]
        if users and starts(users[0], name):
            return users[:1]
        found: list[ast.stmt] = []
        for user in users:
            if counts_with(user, name):
                found.append(user)
            elif isinstance(user, ast.If | ast.While | ast.For):
                head = [user.iter, user.target] if isinstance(user, ast.For) else [user.test]
                parts = within(user.body, name), within(user.orelse, name)
                if name in uses(*head) or parts[0] is None or parts[1] is None:
                    return None
                found += parts[0] + parts[1]
            else:
                return None
        return found

    def nearest(block: Block, name: str) -> list[ast.stmt]:
        """The statements that declare a variable as late as possible. A bare declaration is never
        put in a loop, since the value may be carried from one turn to the next."""
        if (found := within(block, name)) is not None:
            return found
        first, *others = (statement for statement in block if name in uses(statement))
        if isinstance(first, ast.If) and not others and name not in uses(first.test):
            return nearest(first.body, name) + nearest(first.orelse, name)
        declaration = ast.copy_location(ast.Nonlocal([name]), first)
        block.insert(block.index(first), declaration)
        return [declaration]

    return {statement for name in sorted(names) for statement in nearest(body, name)}
