"""The names that code defines."""

import re
import symtable


def bound(code: str, imports: bool = True) -> set[str]:
    """The global names that `code` sets outside its functions; none if it does not parse."""
    try:
        symbols = symtable.symtable(re.sub(r"(?m)^( *)[%!].*", r"\1pass", code), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    found = symbols.get_symbols()
    return {s.get_name() for s in found if s.is_assigned() or (imports and s.is_imported())}
