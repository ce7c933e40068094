"""What the page's worker runs. A request holds all it needs, so a new worker loses nothing."""

import json
import warnings
from typing import Any

from coursekit.exercises import check
from coursekit.exercises.namespaces import Names
from coursekit.interactive import running


def respond(request: str) -> str:
    """The answer to a request about a playground or an exercise, both as JSON."""
    asked = json.loads(request)
    return json.dumps(_playground(asked) if "rules" in asked else _exercise(**asked))


def _playground(request: dict[str, Any]) -> object:
    from coursekit.playgrounds import page  # an exercise need not wait for this

    return page.answer(request)


def _exercise(given: str, code: str, checks: str) -> dict[str, Any]:
    """Run the `given` cells, the reader's `code` and the `checks` as grading would."""
    names = Names({"__name__": "__main__"})
    passed, traceback = False, ""
    with running.printing() as printed, warnings.catch_warnings(action="default"):
        try:
            with running.printing(), names.giving(given):  # the page shows what these print
                running.run(given, names, "the given cells")
            names.disown(code)
            running.run(code, names.theirs)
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
            traceback = running.own_traceback(error)
            verdict = f"Not yet: the code stopped with {type(error).__name__}."
    text = printed.getvalue().replace(f"{check.PASSED}\n", "")
    return {"passed": passed, "verdict": verdict, "printed": text, "traceback": traceback}
