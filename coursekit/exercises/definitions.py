"""The names that code defines: in a cell that runs, in one that may not, and in one statement."""

import ast
import re
import symtable

_AT_THE_MARGIN = re.compile(r"^(?:def|class) +(\w+)|^(\w[\w, ]*)(?::[^=\n]+)?=(?!=)", re.M)


def bound(code: str, imports: bool = True) -> set[str]:
    """The global names that `code` sets outside its functions; none if it does not parse."""
    try:
        symbols = symtable.symtable(re.sub(r"(?m)^( *)[%!].*", r"\1pass", code), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    found = symbols.get_symbols()
    return {s.get_name() for s in found if s.is_assigned() or (imports and s.is_imported())}


def offered(code: str) -> set[str]:
    """The names that `code` defines or assigns outside every block. It need not parse."""
    lines = _AT_THE_MARGIN.findall(code)
    return {name for groups in lines for name in re.findall(r"\w+", " ".join(groups))}


def subjects(statement: ast.stmt) -> set[str]:
    """The names in an import, a definition or the left side of an assignment."""
    match statement:
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Try(body=body) | ast.If(body=body):  # an import that may need an installation
            imports = (s for s in body if isinstance(s, ast.Import | ast.ImportFrom))
            return set().union(*map(subjects, imports))
        case ast.Assign(targets=targets):
            return {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
    return set()
