"""How often independent answers are noted as copies: `python -m benchmarks.copies`.

A model wrote each answer in `model-written-answers.json` from its task, hint and visible check, as
one of four students. None saw the solution or another's answer.
"""

import json
from itertools import combinations
from pathlib import Path

from coursekit.exercises import markers
from coursekit.grading.running.shapes import shape
from coursekit.grading.setting.compose import find

ANSWERS = json.loads(Path(__file__).with_name("model-written-answers.json").read_bytes())


def main() -> None:
    compared, with_book, with_classmate = 0, [], []
    for name, answers in ANSWERS.items():
        chapter, id = name.split(":")
        solution = find(chapter).exercises[id].answer
        stub = markers.replace(solution, markers.SOLUTION, "raise NotImplementedError()")
        book, *own = (shape(code, stub) for code in (solution, *answers))
        compared += bool(book)
        with_book += ["" != each == book for each in own]
        with_classmate += ["" != first == second for first, second in combinations(own, 2)]
    print(f"Solutions that are long enough to be noted: {compared} of {len(ANSWERS)}")
    print(f"Answers noted as the book's: {sum(with_book)} of {len(with_book)}")
    print(f"Pairs of answers noted as alike: {sum(with_classmate)} of {len(with_classmate)}")


if __name__ == "__main__":
    main()
