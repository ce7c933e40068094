"""Every public name, argument and command flag of a release still works as it did.

Each `released-*.json` is what this file prints when it is run as a script against that release:
0.1 is commit 4956973, and 0.2 is 5a2f5c7. Never write one again: add another for the next release.
A default's value, and where a function is defined, may change.
"""

import argparse
import importlib
import inspect
import json
import pkgutil
from pathlib import Path
from unittest import mock

import pytest

import coursekit
import mlcore
from coursekit import cli

# Each of these has its upgrade step in CHANGELOG.md.
WITHDRAWN = {"coursekit.exercises.copies.for_instructor": ("only=", "seed=")}
RELEASED = [
    (
        name,
        [kind.partition(" ")[0], *(p for p in rest if not p.startswith(WITHDRAWN.get(name, ())))],
    )
    for path in sorted(Path(__file__).parent.glob("released-*.json"))
    for name, (kind, *rest) in json.loads(path.read_text(encoding="utf-8")).items()
]


def interface():
    """Each public name, with what it is and then its parameters."""
    found = dict(commands())
    for package in (mlcore, coursekit):
        below = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for path in (package.__name__, *(info.name for info in below if "._" not in info.name)):
            module = importlib.import_module(path)
            for name in getattr(module, "__all__", ()):
                found.update(describe(f"{path}.{name}", getattr(module, name)))
    return found


def describe(name, thing):
    if inspect.isfunction(thing):
        yield name, ["function", *parameters(thing)]
    elif not inspect.isclass(thing):
        yield name, ["attribute"]
    elif issubclass(thing, Exception):
        yield name, [next(base.__name__ for base in thing.__mro__ if base.__module__ == "builtins")]
    else:
        yield name, ["class", *parameters(thing)]
        for member in sorted({*dir(thing), *getattr(thing, "__dataclass_fields__", ())}):
            if member[0] != "_" or member in ("__call__", "__bool__"):
                yield from describe(f"{name}.{member}", getattr(thing, member, None))


def parameters(thing):
    for p in inspect.signature(thing).parameters.values():
        kinds = {
            p.POSITIONAL_ONLY: "positional ",
            p.VAR_POSITIONAL: "*",
            p.KEYWORD_ONLY: "keyword ",
            p.VAR_KEYWORD: "**",
        }
        default = getattr(p.default, "__name__", repr(p.default))
        if p.name[0] != "_":
            yield kinds.get(p.kind, "") + p.name + ("" if p.default is p.empty else f"={default}")


def commands():
    with mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        cli.main([])
    (subcommands,) = parse.call_args.args[0]._subparsers._group_actions
    for name, parser in subcommands.choices.items():
        arguments = [
            (f"keyword {flag}" if flag else action.dest)
            + {None: "", 0: " (switch)"}.get(action.nargs, f" ({action.nargs})")
            + ("" if action.required else f"={action.default!r}")
            for action in parser._actions
            if action.dest != "help"
            for flag in action.option_strings or [None]
        ]
        yield f"coursekit {name}", ["command", *arguments]


def still_serves(old, new):
    """Whether `new` is `old`, but for optional parameters that move no other."""
    old, new = (["".join(p.partition("=")[:2]) for p in each] for each in (old, new))
    was, now = ([p for p in each if not p.startswith(("keyword ", "**"))] for each in (old, new))
    optional = all("=" in p or p[0] == "*" for p in set(new) - set(old))
    return now[: len(was)] == was and set(old) <= set(new) and optional


def test_all_that_was_released_is_still_there():
    today = interface()
    assert RELEASED
    broken = [
        f"{name} was {old}, and is {today.get(name, 'gone')}"
        for name, old in RELEASED
        if not still_serves(old, today.get(name, []))
    ]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("new", "serves"),
    [
        (lambda X, C=1.0, *, seed=0: 0, True),
        (lambda X, C=1.0, tol=0, *, quiet=True, seed=0: 0, True),
        (lambda X, tol=0, C=1.0, *, seed=0: 0, False),
        (lambda X, C=1.0, *, tol, seed=0: 0, False),
        (lambda X, C=2.0, *, seed=0: 0, True),
        (lambda X, C, *, seed=0: 0, False),
        (lambda A, C=1.0, *, seed=0: 0, False),
        (lambda X, *, C=1.0, seed=0: 0, False),
        (lambda X, /, C=1.0, *, seed=0: 0, False),
        (lambda X, C=1.0: 0, False),
    ],
)
def test_only_an_optional_addition_passes(new, serves):
    assert still_serves(["X", "C=1.0", "keyword seed=0"], list(parameters(new))) == serves


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in interface().items())
    print("{", ",\n".join(lines), "}", sep="\n")
