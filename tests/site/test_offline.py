""" "Keep offline", against a server that changes its edition, fails, and goes away."""

import io
import json
import re
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from coursekit.book._offline import write_worker
from tests.site import practising
from tools import browser, cells, playing, site
from tools.playing import press

pytestmark = pytest.mark.slow

FRONT, READY = "chapters/index.html", "Ready offline"
STORED = """async () => {
  const names = await caches.keys();
  const lists = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
  return lists.flat().map(({url}) => url);
}"""

# A page that seems to be leaving puts off its reload. This one asks for a file meanwhile.
ASKING = """() => navigator.serviceWorker.addEventListener("controllerchange", async () => {
  dispatchEvent(new Event("beforeunload"));
  const asked = fetch("../_static/cells/chapters/svm.js");
  sessionStorage.got = await asked.then(() => "a file", () => "nothing");
})"""


class Host(ThreadingHTTPServer):
    """Serves `folder` under /course. While it is None, every connection is dropped."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.asked, self.before = folder, [], lambda handler: None
        self.url = f"http://127.0.0.1:{self.server_port}/course"

    def handle_error(self, *_):  # a browser that cancels
        pass


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.before(self)
        if self.server.folder:
            super().do_GET()

    def translate_path(self, path):
        self.directory = self.server.folder
        return super().translate_path(self.path.removeprefix("/course"))

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")  # so that only the copy can serve offline
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def host(built):
    with Host(built) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def edition(built, folder, mark):
    """A part of the site, with `mark` in a page and in a file that this page loads later."""
    unneeded = shutil.ignore_patterns("_sources", "practice", "exercises", "runtime", "*.zip")
    shutil.copytree(built, folder, ignore=unneeded)
    shutil.copytree(
        built / "_static/practice/chapters",
        folder / "_static/practice/chapters",
        ignore=shutil.ignore_patterns("practice"),
    )
    for name in "chapters/svm.html", "_static/cells/chapters/svm.js":
        text = (folder / name).read_text(encoding="utf-8")
        (folder / name).write_text(
            text.replace("hinge {", f"{mark} {{").replace(": hinge <", f": {mark} <"),
            encoding="utf-8",
        )
    write_worker(folder, FRONT)
    return folder


@pytest.fixture(scope="module")
def editions(built, tmp_path_factory):
    return [edition(built, tmp_path_factory.mktemp("site") / mark, mark) for mark in ("old", "new")]


def marks(page):
    """The edition of the page, and of what it would load now."""
    later = page.evaluate(
        "async () => (await fetch('../_static/cells/chapters/svm.js?v=1')).text()"
    )
    shown = cells.find(page, "cell-015").locator(".highlight").first.text_content()
    return [
        next(mark for mark in ("old", "new") if f": {mark} {{" in text) for text in (shown, later)
    ]


def keep(page):
    press(page.locator(".offline"), "Keep offline")
    expect(page.locator(".offline")).to_contain_text(READY, timeout=120_000)


def remove(page):
    page.once("dialog", lambda question: question.accept())
    press(page.locator(".offline"), "Remove the copy")
    expect(page.get_by_role("button", name="Keep offline")).to_be_visible()


def await_waiting_edition(page):
    page.evaluate(
        """async () => {
          const registration = await navigator.serviceWorker.getRegistration();
          await registration.update();
          while (!registration.waiting) await new Promise((done) => setTimeout(done, 50));
        }"""
    )


def test_the_whole_course_works_with_no_server_once_the_reader_has_asked(chromium, host):
    with browser.visit(chromium, f"{host.url}/{FRONT}", browser.PHONE) as (page, problems):
        page.wait_for_load_state("networkidle")
        assert len(host.asked) < 50 and page.evaluate(STORED) == []
        assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []
        promised = int(page.locator("[data-megabytes]").inner_text())
        press(page.locator(".offline"), "Keep offline")
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.locator(".offline")).to_contain_text(READY, timeout=120_000)
        used = page.evaluate("async () => (await navigator.storage.estimate()).usage") / 1e6
        assert used == pytest.approx(promised, rel=0.1)
        stored, host.folder = page.evaluate(STORED), None

        pages = [f"chapters/{name}.html" for name in site.pages()]
        assert all(any(f"/course/{name}?" in url for url in stored) for name in pages)
        page.goto(f"{host.url}/")
        expect(page.locator(".offline")).to_contain_text(READY)
        page.goto(f"{host.url}/search.html?q=kernel")
        page.locator("ul.search a[href*='svm.html']").first.click()
        page.goto(f"{host.url}/chapters/svm.html?all")
        assert len(list(browser.figures(page))) > 10
        cells.run(cell := cells.opened(page, "cell-015"))
        expect(cell.get_by_role("status")).to_have_text("Done.")
        assert "margin" in playing.readout(playing.start(page))
        page.goto(f"{host.url}/chapters/practice/lda.html")
        drill = page.locator("[data-drill=direction]")
        drill.scroll_into_view_if_needed()
        practising.fill(
            drill.and_(page.locator("[data-ready]")), practising.solved("lda:drill-direction")
        )
        press(drill, "Check")
        expect(drill).to_have_attribute("data-result", "right")
        page.goto(f"{host.url}/chapters/exercises/lda.html")
        assert playing.check(page.locator(".runnable").first, "x = 1").startswith("Not yet")
        assert page.evaluate(STORED) == stored, "Python is not stored a second time"
        assert problems == []

        page.goto(f"{host.url}/{FRONT}")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the course (zip)").click()
        assert download.value.path().read_bytes().startswith(b"PK")
        remove(page)
        assert page.evaluate(STORED) == []
        assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []
        assert "x = 1" in page.evaluate("JSON.stringify(localStorage)")


def test_a_new_edition_replaces_the_old_whole_and_keeps_the_work(chromium, host, editions):
    host.folder = editions[0]
    with browser.visit(chromium, f"{host.url}/{FRONT}") as (page, problems):
        keep(page)
        count = len(page.evaluate(STORED))
        page.goto(f"{host.url}/chapters/svm.html")
        playing.write(mine := cells.opened(page, "cell-006"), "print('mine')")
        other = page.context.new_page()
        other.goto(page.url)

        host.folder, host.asked = editions[1], []
        await_waiting_edition(page)
        assert len(set(host.asked)) == 3, "the worker, and the two files that changed"
        page.reload()
        assert marks(page) == marks(other) == ["old", "old"]
        page.evaluate(ASKING)
        with page.expect_navigation(), other.expect_navigation():
            press(page.locator("article"), "Open it")
        assert page.evaluate("sessionStorage.got") == "nothing"
        assert marks(page) == marks(other) == ["new", "new"]
        expect(mine).to_contain_text("print('mine')")

        other.close()
        host.folder = editions[0]
        await_waiting_edition(page)
        host.folder = None
        page.reload()  # a single tab needs no question
        expect(cells.find(page, "cell-015")).to_contain_text(": old {")
        page.wait_for_load_state()
        assert marks(page) == ["old", "old"] and len(page.evaluate(STORED)) == count
        assert [problem for problem in problems if "ERR_FAILED" not in problem] == []


def test_a_failed_copy_names_its_cause_and_can_be_finished(chromium, host, editions):
    def at_the_chapter(act):
        host.before = lambda handler: handler.path.endswith("/chapters/svm.html") and act(handler)

    host.folder = editions[0]
    with browser.visit(chromium, f"{host.url}/{FRONT}") as (page, _):
        panel = page.locator(".offline")
        for act, cause in [
            (lambda _: setattr(host, "folder", None), "the connection was lost"),
            (lambda handler: setattr(handler, "path", "/course/gone"), "answered 404"),
            (lambda _: setattr(host, "folder", editions[1]), "being updated"),
        ]:
            host.folder = editions[0]
            at_the_chapter(act)
            press(panel, "Keep offline")
            expect(panel).to_contain_text(cause)
        stall = threading.Event()
        at_the_chapter(lambda _: stall.wait(60))
        press(panel, "Keep offline")
        expect(panel).to_contain_text(re.compile(r": [5-9]\d%"))
        press(panel, "Stop")
        expect(panel).to_contain_text("you stopped it")
        stall.set()
        had, host.asked = {urlsplit(url).path for url in page.evaluate(STORED)}, []
        keep(page)
        assert len(had) > 10 and not had & {*host.asked}

        page.evaluate(
            """async () => {
              const cache = await caches.open((await caches.keys())[0]);
              await cache.delete((await cache.keys()).find(({url}) => url.includes("lda.html")));
            }"""
        )
        page.reload()
        expect(panel).to_contain_text("not complete")
        keep(page)


def test_a_file_that_never_comes_is_given_up(chromium, host, editions):
    host.folder, stall = editions[0], threading.Event()
    host.before = lambda handler: handler.path.endswith("icon-512.png") and stall.wait(60)
    with browser.visit(chromium, f"{host.url}/{FRONT}") as (page, _):
        press(page.locator(".offline"), "Keep offline")
        expect(page.locator(".offline")).to_contain_text("has stalled", timeout=50_000)
    stall.set()


def test_a_removed_copy_can_be_kept_again_and_a_lost_one_leaves_the_site_working(
    chromium, host, editions
):
    host.folder = editions[0]
    with browser.visit(chromium, f"{host.url}/{FRONT}") as (page, problems):
        keep(page)
        page.context.new_page().goto(f"{host.url}/chapters/lda.html")
        remove(page)
        keep(page)
        host.folder = None
        page.goto(f"{host.url}/chapters/svm.html")
        assert marks(page) == ["old", "old"]

        page.evaluate("async () => caches.delete((await caches.keys())[0])")
        host.folder = editions[0]
        page.goto(f"{host.url}/{FRONT}")
        expect(page.get_by_role("button", name="Keep offline")).to_be_visible()
        assert problems == []


def test_a_browser_can_install_the_site(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/practice/lda.html") as (page, _):
        found = page.context.new_cdp_session(page).send("Page.getAppManifest")
        manifest = json.loads(found["data"])
        assert found["errors"] == [] and manifest["display"] == "standalone" and manifest["name"]
        assert urljoin(found["url"], manifest["start_url"]) == f"{url}/{FRONT}"
        assert urljoin(found["url"], manifest["scope"]) == f"{url}/"
        apple = page.locator("link[rel=apple-touch-icon]").evaluate("link => link.href")
        icons = {urljoin(found["url"], icon["src"]): icon["sizes"] for icon in manifest["icons"]}
        assert apple in icons and {*icons.values()} == {"192x192", "512x512"}
        for address, sizes in icons.items():
            width, height = Image.open(io.BytesIO(page.request.get(address).body())).size
            assert f"{width}x{height}" == sizes


@pytest.mark.parametrize("driver", ["firefox", "webkit"], indirect=True)
def test_a_cell_runs_offline_in_the_other_engines(reader, host):
    reader.site = host.url
    reader.open(FRONT)
    reader.click("[data-part=keep]:enabled")
    reader.sees(".offline", READY)
    host.folder, cell = None, ".cell:has([data-cell=cell-015])"
    reader.open("chapters/svm.html")
    reader.press(cell, "Edit and run")
    reader.press(cell, "Run")
    reader.sees(f"{cell} [role=status]", "Done.")
    assert "hinge 1.5" in reader.read(f"{cell} .cell_output .own")
