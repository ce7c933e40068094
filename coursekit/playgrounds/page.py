"""A playground in the page's worker, which has no notebook: a request brings rules and code."""

import json
from typing import Any

from coursekit.playgrounds import _code, _scene, _state


def answer(request: dict[str, Any]) -> object:
    """The scene of the request's state, or why there is none."""
    rules = _state.Rules(**json.loads(request["rules"]))
    return _scene.answer(rules, _code.compiled(request["code"], rules.name), request)
