"""A reader in Chromium, in Firefox, or in WebKit, which an iPhone runs. Selenium drives them."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import JavascriptException, StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from tools import browser

PROGRAMS = {
    "chromium": ("chromium", "chromedriver"),
    "firefox": ("firefox", "geckodriver"),
    "webkit": ("WebKitWebDriver", "Xvfb"),
}
WINDOW = 1100, 800


def require(engine):
    if not all(map(shutil.which, PROGRAMS[engine])):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"needs {' and '.join(PROGRAMS[engine])} on PATH")


def chromium(blocked=False):
    """`blocked` is the setting "Don't allow sites to save data on your device"."""
    options = webdriver.ChromeOptions()
    options.binary_location = browser.CHROMIUM
    for flag in "headless", "disable-quic", "disable-background-networking":
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    cookies = {"profile.default_content_setting_values.cookies": 2 if blocked else 1}
    options.add_experimental_option("prefs", cookies)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def firefox(blocked=False):
    """`blocked` is the setting that blocks all cookies, and site data with them."""
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    if blocked:
        options.set_preference("network.cookie.cookieBehavior", 2)
    program = Path(shutil.which("firefox")).with_name("FirefoxApp") / "firefox"
    if program.exists():  # conda-forge's `firefox` is a script, which geckodriver refuses
        options.binary_location = str(program)
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen in memory."""
    with ExitStack() as stack:
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        yield stack.enter_context(webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service))


class Reader:
    """Each step waits for what it needs. Questions of the page are answered with yes."""

    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, condition):
        passing = JavascriptException, StaleElementReferenceException
        return WebDriverWait(self.driver, 30, 0.05, passing).until(lambda _: condition())

    def open(self, path):
        self.driver.get(f"{self.site}/{path}")
        self.settle()

    def settle(self):
        self.driver.execute_async_script(
            "document.fonts.ready.then(() => setTimeout(() => requestAnimationFrame(arguments[0])))"
        )

    def reload(self):
        self.driver.refresh()
        self.settle()

    def back(self):
        address = self.driver.current_url
        self.driver.back()
        self.until(lambda: self.driver.current_url != address)
        self.settle()

    def tab(self, path):
        """Open a second tab. Returns a function that goes to the other of the two."""
        tabs = [self.driver.current_window_handle]
        self.driver.switch_to.new_window(
            "window"
        )  # WebKitGTK draws no tab that it did not open itself
        tabs.append(self.driver.current_window_handle)
        self.open(path)

        def switch():
            tabs.reverse()
            self.driver.switch_to.window(tabs[-1])

        return switch

    def forget(self):
        """Become a new device."""
        for tab in self.driver.window_handles[1:]:
            self.driver.switch_to.window(tab)
            self.driver.close()
        self.driver.switch_to.window(self.driver.window_handles[0])
        self.driver.get(f"{self.site}/chapters/appendix/sources.html")
        self.run("localStorage.clear(); sessionStorage.clear()")

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector, block="center"):
        """The element, brought into view."""
        element = self.until(lambda: self.all(selector))[0]
        self.run(f"{browser.INSPECT}; inspect.reveal(...arguments)", element, block)
        return element

    def read(self, selector, field="textContent"):
        return self.run(
            "return document.querySelector(arguments[0])?.[arguments[1]]", selector, field
        )

    def sees(self, selector, text, field="textContent"):
        """Wait until the element has this text, without scrolling to it."""
        self.until(lambda: text in (self.read(selector, field) or ""))

    def top(self, selector):
        script = "return document.querySelector(arguments[0]).getBoundingClientRect().top"
        return self.run(script, selector)

    def click(self, selector):
        self.find(selector).click()

    def press(self, within, name):
        self.run("window.confirm = () => true")
        path = f".//button[normalize-space() = '{name}']"
        button = self.until(lambda: self.find(within).find_elements("xpath", path))[0]
        self.run("inspect.reveal(arguments[0], 'center')", button)
        button.click()

    def type(self, selector, keys):
        self.find(selector).send_keys(keys)

    def fill(self, box, variant, right=True):
        self.find(box)
        fields = self.all(f"{box} .drill-answer")
        for field, answer in zip(fields, variant["answers"], strict=True):
            inputs = field.find_elements("tag name", "input")
            self.run("inspect.reveal(arguments[0], 'center')", field)
            if answer["kind"] == "pick":
                index = int(answer["values"][0])
                option = f"[value='{index if right else int(not index)}']"
                field.find_element("css selector", option).click()
            else:
                for i, value in enumerate(answer["values"]):
                    inputs[i].send_keys(str(value if right else -1234.5 * 7**i))

    def solve(self, box, variant, right=True):
        self.fill(f"{box}[data-ready]", variant, right)
        self.press(box, "Check")

    def export(self):
        """On the revision page: the text of the file that Export offers."""
        self.run(
            """URL.createObjectURL = (file) => { window.offered = file; return "" };
            HTMLAnchorElement.prototype.click = () => {};"""
        )
        self.press("[data-revision=record]", "Export")
        return self.driver.execute_async_script("offered.text().then(arguments[0])")

    def bring(self, text):
        """On the revision page: import a file of this text, and return what the page says."""
        status = "[data-revision=record] [role=status]"
        self.run(
            """const [chooser, files] = [document.querySelector("[type=file]"), new DataTransfer()];
            document.querySelector(arguments[1]).textContent = "";
            files.items.add(new File([arguments[0]], "mine.json"));
            chooser.files = files.files;
            chooser.dispatchEvent(new Event("change"));""",
            text,
            status,
        )
        return self.until(lambda: self.read(status))
