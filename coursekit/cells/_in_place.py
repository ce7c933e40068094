"""The ways in which Python and NumPy change a value without binding its name again."""

import ast
from collections.abc import Iterator

_CHANGE_THEIR_OWNER = {
    "add", "append", "clear", "discard", "extend", "fill", "insert", "partition", "pop", "popitem",
    "put", "remove", "resize", "reverse", "setdefault", "sort", "update",
}  # fmt: skip
_CHANGE_THEIR_ARGUMENT = {
    "at", "copyto", "fill_diagonal", "heappop", "heappush", "next", "place", "put",
    "put_along_axis", "putmask", "setattr", "shuffle",
}  # fmt: skip
_VIEWS = {
    "asarray", "atleast_2d", "enumerate", "expand_dims", "flip", "get", "items", "list", "ravel",
    "reshape", "split", "squeeze", "swapaxes", "transpose", "values", "view", "zip",
}  # fmt: skip
_ITERATORS = {
    "combinations", "enumerate", "filter", "iter", "map", "permutations", "product", "zip",
}  # fmt: skip
_GENERATORS = {"Generator", "Random", "RandomState", "default_rng"}


def altered(node: ast.AST) -> list[ast.expr]:
    """What the node changes."""
    match node:
        case ast.Subscript() | ast.Attribute() if not isinstance(node.ctx, ast.Load):
            return [node.value]
        case ast.AugAssign():
            return [node.target]
        case ast.keyword(arg="out"):
            return [node.value]
        case ast.Call():
            owner = _owner(node) if called(node) in _CHANGE_THEIR_OWNER else []
            return owner + (node.args[:1] if called(node) in _CHANGE_THEIR_ARGUMENT else [])
    return []


def assigned_into(node: ast.AST) -> list[str]:
    """The variables of which it sets a part. Unlike `textwrap.fill()`, that can change a module."""
    assigns = not isinstance(node, ast.Call) or called(node) == "setattr"
    return [name for place in altered(node) for name in held(place)] if assigns else []


def is_altering_method(node: ast.AST) -> bool:
    """Such as `log.append`."""
    return isinstance(node, ast.Attribute) and node.attr in _CHANGE_THEIR_OWNER


def held(value: ast.expr | None) -> list[str]:
    """The variables whose memory the value may share."""
    parts: list[ast.expr] = []
    match value:
        case ast.Name():
            return [value.id]
        case ast.Attribute() | ast.Subscript() | ast.Starred():
            parts = [value.value]
        case ast.Tuple() | ast.List():
            parts = value.elts
        case ast.IfExp():
            parts = [value.body, value.orelse]
        case ast.Dict():
            parts = value.values
        case ast.Call() if called(value) in _VIEWS:
            parts = _owner(value) + value.args
    return [name for part in parts for name in held(part)]


def assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target with its value. `a, b = x, y` gives two pairs."""
    match node:
        case ast.Assign(targets=[ast.Tuple() as names], value=ast.Tuple() as values):
            yield from zip(names.elts, values.elts, strict=False)
        case ast.Assign():
            yield from ((target, node.value) for target in node.targets)
        case ast.For() | ast.comprehension():
            yield node.target, node.iter


def stored(node: ast.AST) -> list[tuple[str, str]]:
    """Each container that the node puts something into, with what it puts there."""
    pairs = list(assignments(node))
    if isinstance(node, ast.Call) and is_altering_method(node.func):
        pairs = [(owner, value) for owner in _owner(node) for value in node.args]
    into = [(to, value) for to, value in pairs if not targets(to)]
    return [(name, other) for to, value in into for name in held(to) for other in held(value)]


def is_stream(value: ast.expr | None) -> bool:
    """Whether every use changes it, as with a random generator."""
    return isinstance(value, ast.GeneratorExp) or called(value) in _GENERATORS | _ITERATORS


def draws_globally(node: ast.AST) -> bool:
    """Whether it calls `np.random.rand` or its like, or makes a generator without a seed."""
    match node:
        case ast.Call() if called(node) in _GENERATORS:
            return not (node.args or node.keywords)
        case ast.Call(func=ast.Attribute(ast.Name(id="random") | ast.Attribute(attr="random"))):
            return True
    return False


def called(node: ast.AST | None) -> str | None:
    """The last name of the function, if the node is a call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return None


def targets(target: ast.expr) -> list[str]:
    """The names that an assignment to it binds."""
    found = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return [name.id for name in found if isinstance(name.ctx, ast.Store)]


def _owner(call: ast.Call) -> list[ast.expr]:
    """The object whose method is called. `np.append` is no method."""
    match call.func:
        case ast.Attribute(value=owner) if held(owner) != ["np"]:
            return [owner]
    return []
