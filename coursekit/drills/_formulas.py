"""A line of a derivation. `web/formulas` evaluates what is typed at the points stored here."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from coursekit.drills import prose
from coursekit.drills._parts import Answer, Asked, Part, Setting, arrays, stored

POINTS = 8
"""At how many points a formula is compared."""

_FORMS = {
    "brackets": "a sum in brackets",
    "norm": "a norm",
    "sum": "a summation sign",
    "product": "a product sign",
    "E": "an expectation",
    "sigmoid": "σ( )",
    "ln": "ln",
    "exp": "exp",
    "tr": "a trace",
    "inverse": "an inverse",
    "binom": "a binomial coefficient",
}
_SUBSCRIPT = re.compile(r"_(?:\{([ijk]{1,2})\}|([ijk]))")


class Symbol:
    """A value that a formula may name, written as the first of `spellings`, which are TeX.

    A subscript i, j or k is an index, along the next axis. If it is `random`, the first axis has
    equally likely outcomes, the same for every such symbol, and E[…] is the mean over them.
    """

    def __init__(self, value: ArrayLike, /, *spellings: str, random: bool = False):
        self.value, self.spellings, self.random = np.asarray(value), spellings, random

    def _described(self, name: str) -> dict[str, Any]:
        """Its indices become ① and ②, for the page to replace."""
        spellings = self.spellings or [_tex(name)]
        indexed = [_with_places(spelling) for spelling in spellings]
        indices = len(re.findall("[①②]", indexed[0]))
        if not 0 <= self.value.ndim - indices - self.random <= 2:
            raise ValueError(f"the symbol {name} has {self.value.ndim} axes, which do not fit it")
        return {
            "name": name,
            "tex": spellings[0],
            "spellings": indexed,
            "mathml": prose.mathml(indexed[0], False),
            "rank": self.value.ndim - indices - self.random,
            "random": self.random,
            "whole": self.value.ndim == indices and self.value.dtype.kind in "iu",
        }


def _tex(name: str) -> str:
    r"""`S_w` is S_{w}, and `lambda_` is \lambda."""
    base, _, subscript = name.partition("_")
    return "\\" * (len(base) > 1) + base + f"_{{{subscript}}}" * bool(subscript)


def _with_places(tex: str) -> str:
    places = iter("①②")
    return _SUBSCRIPT.sub(lambda s: f"_{{{''.join(next(places) for _ in s[1] or s[2])}}}", tex)


class Formula(Answer):
    """A formula in the symbols that `uses` names, such as "X y w", and with none of `without`.

    Its value is a number, a vector or a matrix. `up_to` forgives a "factor" that is one constant,
    a vector's "length", or a "rotation", which keeps every inner product of a feature map. If it
    is a `bound`, the reader may type the whole inequality. Each further keyword is the value to
    which a named slip leads.
    """

    kind = "formula"
    drill_kind = "derivation"

    def __init__(
        self,
        value: ArrayLike,
        uses: str,
        /,
        without: str = "",
        up_to: Literal["factor", "length", "rotation"] | None = None,
        bound: Literal["upper", "lower"] | None = None,
        **slips: ArrayLike,
    ):
        self.value, self.slips = np.asarray(value, dtype=float), arrays(slips)
        self.uses, self.without, self.up_to = uses.replace(",", " ").split(), without.split(), up_to
        self.bound = bound
        self.draws: Sequence[Mapping[str, Any]] = ()
        self.name = ""
        if not all(np.isfinite(v).all() and v.ndim < 3 for v in (self.value, *self.slips.values())):
            raise ValueError("a formula and its slips must be finite numbers, vectors or matrices")
        if not set(self.without) <= set(_FORMS):
            raise ValueError(f"without={without!r} must be among: {', '.join(_FORMS)}")
        if up_to not in (None, "factor", "length", "rotation"):
            raise ValueError(f"up_to={up_to!r} must be 'factor', 'length' or 'rotation'")
        if bound not in (None, "upper", "lower"):
            raise ValueError(f"bound={bound!r} must be 'upper' or 'lower'")

    def across(self, name: str, draws: Sequence[Mapping[str, Any]]) -> "Formula":
        """The answer `name` at all these points."""
        joined = copy(self)
        joined.name, joined.draws = name, draws
        return joined

    def part(self, asked: Asked, setting: Setting) -> Part:
        points = [_symbols(drawn) for drawn in self.draws]
        if missing := [name for name in self.uses if name not in points[0]]:
            raise ValueError(f"the function returns no symbol {missing[0]}")
        if not asked.model:
            raise ValueError(f"the line {self.name} needs its formula, as: - = $…$")
        if asked.claims and [claim[0] for claim in asked.claims].count("✓") != 1:
            raise ValueError(f"of the reasons for {self.name}, exactly one must have a ✓")
        symbols = {name: symbol._described(name) for name, symbol in points[0].items()}
        needed = [name for name, symbol in symbols.items() if name in self.uses or symbol["whole"]]
        claims = setting.order.sample(asked.claims, len(asked.claims))
        reasons = [setting.html(claim[1:]) for claim in claims]
        right = next((i for i, claim in enumerate(claims) if claim[0] == "✓"), None)
        lines = [drawn[self.name] for drawn in self.draws]
        slips = {name: setting.html(asked.slips[name]) for name in self.slips}
        barred = {form: _FORMS[form] for form in self.without}
        model = setting.html(asked.model)
        keys = [
            (tex, prose.mathml(re.sub("^_", r"\\square_", tex), False))
            for tex in self._keys(symbols)
        ]
        return Part(
            label=setting.html(asked.label),
            template="formulas/field.html",
            view={"answer": self, "keys": keys, "barred": barred.values(), "reasons": reasons},
            key={
                "kind": self.kind,
                "points": 2 + bool(reasons),
                "symbols": list(symbols.values()),
                "uses": self.uses,
                "without": barred,
                "bound": self.bound,
                "upTo": self.up_to,
                "at": [{name: stored(point[name].value) for name in needed} for point in points],
                "values": [stored(line.value) for line in lines],
                "slips": [[[stored(line.slips[s]) for line in lines], slips[s]] for s in slips],
                "model": model,
                "because": right,
            },
            exact=model + ", or any multiple" * (self.up_to in ("factor", "length")),
            notes=[f"Reason: {reasons[i]}" for i in [right] if i is not None]
            + [f"Look for: {words}" for words in slips.values()],
        )

    def _keys(self, symbols: dict[str, dict[str, Any]]) -> list[str]:
        """Its buttons, as TeX. A fixed index goes on each family, and has a button for vectors."""
        fixed = [name for name in self.uses if name in ("i", "j", "k")]
        own = [symbols[name] for name in self.uses if name not in fixed]
        keys = []
        for symbol in own:
            spelling = symbol["spellings"][0]
            on_fixed = len(fixed) == 1 and "①" in spelling and "②" not in spelling
            keys.append(spelling.replace("①", fixed[0]) if on_fixed else symbol["tex"])
        return keys + [f"_{name}" for name in fixed if any(symbol["rank"] for symbol in own)]


def _symbols(drawn: Mapping[str, Any]) -> dict[str, Symbol]:
    given = {name: value for name, value in drawn.items() if not isinstance(value, Answer)}
    return {name: v if isinstance(v, Symbol) else Symbol(v) for name, v in given.items()}
