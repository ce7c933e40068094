"""A course whose assignment has drills, and the files that its page would save."""

import json
import re
import threading
from base64 import b64encode
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from bs4 import BeautifulSoup
from PIL import Image

from coursekit.course import CHAPTERS
from coursekit.drills import prose
from coursekit.drills.marker import Node
from coursekit.grading._mark import Server
from coursekit.grading.setting import master
from coursekit.grading.store.folder import Assignment
from tests.chapters.practice import drills
from tests.coursekit.drills.marker import drawn
from tests.coursekit.grading.classroom import Course
from tests.site.practising import order

ROSTER = "ID,Name\n20230001,Ana Lee\n20230002,Bo Chen\n20230003,王伟\n"
ANA, BO, WEI = "20230001", "20230002", "20230003"


class Homework(Course):
    def __init__(self, home, name="hw3"):
        super().__init__(home, name)
        self.assignment = Assignment(self.root, name)

    @cached_property
    def set(self):
        return master.load(self.assignment)

    def variants(self, *students):
        """Each student's, by the drill's ID."""
        banks = self.set.drills.values()
        calls = [[student, bank.key, len(bank.variants)] for student in students for bank in banks]
        with Node() as node:
            numbers = iter(node.call("variantOf", calls))
        return [{bank.id: bank.variants[next(numbers)] for bank in banks} for _ in students]

    def answers(self, student, variants=None, photos=(), **changes):
        """With every drill right and nothing written, but for the `changes` to their texts."""
        variants, answers = variants or self.variants(student)[0], {}
        for name, key in self.set.on_page.items():
            id = name.removesuffix("--written")
            texts = right(id, variants[id]) if id in variants else [[""]]
            own = [b64encode(p).decode() for p in photos if id in changes and id not in variants]
            answers[key] = {"texts": changes.get(id, texts), "photos": own}
        file = {"format": "coursekit-answers", "version": 1, "assignment": self.name}
        return file | {"student": student, "answers": answers}

    @contextmanager
    def marking(self):
        with Server(self.assignment, 0) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield Desk(server.address)
            finally:
                server.shutdown()

    def feedback_text(self, student):
        return BeautifulSoup(self.feedback(student).read_text("utf-8"), "html.parser").main.text


class Desk:
    """The marking pages, as their script uses them."""

    def __init__(self, address):
        self.address = address

    def fetch(self, place, body=None, **headers):
        request = Request(self.address + place, body and json.dumps(body).encode(), headers)
        with build_opener(ProxyHandler({})).open(request) as response:
            return response.read()

    def card(self, cell, words):
        page = BeautifulSoup(self.fetch(cell), "html.parser")
        (card,) = [card for card in page("section") if words in card.text]
        return card

    def give(self, cell, words, **change):
        key = self.card(cell, words)["data-key"]
        return json.loads(self.fetch(cell, {"key": key, **change})).get(key)


def _model(name, part, place):
    """Two chapters may have a drill of one name."""
    found = [each[name] for each in map(drills, CHAPTERS) if name in each]
    models = [
        asked.model for drill in found for asked in [*drill.asked.values()][place : place + 1]
    ]
    return next(m for m in models if m and part.exact.startswith(prose.html(m, inline=True)))


def right(name, variant):
    """The texts of a right answer, from the keys alone but for a derivation's lines."""
    texts = []
    for i, key in enumerate(json.loads(part.key) for part in variant.parts):
        values = key.get("values")
        if key["kind"] == "formula":
            reason = [str(key["because"])] * (key["because"] is not None)
            texts.append([_model(re.sub(".*-", "", name), variant.parts[i], i), *reason])
        elif key["kind"] == "order":
            texts.append([" ".join(str(line + 1) for line in order(key))])
        elif key["kind"] == "marks":
            texts.append(drawn(np.compress(values[0], key["frame"]["points"], axis=0)))
        elif key["kind"] == "heights":
            across = key["frame"]["low"][0] + key["frame"]["step"][0] * np.arange(len(values[0]))
            texts.append(drawn(*(np.column_stack([across, row]) for row in values)))
        elif "frame" in key:
            texts.append(drawn(values))
        else:
            texts.append([f"{value:.10g}" for value in values])
    return texts


def photo(size=(40, 30), kind="JPEG", **options):
    noise = np.random.default_rng(0).integers(150, 256, (size[1], size[0], 3), dtype=np.uint8)
    Image.fromarray(noise).save(file := BytesIO(), kind, **options)
    return file.getvalue()
