"""What the page's worker runs. A request holds all it needs, so a new worker loses nothing."""

import ast
import json
import traceback
import warnings
from typing import Any

from coursekit.exercises import check
from coursekit.exercises.namespaces import Names, answered, bound
from coursekit.interactive import running


def respond(request: str, listener: running.Listener | None = None) -> str:
    """The answer to a request about a playground, a cell or an exercise, both as JSON.

    The `listener` hears what a cell prints, which is all that is left of one that is stopped.
    """
    asked = json.loads(request)
    if "rules" in asked:
        from coursekit.playgrounds import page as playgrounds  # no kind waits for another's imports

        return json.dumps(playgrounds.answer(asked))
    if "cells" in asked:
        from coursekit.cells import page as cells

        return json.dumps(cells.answer(asked, listener))
    return json.dumps(_exercise(**asked))


def _exercise(given: str, code: str, checks: str) -> dict[str, Any]:
    """Run the `given` cells, the reader's `code` and the `checks` as grading would."""
    names = Names({"__name__": "__main__"})
    passed, steps = False, ""
    with running.printing() as printed, warnings.catch_warnings(action="default"):
        try:
            with running.printing(), names.giving(given):  # the page shows what these print
                running.run(given, names, "the given cells")
            names.disown(code)
            _run_answer(code, names.theirs, answered(checks))
            with names.checking(checks):
                running.run(checks, names, "the checks")
            passed, verdict = True, check.PASSED
        except check.CheckFailed as failure:
            verdict = f"Not yet: {failure}"
        except ModuleNotFoundError as error:
            verdict = (
                f"The page's Python has NumPy and mlcore, but not {error.name}. "
                "To use that, download your answers and go on in Jupyter."
            )
        except BaseException as error:
            steps = running.own_traceback(error)
            verdict = f"Not yet: the code stopped with {type(error).__name__}."
    text = printed.getvalue().replace(f"{check.PASSED}\n", "")
    return {"passed": passed, "verdict": verdict, "printed": text, "traceback": steps}


def _run_answer(code: str, namespace: dict[str, Any], asked: set[str]) -> None:
    """Run a reader's code. Its last lines may use an answer that is still to be filled in."""
    try:
        running.run(_raising_at_blanks(code, asked), namespace)
    except NameError as error:
        if error.name not in asked - bound(code):
            raise
        raise check.CheckFailed(f"`{error.name}` is not answered yet: set it") from None
    except NotImplementedError as error:
        name = traceback.extract_tb(error.__traceback__)[-1].name
        if name not in asked:
            raise
        raise check.CheckFailed(f"`{name}` is not answered yet: fill it in and run it") from None


def _raising_at_blanks(code: str, asked: set[str]) -> str:
    """`code`, where an `asked` function that has only `...` raises as a notebook's stub does."""
    lines = code.encode().splitlines(keepends=True)  # the parser counts columns in bytes
    with warnings.catch_warnings(action="ignore"):  # running it will give them
        statements = ast.parse(code, running.OWN).body
    for function in statements:
        if isinstance(function, ast.FunctionDef) and function.name in asked:
            body = function.body[ast.get_docstring(function) is not None :]
            if [ast.unparse(statement) for statement in body] == ["..."]:
                row, column = body[0].lineno - 1, body[0].col_offset
                lines[row] = lines[row][:column] + b"raise NotImplementedError\n"
    return b"".join(lines).decode()
