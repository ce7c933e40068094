"""The course's sections, from every roster that it was given, and whom a file fits in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from coursekit.grading.intake import platforms, sheets
from coursekit.grading.intake.names import folded, plain_id, spellings, whole_names, words
from coursekit.grading.intake.platforms import moodle
from coursekit.grading.intake.platforms.base import Label, Person
from coursekit.grading.store.folder import slug
from coursekit.grading.store.log import Export, Log

_SURE = 4  # a shorter ID, amid other text, may be a week's number or part of a name


@dataclass(frozen=True)
class Roster:
    """One export, and where it is in the log. `people` are by a key that lasts the term."""

    position: int
    export: Export
    sheet: sheets.Sheet
    people: dict[str, Person]

    def serves(self, assignment: str) -> bool:
        return not self.sheet.layout.one_assignment or self.export.assignment == assignment


class Register:
    """`people` has everyone who was ever on a roster; `section_of`, those who still are."""

    def __init__(self, log: Log) -> None:
        self.rosters: list[Roster] = []
        self.sections: dict[str, list[Roster]] = {}
        self.people: dict[str, Person] = {}
        self.section_of: dict[str, str] = {}
        self._left: dict[str, int] = {}  # where in the log
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        for position, export in log.of(Export):
            self._add(position, export)

    def called(self, text: str) -> set[str]:
        """Those with this ID, or else this name."""
        named = self._names.get("".join(words(text)), set())
        return self._ids.get(plain_id(text)) or named & self.section_of.keys() or named

    def describe(self, key: str) -> str:
        return f"{self.people[key].name} ({self.people[key].id})"

    def owners(
        self, path: str, assignment: str, since: int = 0, id: str = ""
    ) -> tuple[set[str], str]:
        """Its one student or a group's members; or nobody, and why.

        A name does not fit those who had left the course by the position `since` in the log.
        An `id` that the file was once given comes before a name.
        """
        label = platforms.label(path)
        rosters = [
            roster
            for roster in self.rosters[::-1]
            if label
            and label.platform == roster.sheet.layout.platform
            and roster.serves(assignment)
        ]
        if label and rosters and (label.numbers or label.platform == moodle.NAME):
            if members := _group(label, rosters):
                return members, ""
            if label.numbers:
                found = _numbered(label, rosters)
                return found, "" if found else "it fits nobody on the roster"
        named = self._names.get("".join(words(label.name))) if label else None
        naming = (
            label.name if label and label.is_named and not re.search(r"\d", label.name) else path
        )
        named = named or _longest(self._names, whole_names(naming, assignment))
        named = {key for key in named if self._left.get(key, since) >= since}
        sure, possible = self._by_id(path, label)
        if id and len(sure) != 1:
            return self._ids.get(plain_id(id), set()), ""
        found = named & (sure or possible) or sure | named
        if len(found) != 1:
            several = " or ".join(map(self.describe, sorted(found)))
            return (
                set(),
                f"it fits several on the roster: {several}"
                if found
                else "it fits nobody on the roster",
            )
        if not sure and (other := self._other_id(path, label, min(found))):
            return set(), f"it has the name of {self.describe(min(found))}, but the ID {other}"
        return found, ""

    def _by_id(self, path: str, label: Label | None) -> tuple[set[str], set[str]]:
        """Those whose ID it surely carries, and those whose ID it may."""
        text, whole = folded(path), {*PurePosixPath(path).with_suffix("").parts}
        if label and not label.upload:  # whose own numbers and dates are nobody's ID
            own = path.rpartition("/")[2] if "/" in path else ""
            users = () if label.is_named else label.numbers
            text, whole = folded("/".join([label.name, *users, label.own_name, own])), set(users)
        ids = [each for each in self._ids if each in text and _stands_alone(each, text)]
        whole = {plain_id(part) for part in whole}
        padded = {plain_id(number) for number in re.findall(r"0\d\d+", text)}
        sure = (each for each in ids if len(each) >= _SURE or each in whole | padded)
        return _longest(self._ids, sure), _longest(self._ids, ids)

    def _other_id(self, path: str, label: Label | None, key: str) -> str:
        """A number in a file's name that is as long as this student's ID, but is not theirs."""
        lengths = {
            len(each) for each in self.people[key].ids if each.isdigit() and len(each) > _SURE
        }
        if label and "".join(words(label.name)) in spellings(self.people[key].name):
            return ""
        return next((n for n in words(path) if n.isdigit() and len(n) in lengths), "")

    def _add(self, position: int, export: Export) -> None:
        sheet = sheets.read(export)
        roster = Roster(position, export, sheet, self._recognise(sheet.layout.people))
        replaced = [name for name in self.sections if self._replaces(roster, name)]
        name = slug(export.section) if export.section else next(iter(replaced), slug(export.title))
        while name.casefold() in {each.casefold() for each in self.sections.keys() - {*replaced}}:
            name += "-2"
        for key, person in roster.people.items():
            if (
                not export.carried
                and (not export.section or self.section_of.get(key, name) != name)
                and _is_another(self.people.get(key), person)
            ):
                raise ValueError(
                    f"the roster {export.title} gives the ID of {self.describe(key)} to {person.name}. "
                    f"If that is one student, add --section {self.section_of.get(key, name)}. If not, "
                    "give each student of the course an ID of their own"
                )
        for key in [key for key, section in self.section_of.items() if section in replaced]:
            del self.section_of[key]
            self._left[key] = position
        earlier = [each for section in replaced for each in self.sections.pop(section)]
        self.sections[name] = [*sorted(earlier, key=lambda each: each.position), roster]
        self.rosters.append(roster)
        for key, person in roster.people.items():
            self.people[key], self.section_of[key] = person, name
            self._left.pop(key, None)
            for each in map(plain_id, person.ids):
                self._ids[each].add(key)
                self._ids[each.partition("@")[0] or each].add(key)
            for spelling in spellings(person.name):
                self._names[spelling].add(key)

    def _recognise(self, people: list[Person]) -> dict[str, Person]:
        """A student is known again by any ID that is theirs alone, or without one by name."""
        uses = Counter(
            each for person in people for each in {*map(plain_id, person.ids), person.name}
        )
        found: dict[str, Person] = {}
        for person in people:
            ids = [each for each in map(plain_id, person.ids) if uses[each] == 1]
            known = [min(self._ids[each]) for each in ids if len(self._ids.get(each, ())) == 1]
            namesake = f" {person.number or person.row}" * (uses[person.name] > 1)
            keys = (*known, *ids, person.name + namesake)
            found[next(key for key in keys if key not in found)] = person
        return found

    def _replaces(self, roster: Roster, section: str) -> bool:
        """A newer roster has most of a section's students, or half and the same file name."""
        if roster.export.section:
            return slug(roster.export.section) == section
        members = {key for key, name in self.section_of.items() if name == section}
        shared = len(members & roster.people.keys())
        if roster.export.title == self.sections[section][-1].export.title:
            return 2 * shared >= min(len(members), len(roster.people))
        return 2 * shared > len(members)


def _group(label: Label, rosters: list[Roster]) -> set[str]:
    """Moodle names a group's work after the group, with a number that is no participant's."""
    people = {key: person for roster in rosters[::-1] for key, person in roster.people.items()}
    group = words(label.name)
    members = {key for key, person in people.items() if group in map(words, person.details)}
    return members if any(members <= roster.people.keys() for roster in rosters) else set()


def _numbered(label: Label, rosters: list[Roster]) -> set[str]:
    """Where a title runs on into a username, the columns' titles may show where it ends."""
    titles = [words(column.title) for roster in rosters for column in roster.sheet.layout.columns]
    titled = [n for n in label.numbers if words(label.key.removesuffix(n)) in titles]
    for number in map(plain_id, titled or label.numbers):
        for key, person in (each for roster in rosters for each in roster.people.items()):
            if plain_id(person.number) == number:
                name = "".join(words(label.name))
                agrees = all(word in name for word in words(person.name) if word != person.number)
                return {key} if agrees or label.platform != moodle.NAME else set()
    return set()


def _is_another(known: Person | None, person: Person) -> bool:
    """Whether two names have no word, or no Chinese character, in common."""
    names = [p.name for p in (known, person) if p and p.name not in p.ids]
    parts = [
        set(re.findall(r"[\u4e00-\u9fff]|[^\W\d\u4e00-\u9fff]+", folded(name))) for name in names
    ]
    return len(parts) == 2 and all(parts) and parts[0].isdisjoint(parts[1])


def _stands_alone(id: str, text: str) -> bool:
    edge, zeros = (r"\d", "0*") if id.isdigit() else ("[a-z0-9]", "")
    return bool(re.search(rf"(?<!{edge}){zeros}{re.escape(id)}(?!{edge})", text))


def _longest(index: dict[str, set[str]], keys: Iterable[str]) -> set[str]:
    """Those whom the keys stand for. `Li Wei Ming` is not also `Li Wei`."""
    found = {key for key in keys if key in index}
    kept = (key for key in found if not any(key in other for other in found - {key}))
    return {person for key in kept for person in index[key]}
