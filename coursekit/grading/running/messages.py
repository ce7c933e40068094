"""What the grader and a kernel say to each other, as lines of JSON."""

from typing import Literal

from msgspec import Struct


class Start(Struct):
    """`readable` is None for a kernel that is not to be confined."""

    scratch: str
    readable: list[str] | None


class Request(Struct):
    """A cell to run. An answer `asks` the student for names; a given cell may lend `copies`."""

    code: str
    role: Literal["answer", "given", "check"] = "answer"
    asks: list[str] = []
    copies: bool = False
    hidden: bool = False
    resumed: bool = False  # the rest of the last check


class Reply(Struct):
    """What a cell showed. A student's code can forge it, so it is only ever text."""

    text: str = ""
    pictures: list[str] = []  # PNG, in base64
    value: str | None = None
    error: tuple[str, str] | None = None
    imported: list[str] = []
