"""Practice for a written exam: calculations, derivations, proofs, sketches and short answers.

`coursekit copy DIR` writes DIR/docs/writing-drills.md, which has the form of their notebook.
"""

from coursekit.drills._drawings import Curve, Heights, Line, Marks
from coursekit.drills._formulas import Formula, Symbol
from coursekit.drills._notebook import worded_in
from coursekit.drills._numbers import Direction, Number, Percent, Pick
from coursekit.drills._plot import Plot
from coursekit.drills._sentences import Order, Written

__all__ = [
    "Curve",
    "Direction",
    "Formula",
    "Heights",
    "Line",
    "Marks",
    "Number",
    "Order",
    "Percent",
    "Pick",
    "Plot",
    "Symbol",
    "Written",
    "worded_in",
]
