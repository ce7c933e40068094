"""What one statement does with a notebook's variables, as far as its text tells."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

from coursekit.cells import _in_place
from coursekit.cells._in_place import held, targets

GLOBAL_RANDOM = "the state of np.random and random"
"""It counts as a variable, which `np.random.rand()` and an unseeded generator change."""

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
_SETTINGS = {"filterwarnings", "set_printoptions", "seterr", "simplefilter"}


@dataclass(frozen=True)
class Functions:
    """What the functions and classes in a statement do, whenever they are called."""

    read: frozenset[str] = frozenset()
    change: frozenset[str] = frozenset()
    assign_into: frozenset[str] = frozenset()
    change_more: bool = False
    """Whether they may also alter what they are given, their own object or their closure."""
    return_functions: bool = False
    return_streams: bool = False

    def __or__(self, other: "Functions") -> "Functions":
        return Functions(*(value | vars(other)[name] for name, value in vars(self).items()))


@dataclass(frozen=True)
class Uses:
    """Sets of global names. Where the text leaves a doubt, a name counts as read or changed."""

    reads: frozenset[str] = frozenset()
    binds: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    """Those whose values it alters in place."""
    assigns_into: frozenset[str] = frozenset()
    """Those of them that it alters by an assignment."""
    keeps: frozenset[str] = frozenset()
    """Those that it does more with than call, so that what it binds may hold their functions."""
    shares: frozenset[tuple[str, str]] = frozenset()
    """Each name that it sets, with each name whose memory that may share, as a slice does."""
    streams: frozenset[str] = frozenset()
    """Those that it binds to something which every use changes."""
    functions: Functions | None = None
    imports: bool = False
    defines: bool = False
    alters: bool = False
    """Whether it alters anything at all, named or not."""
    is_setting: bool = False
    """Whether it may affect any later statement, as `np.set_printoptions` does."""


def uses(statement: ast.stmt) -> Uses:
    """Raises SyntaxError if it could not be compiled."""
    table = symtable.symtable(ast.unparse(statement), "cell", "exec")
    inner = [symbol for scope in _nested(table) for symbol in scope.get_symbols()]
    every, defines = list(ast.walk(statement)), isinstance(statement, _DEFINITIONS)
    pairs = [pair for node in every for pair in _in_place.assignments(node)]
    places = [place for node in every for place in _in_place.altered(node)]

    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    inside = {symbol.get_name() for symbol in inner if symbol.is_global()}
    reads = _read(statement, set() if isinstance(statement, ast.FunctionDef) else inside)
    reads |= _in_strings(every, "eval") | _in_strings(every, "exec")

    shares = {(name, other) for to, value in pairs for name in targets(to) for other in held(value)}
    altered = {name for place in places for name in held(place)} | _in_strings(every, "exec")
    while more := {other for name, other in shares if name in altered} - altered:
        altered |= more
    changes = altered & (reads | inside)
    changes |= {s.get_name() for s in inner if s.is_declared_global() and s.is_assigned()}
    changes |= {GLOBAL_RANDOM for node in every if _in_place.draws_globally(node)}
    assigned = changes & {name for node in every for name in _in_place.assigned_into(node)}
    shares |= {pair for node in every for pair in _in_place.stored(node)}
    shares |= {(name, name) for name in binds & reads}  # as after `x += 1`, or `if …: x = 1`

    callees = {node.func for node in every if isinstance(node, ast.Call)}
    uncalled = [node for node in every if node not in callees]
    keeps_method = any(map(_in_place.is_altering_method, uncalled))
    closes = any(s.is_free() and (s.is_assigned() or s.get_name() in altered) for s in inner)
    alters_argument = any(s.is_parameter() and s.get_name() in altered for s in inner)
    functions = Functions(
        read=frozenset(inside),
        change=frozenset(changes),
        assign_into=frozenset(assigned),
        change_more=closes or alters_argument or keeps_method,
        return_functions=closes or isinstance(statement, ast.ClassDef),
        return_streams=any(map(_returns_stream, every)),
    )
    has_functions = keeps_method or any(isinstance(n, (*_DEFINITIONS, ast.Lambda)) for n in every)
    return Uses(
        reads=frozenset(reads),
        binds=frozenset(binds),
        changes=frozenset(() if defines else changes),
        assigns_into=frozenset(() if defines else assigned),
        keeps=frozenset(reads & {node.id for node in uncalled if isinstance(node, ast.Name)}),
        shares=frozenset((a, b) for a, b in shares if {a, b} <= reads | binds),
        streams=frozenset(n for to, v in pairs if _in_place.is_stream(v) for n in targets(to)),
        functions=functions if has_functions else None,
        imports=isinstance(statement, ast.Import | ast.ImportFrom),
        defines=defines,
        alters=bool(places) and not defines,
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
            own = {name for loop in node.generators for name in targets(loop.target)}
            found = (inside for child in children for inside, _ in _in_order(child))
            yield from ((n, False) for n in found if isinstance(n, ast.Name) and n.id not in own)
            children = [node.generators[0].iter]
    for child in children:
        yield from _in_order(child, certain)


def _in_strings(nodes: list[ast.AST], function: str) -> set[str]:
    """The words of the code that is written out for `eval` or `exec`."""
    calls = (ast.unparse(node) for node in nodes if _in_place.called(node) == function)
    return {word for call in calls for word in re.findall(r"\w+", call)}


def _returns_stream(node: ast.AST) -> bool:
    returned = node.value if isinstance(node, ast.Return) else None
    return isinstance(node, ast.Yield | ast.YieldFrom) or _in_place.is_stream(returned)


def _is_setting(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.names[0].name == "*"
    return isinstance(statement, ast.Expr) and _in_place.called(statement.value) in _SETTINGS
