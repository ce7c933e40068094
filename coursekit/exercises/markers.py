"""nbgrader's markers round secret text: find the misspelt ones, and cut out what they enclose."""

import re
from difflib import SequenceMatcher

SOLUTION = "SOLUTION"
HIDDEN = "HIDDEN TESTS"
_REGIONS = (SOLUTION, HIDDEN, "MARK SCHEME")
_MARKER = re.compile(f"(BEGIN|END) ({'|'.join(_REGIONS)})")


def regions(source: str) -> set[str]:
    """The kinds of region in a cell. A misspelt, nested or unpaired marker is a `ValueError`."""
    found, inside = set(), None
    for line in source.split("\n"):
        marker = _MARKER.search(line)
        if marker is None:
            if _resembles_marker(line):
                raise ValueError(
                    f"{line.strip()!r} looks like a misspelt marker; the markers are "
                    "### BEGIN SOLUTION, ### END SOLUTION, ### BEGIN HIDDEN TESTS and "
                    "### END HIDDEN TESTS"
                )
        elif marker[1] == "BEGIN" and inside is None:
            inside = marker[2]
            found.add(inside)
        elif marker[1] == "END" and inside == marker[2]:
            inside = None
        else:
            missing = f"END {inside}" if inside else f"BEGIN {marker[2]}"
            raise ValueError(f"{line.strip()!r} needs ### {missing} before it")
    if inside:
        raise ValueError(f"### BEGIN {inside} has no ### END {inside}")
    return found


def replace(source: str, region: str, stub: str = "") -> str:
    """`source` with `stub`, indented to match, in place of each region of that kind."""

    def indented(match: re.Match[str]) -> str:
        return "".join(f"{match[1]}{line}\n" for line in stub.splitlines())

    pattern = rf"^([ \t]*)[^\n]*BEGIN {region}.*?END {region}[^\n]*\n?"
    return re.sub(pattern, indented, source, flags=re.M | re.S).rstrip()


def unmarked(source: str) -> str:
    """`source` whole, but for the marker lines."""
    return "\n".join(line for line in source.split("\n") if not _MARKER.search(line)).strip("\n")


def _resembles_marker(line: str) -> bool:
    words = re.findall("[A-Za-z]+", line)
    commented = line.lstrip().startswith(("#", "==", "<!--"))
    if not words or len(words) > 5 or not (commented or line.isupper()):
        return False
    first, rest = words[0].upper(), "".join(words[1:]).upper()
    if line.isupper() and (first in ("BEGIN", "END") or "HIDDEN" in words):
        return True
    opens = any(_alike(first, word, 0.65) for word in ("BEGIN", "END", "START", "STOP"))
    return any(
        (opens and _alike(rest, name, 0.7))
        or any(_alike(first + rest, word + name, 0.9) for word in ("BEGIN", "END"))
        for name in (region.replace(" ", "") for region in _REGIONS)
    )


def _alike(a: str, b: str, least: float) -> bool:
    return SequenceMatcher(None, a, b).ratio() >= least
