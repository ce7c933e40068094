"""When each file first came, from the batches in the log, and which of a student's is newer."""

from dataclasses import dataclass, field, replace
from datetime import datetime

import msgspec

from coursekit.grading.intake import platforms
from coursekit.grading.store.log import Log, Upload


@dataclass
class Arrival:
    """A file, however often it was given."""

    upload: Upload
    position: int  # of the first batch that had it
    place: str  # these two are that batch's
    time: datetime
    late: bool
    seen: int  # later, if it has since come back in place of another
    present: bool = True  # in the last batch from its folder or zip
    former: list[str] = field(default_factory=list)  # its keys before it was renamed


def arrivals(log: Log, assignment: str) -> list[Arrival]:
    """Every file that is not undone."""
    found: dict[str, Arrival] = {}
    latest: dict[str, dict[str, Upload]] = {}  # by place and key
    held: dict[tuple[str, object], str] = {}  # the key that a place last had under a name
    for position, batch in log.batches(assignment).items():
        now = {upload.key: upload for upload in batch.uploads}
        gone = [
            u for key, u in latest.get(batch.place, {}).items() if key not in now and u.modified
        ]
        renamed = {(u.content, u.inner, u.modified): u.key for u in gone if u.content}
        carried = {
            a.upload.path: a for a in found.values() if a.upload.carried and _is_in(a.upload, now)
        }
        for key, upload in now.items():
            was = renamed.get((upload.content, upload.inner, upload.modified))
            if key in found:
                if not upload.carried and held.get((batch.place, upload.place), key) != key:
                    found[key].seen = position
            elif was in found:
                arrival = found.pop(was)
                found[key] = replace(arrival, upload=upload, former=[*arrival.former, was])
            elif not upload.carried and (earlier := carried.get(upload.path)):
                owner = {name: getattr(earlier.upload, name) for name in ("name", "id", "account")}
                found[key] = replace(earlier, upload=msgspec.structs.replace(upload, **owner))
                if earlier.upload.content in ("", upload.content):
                    found.pop(earlier.upload.key, None)
                    found[key].former = [earlier.upload.key]
            else:
                seen = upload.carried - 10**6 if upload.carried else position
                found[key] = Arrival(upload, position, batch.place, batch.time, upload.late, seen)
            held[batch.place, upload.place] = key
        latest[batch.place] = now
    for key, arrival in found.items():
        arrival.present = any(key in now for now in latest.values())
    return list(found.values())


def newest_first(arrivals: list[Arrival]) -> list[list[Upload]]:
    """One student's files, in groups of which nothing shows any to be newer than another.

    A platform's order comes before the order of grading. A file that has been taken out of its
    folder gives way to those that are still there.
    """
    order = {
        a.upload: label.order if (label := platforms.label(a.upload.path)) else 0 for a in arrivals
    }
    # Formats 1 and 2 kept only one name of a notebook that came under several.
    carried = {a.upload.content: a.seen for a in arrivals if a.upload.carried and a.upload.content}
    arrivals = [replace(a, seen=carried.get(a.upload.content, a.seen)) for a in arrivals]
    groups: dict[tuple[int, int, bool], list[Upload]] = {}
    for arrival in arrivals:
        gone = [a.seen for a in arrivals if a.place == arrival.place and not a.present]
        seen = max([arrival.seen, *gone * arrival.present])
        before = max(order[other.upload] for other in arrivals if other.seen <= seen)
        rank = order[arrival.upload] or before, seen, arrival.present
        groups.setdefault(rank, []).append(arrival.upload)
    return [sorted(groups[rank], key=lambda u: u.place) for rank in sorted(groups, reverse=True)]


def _is_in(carried: Upload, batch: dict[str, Upload]) -> bool:
    """Formats 1 and 2 kept one notebook of a zip, and nothing of a file that they refused."""
    same = (upload for upload in batch.values() if upload.path == carried.path)
    return any(
        upload.content == carried.content or (carried.problem and not upload.late)
        for upload in same
    )
