"""The course's sections and their students, from every roster that it was given."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from coursekit.grading.intake import sheets
from coursekit.grading.intake.names import folded, plain_id, spellings, words
from coursekit.grading.intake.platforms.base import Person
from coursekit.grading.store.folder import slug
from coursekit.grading.store.log import Export, Log

_NAME_PART = re.compile(r"[\u4e00-\u9fff]|[^\W\d\u4e00-\u9fff]+")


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
        self.left: dict[str, int] = {}  # where in the log
        self.by_id: dict[str, set[str]] = defaultdict(set)
        self.by_name: dict[str, set[str]] = defaultdict(set)
        for position, export in log.of(Export):
            sheet = sheets.read(export)
            self._add(Roster(position, export, sheet, self._recognise(sheet.layout.people)))

    def called(self, text: str) -> set[str]:
        """Those with this ID, or else this name."""
        named = self.by_name.get("".join(words(text)), set())
        return self.by_id.get(plain_id(text)) or named & self.section_of.keys() or named

    def describe(self, key: str) -> str:
        return f"{self.people[key].name} ({self.people[key].id})"

    def newest(self, section: str, assignment: str) -> Roster:
        """A section's last roster, or its last that serves this assignment."""
        return max(self.sections[section], key=lambda r: (r.serves(assignment), r.position))

    def _recognise(self, people: list[Person]) -> dict[str, Person]:
        """A student is known again by any ID that is theirs alone, or without one by name."""
        uses = Counter(each for p in people for each in {*map(plain_id, p.ids), p.name})
        found: dict[str, Person] = {}
        for person in people:
            ids = [each for each in map(plain_id, person.ids) if uses[each] == 1]
            known = [min(self.by_id[each]) for each in ids if len(self.by_id.get(each, ())) == 1]
            namesake = f" {person.number or person.row}" * (uses[person.name] > 1)
            keys = (*known, *ids, person.name + namesake)
            found[next(key for key in keys if key not in found)] = person
        return found

    def _add(self, roster: Roster) -> None:
        export = roster.export
        replaced = [name for name in self.sections if self._replaces(roster, name)]
        name = slug(export.section or next(iter(replaced), export.title))
        while name.casefold() in map(str.casefold, self.sections.keys() - replaced):
            name += "-2"
        for key in roster.people.keys() & self.people.keys():
            section = self.section_of.get(key, name)
            if not export.carried and not (export.section and section == name):
                self._require_same(key, roster, section)
        for key in [key for key, section in self.section_of.items() if section in replaced]:
            del self.section_of[key]
            self.left[key] = roster.position
        self.sections[name] = [r for each in replaced for r in self.sections.pop(each)] + [roster]
        self.rosters.append(roster)
        for key, person in roster.people.items():
            self.people[key], self.section_of[key] = person, name
            self.left.pop(key, None)
            for each in map(plain_id, person.ids):
                self.by_id[each].add(key)
                self.by_id[each.partition("@")[0] or each].add(key)
            for spelling in spellings(person.name):
                self.by_name[spelling].add(key)

    def _replaces(self, roster: Roster, section: str) -> bool:
        """A newer roster has most of a section's students, or half and the same file name."""
        if roster.export.section:
            return slug(roster.export.section) == section
        members = {key for key, name in self.section_of.items() if name == section}
        shared = len(members & roster.people.keys())
        if roster.export.title == self.sections[section][-1].export.title:
            return 2 * shared >= min(len(members), len(roster.people))
        return 2 * shared > len(members)

    def _require_same(self, key: str, roster: Roster, section: str) -> None:
        """Names with no word or Chinese character in common are not taken for one student's."""
        pair = self.people[key], roster.people[key]
        old, new = (set(_NAME_PART.findall(folded(p.name))) - set(p.ids) for p in pair)
        if old and new and old.isdisjoint(new):
            raise ValueError(
                f"the roster {roster.export.title} gives the ID of {self.describe(key)} to "
                f"{pair[1].name}. If that is one student, add --section {section}. If not, give "
                "each student of the course an ID of their own"
            )
