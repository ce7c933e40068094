"""Drills in a master. Their variants are drawn once and kept, so that no upgrade changes them."""

import gzip
import secrets
from dataclasses import dataclass
from functools import cached_property

import msgspec
from nbformat import NotebookNode, v4

from coursekit.drills import homework
from coursekit.grading.setting.roles import exercise_of, grade_id
from coursekit.grading.store.folder import Assignment, digest, write


@dataclass(frozen=True)
class Bank:
    """One drill's variants: eight bytes that tell their questions from others, and gzipped JSON."""

    id: str
    content: bytes

    @cached_property
    def key(self) -> str:
        """Names the drill in a student's file, and lasts while only its answers are corrected."""
        return f"{self.id}@{self.content[:8].decode()}"

    @cached_property
    def variants(self) -> list[homework.Variant]:
        return msgspec.json.decode(gzip.decompress(self.content[8:]), type=list[homework.Variant])


def cells(id: str, item: homework.Item) -> list[NotebookNode]:
    """As an exercise of a master. A short answer becomes an ordinary written one."""
    section = item.section.replace("-", " ") if item.kind != "question" else item.section
    texts = [f"### Hint\n\nRead again: {section or 'your notes'}."]
    if isinstance(item, homework.Drill) and item.kind == "explain":
        task, model, scoring = homework.as_written(item)
        kind, points = "short answer", len(scoring)
        texts += [f"### Solution\n\n{model}", "\n- ".join(["### Scoring\n", *scoring])]
    else:
        kind, points = "drill", sum(p.points for p in next(homework.variants(item, "")).parts)
        task = "Answer this on the assignment's web page."
        texts.append("### Solution\n\nEach answer is shown with its own worked steps.")
    header = f"## {item.title}\n\n`{id}` · {kind} · {points:g} points\n\n{task}"
    return list(map(v4.new_markdown_cell, [header, *texts]))


def draw(assignment: Assignment, items: dict[str, homework.Item], seed: str | None) -> None:
    """A notebook shows its seed, so these also take a secret that nothing shows.

    Students may have answered the questions already, so only a new seed may change them.
    """
    same_seed = (earlier := assignment.choice()) and earlier.seed == seed
    if items and not (secret := assignment.records / "secret").exists():
        write(secret, secrets.token_hex(16))
    for id, item in items.items():
        variants = list(homework.variants(item, f"{secret.read_text()} {seed}"))
        if not variants:
            raise ValueError(f"the drill {item.name} has no numbers but those of the site")
        path, tag = assignment.records / "drills" / id, digest([v.public for v in variants])[:8]
        if same_seed and path.exists() and not path.read_bytes().startswith(tag.encode()):
            raise ValueError(
                f"the questions of {id} have changed, so answers on the earlier page would not "
                "count. Change only its answers and steps, or give a new --seed to replace the page"
            )
        content = msgspec.json.encode(variants, enc_hook=str)
        write(path, tag.encode() + gzip.compress(content, 6, mtime=0))


def banks(master: NotebookNode, assignment: Assignment) -> dict[str, Bank]:
    """Those of the master's drills, by the grade ID of the answer."""
    found = {}
    for task in (c for c in master.cells if c.source.partition("\n\n")[2].startswith("Drill · ")):
        id = exercise_of(grade_id(task))
        if not (path := assignment.records / "drills" / id).exists():
            raise ValueError(f"the drill {id} has no {path}. Restore that, or set it with --from")
        found[f"{id}--written"] = Bank(id, path.read_bytes())
    return found
