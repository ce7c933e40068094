"""What the page's worker runs. A request holds all it needs, so a new worker loses nothing."""

import inspect
import json
import warnings
from typing import Any

from coursekit import _running
from coursekit.exercises import check


def respond(request: str) -> str:
    """The answer to a request about a playground or an exercise, both as JSON."""
    asked = json.loads(request)
    return json.dumps(_playground(asked) if "rules" in asked else _exercise(**asked))


def _playground(request: dict[str, Any]) -> object:
    from coursekit.playgrounds import _code, _scene, _state  # an exercise need not wait for these

    rules = _state.Rules(**json.loads(request["rules"]))
    return _scene.answer(rules, _code.compiled(request["code"], rules.name), request)


def _exercise(given: str, code: str, checks: str) -> dict[str, Any]:
    """Run the `given` cells, the reader's `code` and the `checks` in a namespace of their own."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    passed, traceback = False, ""
    with _running.printing() as printed, warnings.catch_warnings(action="default"):
        try:
            with _running.printing():  # the page already shows what these print
                _running.run(given, namespace, "the given cells")
            modules = {name: v for name, v in namespace.items() if inspect.ismodule(v)}
            _running.run(code, namespace)
            _running.run(checks, namespace | modules, "the checks")  # the reader may reuse a name
            passed, verdict = True, check._PASSED
        except check.CheckFailed as failure:
            verdict = f"Not yet: {failure}"
        except ModuleNotFoundError as error:
            verdict = (
                f"The page's Python has NumPy and mlcore, but not {error.name}. "
                "To use that, download your answers and go on in Jupyter."
            )
        except BaseException as error:
            traceback = _running.own_traceback(error)
            verdict = f"Not yet: the code stopped with {type(error).__name__}."
    text = printed.getvalue().replace(f"{check._PASSED}\n", "")
    return {"passed": passed, "verdict": verdict, "printed": text, "traceback": traceback}
