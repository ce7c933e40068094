"""The answers of a calculation. `web/numbers/marking.js` compares what is typed."""

from dataclasses import replace
from itertools import combinations
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coursekit.drills import prose
from coursekit.drills._exact import exact
from coursekit.drills._parts import Answer, Asked, Part, Setting, arrays, stored

_APART = 3  # tolerances between an answer and a slip, so that no rounding of one is the other


class Number(Answer):
    """A number, a vector or a matrix, with an input for each entry.

    A whole number must be typed exactly. Anything else may be off by the share `within`, of the
    entry or of a tenth of the largest entry. Each further keyword is the value to which a named
    slip leads, or None if these numbers do not invite it.
    """

    kind = "number"

    def __init__(self, value: ArrayLike, /, within: float = 0.01, **slips: ArrayLike | None):
        self.value = np.asarray(value)
        self.within = 0.0 if self.value.dtype.kind in "biu" else within
        self.slips = arrays(slips)
        if self.value.ndim > 2 or not np.isfinite(self.value).all():
            raise ValueError(f"an answer must be a finite number, vector or matrix, not {value!r}")
        for name, slip in self.slips.items():
            if slip.shape != self.value.shape or not np.isfinite(slip).all():
                raise ValueError(f"the slip {name} must be finite, and shaped like its answer")

    def is_telling(self) -> bool:
        """Whether each slip leads away from the answer, and to a value of its own."""
        slips = self.slips.values()
        coincide = any(np.allclose(a, b) for a, b in combinations(slips, 2))
        return not coincide and not any(map(self._is_near, slips))

    def part(self, asked: Asked, setting: Setting) -> Part:
        reasons = {name: setting.html(asked.slips[name]) for name in self.slips}
        options = [setting.html(option) for option in asked.options]
        return Part(
            label=setting.html(asked.label),
            template="numbers/field.html",
            view={"answer": self},
            key=self.key(reasons),
            exact=self._written(self.value, options),
            notes=[f"If {self._written(v, options)}: {reasons[s]}" for s, v in self.slips.items()],
        )

    def key(self, reasons: dict[str, str]) -> dict[str, object]:
        """The right entries, and those of each slip with its reason."""
        return {
            "kind": self.kind,
            "points": 1,
            "values": stored(self.value.ravel()),
            "within": self.within,
            "slips": [[stored(slip.ravel()), reasons[name]] for name, slip in self.slips.items()],
        }

    def _written(self, value: NDArray, options: list[str]) -> str:
        return prose.html(f"${exact(value)}$", inline=True)

    def _is_near(self, slip: NDArray) -> bool:
        size = np.abs(self.value.astype(float))
        allowed = _APART * self.within * np.maximum(size, size.max() / 10)
        return bool(np.all(np.abs(slip.astype(float) - self.value) <= allowed + 1e-9))


class Percent(Number):
    """A number in per cent, or in points of it. The reader may add the % sign, or leave it out."""

    kind = "percent"


class Direction(Number):
    """A vector that is right at any length and with either sign. `within` is an angle's sine."""

    kind = "direction"

    def __init__(self, value: ArrayLike, /, within: float = 0.01, **slips: ArrayLike | None):
        super().__init__(value, within, **slips)
        self.within = within

    def is_telling(self) -> bool:
        return bool(self.value.any()) and super().is_telling()

    def _written(self, value: NDArray, options: list[str]) -> str:
        return f"a multiple of {super()._written(value, options)}"

    def _is_near(self, slip: NDArray) -> bool:
        lengths = np.linalg.norm(slip) * np.linalg.norm(self.value)
        return bool((slip @ self.value) ** 2 >= (1 - (_APART * self.within) ** 2) * lengths**2)


class Pick(Number):
    """One of the options that the template lists, counted from 0. False is 0, and True is 1."""

    kind = "pick"

    def __init__(self, value: ArrayLike, /, **slips: ArrayLike | None):
        super().__init__(np.asarray(value, dtype=int), 0.0, **slips)

    def part(self, asked: Asked, setting: Setting) -> Part:
        options = list(enumerate(map(setting.html, asked.options)))
        part = super().part(asked, setting)
        return replace(part, template="drills/pick.html", view={"options": options})

    def _written(self, value: NDArray, options: list[str]) -> str:
        return f"{ascii_uppercase[int(value)]}. {options[int(value)]}"
