"""Whom on the rosters a file belongs to: by the platform's number, then by ID, then by name."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from coursekit.grading.intake import platforms
from coursekit.grading.intake.names import folded, plain_id, whole_names, words
from coursekit.grading.intake.platforms import moodle
from coursekit.grading.intake.platforms.base import Label
from coursekit.grading.intake.rosters import Register, Roster

_SURE = 4  # a shorter ID, amid other text, may be a week's number or part of a name


def owners(
    register: Register, path: str, assignment: str, since: int = 0, id: str = ""
) -> tuple[set[str], str]:
    """The keys of its one student or a group's members; or of any candidates, and an objection.

    A name does not fit those who had left the course by the position `since` in the log.
    An `id` that the file was once given comes before a name.
    """
    label = platforms.label(path)
    named: set[str] = set()
    if label:
        rosters = [r for r in register.rosters if r.sheet.layout.platform == label.platform]
        rosters = [roster for roster in rosters[::-1] if roster.serves(assignment)]
        if (members := _group(label, rosters)) or (rosters and label.numbers):
            return _settled(members or _numbered(label, rosters))
        named = register.by_name.get("".join(words(label.name)), named)
    by_platform = bool(named)
    naming = label.name if label and label.is_named and not re.search(r"\d", label.name) else path
    named = named or _longest(register.by_name, whole_names(naming, assignment))
    named = {key for key in named if register.left.get(key, since) >= since}
    sure, possible = _by_id(register, path, label)
    if id and len(sure) != 1:
        return _settled(register.by_id.get(plain_id(id), set()))
    found = named & (sure or possible) or sure | named
    described = " or ".join(map(register.describe, sorted(found)))
    if len(found) > 1:
        return found, f"it fits several on the roster: {described}"
    for key in () if found & possible or by_platform else found:
        if other := like_an_id(path, register.people[key].id):
            return found, f"it has the name of {described}, but the ID {other}"
    return _settled(found)


def _settled(keys: set[str]) -> tuple[set[str], str]:
    return keys, "" if keys else "it fits nobody on the roster"


def _group(label: Label, rosters: list[Roster]) -> set[str]:
    """Moodle names a group's work after the group, with a number that is no participant's."""
    people = {key: person for roster in rosters[::-1] for key, person in roster.people.items()}
    name = " ".join(label.name.split())
    groups = {key: [each.replace("_", " ") for each in p.details] for key, p in people.items()}
    members = {key for key in people if name in groups[key]}
    return members if any(members <= roster.people.keys() for roster in rosters) else set()


def teammates(register: Register, path: str) -> set[str]:
    """Moodle may also give each member a folder, named after the group and then the member."""
    label = platforms.label(path)
    if not label or label.platform != moodle.NAME:
        return set()
    groups = ((key, each) for key, person in register.people.items() for each in person.details)
    return {key for key, group in groups if group and label.name.startswith(f"{group}-")}


def _numbered(label: Label, rosters: list[Roster]) -> set[str]:
    """Where a title runs on into a username, the columns' titles may show where it ends."""
    titles = [words(column.title) for roster in rosters for column in roster.sheet.layout.columns]
    titled = [n for n in label.numbers if words(label.key.removesuffix(n)) in titles]
    name = "".join(words(label.name))
    for number in map(plain_id, titled or label.numbers):
        for key, person in (each for roster in rosters for each in roster.people.items()):
            if plain_id(person.number) == number:
                agrees = all(word in name for word in words(person.name) if word != person.number)
                return {key} if agrees or label.platform != moodle.NAME else set()
    return set()


def _by_id(register: Register, path: str, label: Label | None) -> tuple[set[str], set[str]]:
    """Those whose ID it surely carries, and those whose ID it may."""
    parts = PurePosixPath(path).with_suffix("").parts
    if label and not label.upload:  # whose own numbers and dates are nobody's ID
        users = () if label.is_named else label.numbers
        path, parts = "/".join([label.name, *users, label.own_name, *parts[1:][-1:]]), users
    text = folded(path)
    ids = [each for each in register.by_id if each in text and _stands_alone(each, text)]
    whole = set(map(plain_id, (*parts, *re.findall(r"\b0\d\d+", text.replace("_", " ")))))
    sure = (each for each in ids if len(each) >= _SURE or each in whole)
    return _longest(register.by_id, sure), _longest(register.by_id, ids)


def like_an_id(path: str, id: str) -> str:
    """A part of a file's name that has this ID's pattern of letters and digits."""
    if not re.fullmatch(r"[a-z]*\d{3,}[a-z]*", id := folded(id)):
        return ""
    pattern = "".join(r"\d" if character.isdigit() else "[a-z]" for character in id)
    match = re.search(rf"(?<![a-z\d]){pattern}(?!\d)", folded(path))
    return match[0] if match else ""


def _stands_alone(id: str, text: str) -> bool:
    edge, zeros = (r"\d", "0*") if id.isdigit() else ("[a-z0-9]", "")
    return bool(re.search(rf"(?<!{edge}){zeros}{re.escape(id)}(?!{edge})", text))


def _longest(index: dict[str, set[str]], keys: Iterable[str]) -> set[str]:
    """Those whom the keys stand for. `Li Wei Ming` is not also `Li Wei`."""
    found = {key for key in keys if key in index}
    kept = (key for key in found if not any(key in other for other in found - {key}))
    return {person for key in kept for person in index[key]}
