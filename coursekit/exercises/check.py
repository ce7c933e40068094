"""Checks that tell a student what is wrong with an answer. Each is silent when all is well."""

import pkgutil
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import FrameType, FunctionType
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = [
    "CheckFailed",
    "answered",
    "close",
    "equal",
    "own",
    "passed",
    "recorded",
    "shape",
    "summary",
    "that",
]

_LIBRARIES = ("mlcore", "sklearn")
PASSED = "All checks passed."
_outcomes: dict[str, str] = {}  # how each exercise's check last ended, by ID


class CheckFailed(AssertionError):
    """An answer is missing or wrong."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback through the checking code."""
        return [f"Not yet: {self}"]


def answered(*names: str) -> None:
    """The notebook has a variable or function of each of these names."""
    namespace = sys._getframe(1).f_globals
    for name in names:
        if namespace.get(name, ...) is ...:
            raise CheckFailed(f"`{name}` is not answered yet: fill in its cell and run it")


def own(function: Callable[..., Any], allow: Collection[str] = ()) -> Callable[..., Any]:
    """The student's `function`, made to fail if it leaves its work to `mlcore` or scikit-learn.

    Calls are watched as they happen, so an alias or a wrapper is caught too. `allow` names the
    modules or functions that it may call, such as "mlcore.kernels" or "mlcore.svm.fit". The
    function is given copies of arrays, so it cannot change the data that it is checked on.
    """
    if not callable(function):
        raise CheckFailed(f"expected a function, got {type(function).__name__}")
    name = getattr(function, "__name__", "your function")
    allow = [*allow, *(home for allowed in allow for home in _homes(allowed))]

    def watched(*args: Any, **kwargs: Any) -> Any:
        borrowed: list[str] = []
        base = sys._getframe()

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and not borrowed and _in_library(frame):
                entry = _library_entry(frame, base)
                if not any(f"{entry}.".startswith(f"{allowed}.") for allowed in allow):
                    borrowed.append(entry)

        previous = sys.getprofile()
        sys.setprofile(watch)
        try:
            result = function(*map(_copy, args), **{k: _copy(v) for k, v in kwargs.items()})
        except NotImplementedError:
            raise CheckFailed(f"`{name}` is not answered yet: fill it in and run it") from None
        finally:
            sys.setprofile(previous)
        that(not borrowed, f"`{name}` calls {''.join(borrowed)}: write this step yourself")
        that(result is not None, f"`{name}` returned None: is a `return` missing?")
        return result

    return watched


def that(condition: object, message: str) -> None:
    """The `condition` holds. The `message` says what is wrong if not."""
    if not condition:
        raise CheckFailed(message)


def shape(actual: object, expected: tuple[int, ...], name: str) -> None:
    """`actual` is finite numbers of the `expected` shape; () is a single number."""
    _numbers(actual, expected, name)


def equal(actual: object, expected: object, name: str) -> None:
    """`actual` is exactly `expected`: a count, a truth value, a word, a set or an array of them."""
    if _objects(expected).ndim:
        _same_shape(_objects(actual).shape, _objects(expected).shape, name)
    that(np.array_equal(_objects(actual), _objects(expected)), _differs(name, actual, expected))


def close(
    actual: object,
    expected: ArrayLike,
    name: str,
    *,
    rtol: float = 1e-6,
    atol: float = 1e-9,
    up_to: Literal["sign", "scale"] | None = None,
) -> None:
    """`actual` has the shape and, within the tolerances, the values of `expected`.

    `name` is what the message calls it, such as "the Jacobian". `up_to` forgives a sign, or any
    factor but 0, in a vector or in each column of a matrix.
    """
    want = np.asarray(expected, dtype=float)
    got = _numbers(actual, want.shape, name)
    if up_to:
        got = got * _alignment(got, want, up_to)

    def matches(candidate: NDArray[Any], target: NDArray[Any] = want) -> bool:
        return np.allclose(candidate, target, rtol=rtol, atol=atol)

    if matches(got):
        return
    that(not matches(-got), f"{name} has the wrong sign")
    if want.ndim == 2 and want.shape[0] == want.shape[1]:
        that(not matches(got.T), f"the entries are right but misplaced: is {name} transposed?")
    if want.size == 1:
        raise CheckFailed(_differs(name, f"{got.item():.9g}", f"{want.item():.9g}"))
    if not up_to and np.count_nonzero(want) > 1:
        factor = np.vdot(got, want) / np.vdot(want, want)
        if abs(factor) > atol and matches(got / factor):
            raise CheckFailed(f"{name} is {factor:.7g} times what it should be: check the scale")
    shift = np.mean(got - want)
    that(not matches(got - shift), f"every entry of {name} is off by {shift:.6g}")
    sorted_alike = matches(np.sort(got, axis=None), np.sort(want, axis=None))
    that(not sorted_alike, f"{name} has the right values in the wrong order")
    wrong = np.argwhere(~np.isclose(got, want, rtol=rtol, atol=atol))
    first = tuple(wrong[0].tolist())
    raise CheckFailed(
        f"{name} is wrong in {len(wrong)} of {want.size} entries"
        f"{f', whatever its {up_to}' if up_to else ''}: "
        f"at {list(first)} expected {want[first]:.9g}, got {got[first]:.9g}"
    )


def passed() -> None:
    """Say so. The last line of a check cell."""
    print(PASSED)


@contextmanager
def recorded(exercise: str) -> Iterator[None]:
    """Keep for `summary` how the checks in this block end, in place of any earlier outcome."""
    _outcomes[exercise] = "not yet: its check ended in an error"
    try:
        yield
    except CheckFailed as error:
        _outcomes[exercise] = f"not yet: {error}"
        raise
    stale = _just_failed(f"{exercise}--answer")  # what passed may be left from an earlier run
    _outcomes[exercise] = "not yet: its answer cell ended in an error" if stale else "passed"


def summary(exercises: Mapping[int, str]) -> None:
    """Print how each `recorded` check last ended. `exercises` gives their IDs by number."""
    outcomes = [_outcomes.get(name, "not run") for name in exercises.values()]
    print(f"Passed {outcomes.count('passed')} of {len(outcomes)} checks.")
    width = max(map(len, exercises.values()), default=0)
    for (number, name), outcome in zip(exercises.items(), outcomes, strict=True):
        print(f"{number:3}. {name:{width}}  {outcome}")


def _just_failed(cell_id: str) -> bool:
    """Whether the cell that Jupyter ran before this one has that ID, and raised an error."""
    shell = sys.modules["IPython"].get_ipython() if sys.modules.get("IPython") else None
    last = shell and shell.last_execution_result
    return bool(last and not last.success and getattr(last.info, "cell_id", None) == cell_id)


def _copy(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else value


def _homes(allowed: str) -> Iterator[str]:
    """Where the functions that a name of `mlcore` offers are defined, which may be elsewhere."""
    with suppress(ImportError, AttributeError, ValueError):
        named = pkgutil.resolve_name(allowed) if allowed.startswith("mlcore.") else None
        for member in [getattr(named, name) for name in getattr(named, "__all__", ())] or [named]:
            if isinstance(member, FunctionType):
                yield f"{member.__module__}.{member.__qualname__}"


def _in_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in _LIBRARIES


def _library_entry(frame: FrameType, base: FrameType) -> str:
    """The outermost library function on the stack between `base` and `frame`."""
    entry, caller = frame, frame.f_back
    while caller is not None and caller is not base:
        if _in_library(caller):
            entry = caller
        caller = caller.f_back
    return f"{entry.f_globals['__name__']}.{entry.f_code.co_qualname}"


def _objects(value: Any) -> NDArray[Any]:
    return np.asarray(value, dtype=object)


def _differs(name: str, actual: object, expected: object) -> str:
    return f"{name} is wrong: expected {expected}, got {actual}"


def _numbers(value: Any, expected: tuple[int, ...], name: str) -> NDArray[Any]:
    that(value is not None and value is not ..., f"{name} is not answered yet")
    not_numbers = f"{name} should be a number or an array of numbers, got {type(value).__name__}"
    that(not isinstance(value, str), not_numbers)
    try:
        array = np.real_if_close(value)
        that(not np.iscomplexobj(array), f"{name} is complex, and should be real")
        array = array.astype(float)
    except (TypeError, ValueError):
        raise CheckFailed(not_numbers) from None
    _same_shape(array.shape, expected, name)
    that(not np.isnan(array).any(), f"{name} has a NaN: look for 0/0, inf - inf or a bad logarithm")
    that(np.isfinite(array).all(), f"{name} is infinite: look for an overflow or a division by 0")
    return array


def _same_shape(got: tuple[int, ...], expected: tuple[int, ...], name: str) -> None:
    if got == expected:
        return
    if [n for n in got if n != 1] == [n for n in expected if n != 1] and len(got) != len(expected):
        advice = f"{name} has {'a spare' if len(got) > len(expected) else 'lost an'} axis of size 1"
    elif got[::-1] == expected:
        advice = f"is {name} transposed?"
    elif sorted(got) == sorted(expected):
        advice = f"are the axes of {name} in another order?"
    elif not expected:
        advice = f"{name} should be a single number"
    else:
        advice = f"check the axes of {name}"
    raise CheckFailed(f"expected shape {expected}, got {got}: {advice}")


def _alignment(got: NDArray[Any], want: NDArray[Any], up_to: str) -> NDArray[Any]:
    """The factor for each column of `got` that brings it nearest to `want`."""
    overlap = np.sum(got * want, axis=0)
    if up_to == "sign":
        return np.where(overlap < 0, -1.0, 1.0)
    if up_to != "scale":
        raise ValueError(f"up_to must be 'sign', 'scale' or None, got {up_to!r}")
    length = np.sum(got * got, axis=0)
    return overlap / np.where(length > 0, length, 1.0)
