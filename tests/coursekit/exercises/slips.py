"""Put one slip at a time into the solution of an answer cell, and run the result safely."""

import ast
import copy
import math
import sys
from dataclasses import dataclass

from coursekit.exercises import markers

MOST_BYTES = 10_000_000


def _both_ways(*pairs):
    return {one: other for pair in pairs for one, other in (pair, pair[::-1])}


OPERATORS = _both_ways((ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.BitAnd, ast.BitOr)) | {
    ast.MatMult: ast.Mult,
    ast.Pow: ast.Mult,
    ast.FloorDiv: ast.Mult,
}
COMPARISONS = {
    ast.Lt: (ast.LtE, ast.Gt, ast.NotEq),
    ast.LtE: (ast.Lt, ast.GtE, ast.Eq),
    ast.Gt: (ast.GtE, ast.Lt, ast.NotEq),
    ast.GtE: (ast.Gt, ast.LtE, ast.Eq),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
}
FUNCTIONS = _both_ways(
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sum", "mean"),
    ("any", "all"),
    ("zeros", "ones"),
    ("sort", "argsort"),
) | {
    "log": "log2",
    "log1p": "log",
    "expm1": "exp",
    "sqrt": "square",
    "prod": "sum",
    "trace": "sum",
    "outer": "dot",
    "comb": "perm",
    "tanh": "tan",
}


class Runaway(Exception):
    """A loop has taken too many steps, or has built something too large."""


@dataclass(frozen=True)
class Slip:
    """An answer cell with one slip in it, and where that is."""

    description: str
    source: str


def slips(answer):
    """Every different answer cell that one slip between the solution markers makes."""
    tree, secret = ast.parse(answer), _secret_lines(answer)
    seen = {ast.unparse(tree)}
    for node, put, names in list(_places(tree, [])):
        if node.lineno not in secret:
            continue
        for variant in _variants(node, names):
            put(variant)
            source = ast.unparse(ast.fix_missing_locations(tree))
            put(node)
            if source not in seen:
                seen.add(source)
                change = f"`{ast.unparse(node)}` as `{ast.unparse(variant)}`"
                yield Slip(f"line {node.lineno}: {' '.join(change.split())}", source)


class Meter:
    """Runs code whose loops, then or in later calls, raise `Runaway` in place of hanging.

    It counts turns of a loop and not seconds, so a busy machine gives the same verdict.
    """

    def __init__(self, most_steps=math.inf):
        self.steps, self.most_steps = 0, most_steps

    def run(self, source, namespace):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.For | ast.While):
                node.body.insert(0, ast.Expr(_expression("_step()")))
            elif isinstance(node, ast.comprehension):
                node.ifs.insert(0, _expression("_step()"))
        namespace["_step"] = self._step
        exec(compile(ast.fix_missing_locations(tree), "<slip>", "exec"), namespace)

    def _step(self):
        self.steps += 1
        if self.steps > self.most_steps:
            raise Runaway("too many steps")
        if max(map(sys.getsizeof, sys._getframe(1).f_locals.values()), default=0) > MOST_BYTES:
            raise Runaway("too much memory")
        return True


def _secret_lines(answer):
    lines, inside = set(), False
    for number, line in enumerate(answer.split("\n"), 1):
        if f"BEGIN {markers.SOLUTION}" in line or f"END {markers.SOLUTION}" in line:
            inside = not inside
        elif inside:
            lines.add(number)
    return lines


def _places(parent, names):
    """Each statement or expression, a function that replaces it, and the parameters in scope."""
    if isinstance(parent, ast.FunctionDef):
        names = names + [argument.arg for argument in parent.args.args]
    for field, value in ast.iter_fields(parent):
        holder, keys = (
            (value, range(len(value))) if isinstance(value, list) else (vars(parent), [field])
        )
        for key in keys:
            node = holder[key]
            if isinstance(node, ast.expr | ast.stmt):
                yield node, lambda new, at=holder, key=key: at.__setitem__(key, new), names
            if isinstance(node, ast.AST):
                yield from _places(node, names)


def _expression(source):
    return ast.parse(source, mode="eval").body


def _changed(node, **fields):
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def _variants(node, names):
    """What a student might have written in place of `node`."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (left, right)
            if type(op) in OPERATORS:
                yield ast.BinOp(left, OPERATORS[type(op)](), right)
            if isinstance(op, ast.Mult):
                yield ast.BinOp(left, ast.Add(), right)
            if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield ast.BinOp(right, op, left)
            if isinstance(left, ast.BinOp):  # brackets in the wrong place
                yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
            if isinstance(right, ast.BinOp):
                yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
        case ast.AugAssign(target, op, value):
            yield from (ast.Pass(), ast.Assign([target], value, lineno=node.lineno))
            if type(op) in OPERATORS:
                yield _changed(node, op=OPERATORS[type(op)]())
        case ast.Assign(value=value) | ast.Return(value):
            yield ast.Pass()
            if isinstance(node, ast.Return) or not names:  # a result that is nearly right
                for factor in (1.02, 0.998):
                    yield _changed(node, value=ast.BinOp(value, ast.Mult(), ast.Constant(factor)))
        case ast.For(body=body) | ast.While(body=body):  # once is enough
            yield _changed(node, body=[*body, ast.Break()])
        case ast.If():
            yield from (_changed(node, test=ast.Constant(always)) for always in (True, False))
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.Compare(ops=[op]):
            yield from (_changed(node, ops=[other()]) for other in COMPARISONS.get(type(op), ()))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            others = [value + 1, value - 1]
            if isinstance(value, float):
                others += [value * 2, value / 2, value * 10]
            yield from (_expression(repr(other)) for other in others)
        case ast.Attribute(value, "T"):
            yield value
        case ast.Attribute(_, name) if name in FUNCTIONS:
            yield _changed(node, attr=FUNCTIONS[name])
        case ast.Attribute(_, "solve"):  # the inverse left out
            yield _expression("np.dot")
        case ast.Name(name, ast.Load()) if name in FUNCTIONS:
            yield _changed(node, id=FUNCTIONS[name])
        case ast.Name(name, ast.Load()) if name in names:
            yield from (_changed(node, id=other) for other in names)
        case ast.Call(function, arguments, keywords):
            yield from arguments
            if isinstance(function, ast.Attribute) and not arguments:
                yield function.value
            if len(arguments) > 1:
                yield _changed(node, args=[arguments[1], arguments[0], *arguments[2:]])
            for keyword in keywords:
                yield _changed(node, keywords=[k for k in keywords if k is not keyword])
        case ast.Tuple([first, second], ast.Load()):
            yield _changed(node, elts=[second, first])
