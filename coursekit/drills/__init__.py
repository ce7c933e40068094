"""Hand calculations that mark themselves.

`coursekit copy DIR` writes DIR/docs/writing-drills.md, which has the form of their notebook.
"""

from coursekit.drills._answers import Direction, Number, Pick
from coursekit.drills._notebook import worded_in

__all__ = ["Direction", "Number", "Pick", "worded_in"]
