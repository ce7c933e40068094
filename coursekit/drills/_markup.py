"""The HTML of a drill or a question, and the data with which `web/drills` marks it."""

from string import ascii_lowercase
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from coursekit.drills._answers import Direction, Number, Pick

_PLAIN = 'type="text" autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'
_BUTTONS = {
    "drill": '<button type="button" data-part="show" aria-expanded="false">Show the steps</button>'
    '<button type="button" data-part="new">New numbers</button>',
    "question": '<button type="button" data-part="show" aria-expanded="false">Explain all</button>',
}


class Variant(TypedDict):
    """`task` and `steps` are HTML, and `answers` come from `key`."""

    task: str
    answers: list[dict[str, Any]]
    steps: str


def key(answer: Number, reasons: dict[str, str]) -> dict[str, Any]:
    """The right entries, and those of each slip with its reason."""

    def entries(value: NDArray) -> list[float]:
        return np.round(value.astype(float), 12).ravel().tolist()

    return {
        "kind": answer.kind,
        "values": entries(answer.value),
        "within": answer.within,
        "slips": [[entries(slip), reasons[name]] for name, slip in answer.slips.items()],
    }


def task(question: str, fields: list[tuple[Number, str, list[str]]]) -> str:
    """The question, and for each answer its label and its inputs or options."""
    rows = []
    for letter, (answer, label, options) in zip(ascii_lowercase, fields, strict=False):
        label = f"<b>({letter})</b> {label}" if len(fields) > 1 else label
        if isinstance(answer, Direction):
            label += " <small>Any multiple but 0 will do.</small>"
        if isinstance(answer, Pick):
            rows.append(choice(label, options, letter))
        elif answer.value.ndim:
            rows.append(f'<fieldset class="drill-answer">{_grid(label, answer.value)}</fieldset>')
        else:
            rows.append(f'<label class="drill-answer"><span>{label}</span><input {_PLAIN}></label>')
    if any(answer.within for answer, _, _ in fields):
        precision = (
            "Give an exact form, such as 3/8, 5/√13 or ln 2, or keep three significant digits."
        )
        rows.append(f'<p class="drill-precision">{precision}</p>')
    elif not all(isinstance(answer, Pick) for answer, _, _ in fields):
        rows.append('<p class="drill-precision">Give exact values.</p>')
    return question + "".join(rows)


def _grid(label: str, value: NDArray) -> str:
    names = (
        f"row {at[0] + 1}, column {at[1] + 1}" if at[1:] else f"entry {at[0] + 1}"
        for at in np.ndindex(value.shape)
    )
    inputs = "".join(f'<input {_PLAIN} aria-label="{name}">' for name in names)
    grid = f'<div class="drill-grid" style="--columns: {value.shape[-1]}">{inputs}</div>'
    return f"<legend>{label}</legend>{grid}"


def choice(label: str, options: list[str], group: str = "a") -> str:
    """Radio buttons. The title names one whose label is all formula, which some readers skip."""
    buttons = "".join(
        f'<label><input type="radio" name="{group}" value="{i}" title="Choice {i + 1}">'
        f"<span>{option}</span></label>"
        for i, option in enumerate(options)
    )
    return (
        f'<fieldset class="drill-answer drill-choice"><legend>{label}</legend>{buttons}</fieldset>'
    )


def box(kind: str, name: str, first: Variant) -> str:
    """A "drill" or a "question". A form of this method goes nowhere, even before scripts load."""
    return (
        f'<form class="practice {kind}" data-{kind}="{name}" method="dialog">'
        f'<div data-part="task">{first["task"]}</div>'
        f'<div class="drill-buttons"><button>Check</button>{_BUTTONS[kind]}</div>'
        '<div role="status"></div><div data-part="steps" hidden></div></form>'
    )
