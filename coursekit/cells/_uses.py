"""What one statement does with a notebook's variables, as far as its text tells."""

import ast
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

GLOBAL_RANDOM = "the state of np.random and random"
"""It counts as a variable, which `np.random.rand()` and an unseeded generator change."""

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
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
_GENERATORS = {"Generator", "Random", "RandomState", "default_rng"}
_ITERATORS = {
    "combinations",
    "enumerate",
    "filter",
    "iter",
    "map",
    "permutations",
    "product",
    "zip",
}
_SETTINGS = {"filterwarnings", "set_printoptions", "seterr", "simplefilter"}


@dataclass(frozen=True)
class Uses:
    """Sets of global names. Where the text leaves a doubt, a name counts as read or changed."""

    reads: frozenset[str] = frozenset()
    binds: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    """Those whose values it alters in place. If it is a definition, a call of it does so."""
    later: frozenset[str] = frozenset()
    """Those that its functions look up when they are called."""
    keeps: frozenset[str] = frozenset()
    """Those that it does more with than call, so that what it binds may hold their functions."""
    hands: frozenset[tuple[str, str]] = frozenset()
    """Each name that is called, with itself and with each name that it gets."""
    shares: frozenset[tuple[str, str]] = frozenset()
    """Each name that it sets, with each name whose memory that may share, as a slice does."""
    streams: frozenset[str] = frozenset()
    """Those that it binds to something which every use changes, such as a random generator."""
    defines: bool = False
    changes_arguments: bool = False
    """Whether a function of it alters what it was given, its own object, or what it closes over."""
    makes_objects: bool = False
    """Whether a call of it returns something with functions and a state, as a class does."""
    is_setting: bool = False
    """Whether it may affect any later statement, as `np.set_printoptions` does."""


def uses(statement: ast.stmt) -> Uses:
    """Raises SyntaxError if it could not be compiled."""
    table = symtable.symtable(ast.unparse(statement), "cell", "exec")
    inner = [symbol for scope in _nested(table) for symbol in scope.get_symbols()]
    every, defines = list(ast.walk(statement)), isinstance(statement, _DEFINITIONS)
    calls = [node for node in every if isinstance(node, ast.Call)]
    pairs = [pair for node in every for pair in _assignments(node)]

    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    later = {symbol.get_name() for symbol in inner if symbol.is_global()}
    reads = _read(statement, set() if isinstance(statement, ast.FunctionDef) else later)
    shares = {(name, other) for to, value in pairs for name in _names(to) for other in _held(value)}
    altered = {name for node in every for place in _altered(node) for name in _held(place)}
    while more := {other for name, other in shares if name in altered} - altered:
        altered |= more
    shares |= {pair for node in every for pair in _stored(node)}
    shares |= {(name, name) for name in binds & reads}  # as after `x += 1`, or `if …: x = 1`
    changes = altered & (reads | later)
    changes |= {s.get_name() for s in inner if s.is_declared_global() and s.is_assigned()}
    changes |= {GLOBAL_RANDOM for call in calls if _draws_globally(call)}

    closes = any(s.is_free() and (s.is_assigned() or s.get_name() in altered) for s in inner)
    called = {call.func for call in calls}
    has_functions = any(isinstance(node, (*_DEFINITIONS, ast.Lambda)) for node in every)
    return Uses(
        reads=frozenset(reads),
        binds=frozenset(binds),
        changes=frozenset(changes),
        later=frozenset(later if has_functions else ()),
        keeps=frozenset(reads & {n.id for n in every if type(n) is ast.Name and n not in called}),
        hands=frozenset(pair for call in calls for pair in _handed(call) if pair[1] in reads),
        shares=frozenset((a, b) for a, b in shares if {a, b} <= reads | binds),
        streams=frozenset(name for to, value in pairs if _is_stream(value) for name in _names(to)),
        defines=defines,
        changes_arguments=closes
        or any(s.is_parameter() and s.get_name() in altered for s in inner),
        makes_objects=closes or isinstance(statement, ast.ClassDef),
        is_setting=_is_setting(statement),
    )


def _read(statement: ast.stmt, by_its_functions: set[str]) -> set[str]:
    """The names that it may look up before it has set them."""
    set_first: dict[str, bool] = {}
    for node, certain in _in_order(statement):
        if isinstance(node, ast.Name):
            set_first.setdefault(node.id, certain and isinstance(node.ctx, ast.Store))
    return {name for name in {*set_first, *by_its_functions} if not set_first.get(name)}


def _nested(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _nested(child)


def _in_order(node: ast.AST, certain: bool = True) -> Iterator[tuple[ast.AST, bool]]:
    """The nodes that run in the global scope, in that order, and whether no `if` can skip them."""
    yield node, certain
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
            children.reverse()
        case ast.For():
            children[:2] = node.iter, node.target
        case ast.AugAssign() | ast.If() | ast.IfExp() | ast.Match() | ast.While():
            certain = False
        case ast.FunctionDef() | ast.ClassDef():
            children = [child for child in children if child not in node.body]
        case ast.Lambda():
            children = [node.args]
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            own = {name for loop in node.generators for name in _names(loop.target)}
            found = (inside for child in children for inside, _ in _in_order(child))
            yield from ((n, False) for n in found if isinstance(n, ast.Name) and n.id not in own)
            children = [node.generators[0].iter]
    for child in children:
        yield from _in_order(child, certain)


def _assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target with its value. `a, b = x, y` gives two pairs."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if len(
            names
        ) == len(values):
            yield from zip(names, values, strict=True)
        case ast.Assign():
            yield from ((target, node.value) for target in node.targets)
        case ast.For() | ast.comprehension():
            yield node.target, node.iter


def _altered(node: ast.AST) -> list[ast.expr]:
    """What the node changes in place."""
    match node:
        case (
            ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del())
        ):
            return [node.value]
        case ast.AugAssign():
            return [node.target]
        case ast.keyword(arg="out"):
            return [node.value]
        case ast.Call() if _called(node) in _CHANGE_THEIR_ARGUMENT and node.args:
            return node.args[:1] + _owner(node)
        case ast.Call() if _called(node) in _CHANGE_THEIR_OWNER:
            return _owner(node)
    return []


def _stored(node: ast.AST) -> list[tuple[str, str]]:
    """Each container that the node puts something into, with what it puts there."""
    pairs = list(_assignments(node))
    if isinstance(node, ast.Call) and _called(node) in _CHANGE_THEIR_OWNER:
        pairs = [(owner, value) for owner in _owner(node) for value in node.args]
    into = [(to, value) for to, value in pairs if not _names(to)]
    return [(name, other) for to, value in into for name in _held(to) for other in _held(value)]


def _held(value: ast.expr | None) -> list[str]:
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
        case ast.Call() if _called(value) in _VIEWS:
            parts = _owner(value) + value.args
    return [name for part in parts for name in _held(part)]


def _handed(call: ast.Call) -> list[tuple[str, str]]:
    given = [call.func, *call.args, *(keyword.value for keyword in call.keywords)]
    return [(f, name) for f in _held(call.func) for value in given for name in _held(value)]


def _owner(call: ast.Call) -> list[ast.expr]:
    """The object whose method is called. `np.append` is no method."""
    match call.func:
        case ast.Attribute(value=owner) if _held(owner) != ["np"]:
            return [owner]
    return []


def _called(node: ast.expr) -> str | None:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return None


def _names(target: ast.expr) -> list[str]:
    found = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return [name.id for name in found if isinstance(name.ctx, ast.Store)]


def _is_stream(value: ast.expr) -> bool:
    return isinstance(value, ast.GeneratorExp) or _called(value) in _GENERATORS | _ITERATORS


def _draws_globally(call: ast.Call) -> bool:
    if _called(call) in _GENERATORS:
        return not (call.args or call.keywords)
    match call.func:
        case ast.Attribute(value=ast.Name(id="random") | ast.Attribute(attr="random")):
            return True
    return False


def _is_setting(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.names[0].name == "*"
    return isinstance(statement, ast.Expr) and _called(statement.value) in _SETTINGS
