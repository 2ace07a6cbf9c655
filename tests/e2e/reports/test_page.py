"""The HTML report in headless Chromium."""

import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from support.reports import (
    DUMPS,
    EXAMPLES,
    SHOWN,
    dump,
    fleet,
    marked_up_dump,
    recovery_and_failures,
    report,
    zone_failure,
)

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
]


class Page:
    def __init__(self, driver, directory):
        self.driver, self.path = driver, directory / "report.html"

    def open(self, *paths, width=1200, scheme="light", **options):
        self.show(report("html", *paths, **options).out, width, scheme)

    def show(self, html, width=1200, scheme="light"):
        self.path.write_text(html)
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 500}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.requests()
        self.driver.get(self.path.as_uri())

    def value(self, expression):
        return self.driver.execute_script("return " + expression)

    def visible(self, selector, what="textContent"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => e.{what})")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def requests(self):
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        return [event["params"]["request"]["url"] for event in sent]

    def is_dark(self):
        colour = self.value("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128


@pytest.fixture(scope="module")
def driver():
    browser, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser and chromedriver, "run this through scripts/with-tools"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as started:
        started.get("about:blank")
        yield started


@pytest.fixture
def page(driver, tmp_path):
    yield Page(driver, tmp_path)
    # A script's error would be here, and so would whatever the policy had to refuse.
    assert driver.get_log("browser") == []


def test_text_stays_text_and_nothing_is_loaded(page, tmp_path):
    page.open(marked_up_dump(tmp_path))
    assert set(page.visible("tbody th")) == set(SHOWN.values())
    assert set(page.visible("td[data-label=Zone]")) == set(SHOWN.values())
    assert page.value("document.querySelectorAll('script, img, a').length") == 1
    assert page.driver.title.startswith("kverdict: ")
    assert page.requests() == [page.path.as_uri()]


def test_the_policy_refuses_any_other_script(page):
    page.open(DUMPS[0])
    script = "Object.assign(document.createElement('script'), {text: 'window.ran = true'})"
    page.value(f"document.body.append({script})")
    assert page.value("window.ran") is None
    assert "Content Security Policy" in page.driver.get_log("browser")[0]["message"]


def test_problems_come_first(page, tmp_path):
    page.open(dump(tmp_path, fleet(4, down=2)))
    assert page.visible("h2")[0] == "What is wrong"
    assert page.visible(".chain h3")
    assert page.visible("tbody th") == ["check", "w-0002", "w-0003", "w-0000", "w-0001"]


def test_machines_are_drawn_against_their_limit(page, tmp_path):
    page.open(dump(tmp_path, fleet(4, down=2)))
    [whole] = page.visible(".gate svg", "clientWidth")
    assert page.visible(".gate rect", "getBBox().width") == pytest.approx([whole / 2] * 2, abs=1)
    assert page.visible(".gate line.limit", "getBBox().x") == pytest.approx([whole / 4], abs=1)
    assert page.visible(".gate span") == ["2 unhealthy", "2 healthy", "limit: 1 not healthy"]


def test_a_lifecycle_marks_the_present_step(page, tmp_path):
    _, waiting, deleting, *nodes = fleet(2)
    waiting["status"] = {"phase": "Provisioned"}
    deleting["metadata"]["deletionTimestamp"] = "2026-03-10T08:00:00Z"
    deleting["metadata"]["finalizers"] = ["machine.machine.openshift.io"]
    page.open(dump(tmp_path, [waiting, deleting, nodes[1]]))
    assert sorted(page.visible(".lifecycle [aria-current]")) == ["Drain", "Provisioned"]


def test_values_are_bars_to_scale(page):
    page.open(EXAMPLES / "restrictions/dump.yaml", flags=["--name", "checkout"])
    assert page.visible(".bars figcaption")[0].endswith("cpu request")
    texts = page.visible(".bars svg + span")[:3]
    values = [float(text[:-1]) if text.endswith("m") else 1000 * float(text) for text in texts]
    widths = page.visible(".bars rect", "getBBox().width")[:3]
    assert len(set(values)) > 1
    assert [w / max(widths) for w in widths] == pytest.approx(
        [v / max(values) for v in values], abs=0.01
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_and_the_keyboard(page, scheme):
    page.open(DUMPS[0], scheme=scheme)
    assert page.is_dark() == (scheme == "dark")
    page.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert page.is_dark() != (scheme == "dark")


def test_the_filter_works_by_keyboard(page, tmp_path):
    page.open(dump(tmp_path, fleet(4, down=2)))
    page.press("/", "W-0001 running")
    assert (page.visible("tbody th"), page.visible("#matches")) == (["w-0001"], ["1 match"])
    page.press("x")
    assert (page.visible(".item"), page.visible("#matches")) == ([], ["0 matches"])
    page.press(Keys.ESCAPE)
    assert len(page.visible("tbody th")) == 5
    page.press(Keys.TAB, " ")
    assert page.visible("tbody th") == ["check", "w-0002", "w-0003"]


@pytest.mark.parametrize("width", [360, 920])
def test_a_narrow_screen_cuts_nothing_off(page, width, tmp_path):
    page.open(*DUMPS, marked_up_dump(tmp_path), width=width, flags=["-v"])
    assert page.value("document.documentElement.scrollWidth") <= width
    assert max(page.visible("td, pre, input, button", "getBoundingClientRect().right")) <= width


def test_5000_machines_are_shown_in_batches_and_all_are_searched(page, tmp_path):
    page.open(dump(tmp_path, fleet(5000, down=3)))
    names = page.visible("tbody th")
    assert (len(names), names[:4]) == (101, ["check", "w-4997", "w-4998", "w-4999"])
    page.driver.find_element(By.CSS_SELECTOR, ".more:not([hidden])").send_keys(Keys.ENTER)
    assert len(page.visible("tbody th")) == 201
    page.press("/", "w-4321")
    assert page.visible("tbody th") == ["w-4321"]


def test_a_what_if_is_a_timeline(page, tmp_path):
    page.show(zone_failure("html", tmp_path).out)
    assert page.visible("h1")[0].startswith("Hypothetical")
    assert page.visible(".chain h3")[0] == "At once"
    assert "blocked" in page.visible("td[data-label=After]")


def test_a_diff_keeps_names_as_text(page, tmp_path):
    page.show(recovery_and_failures("html", tmp_path).out)
    assert {f"Machine other/{name} (added)" for name in SHOWN.values()} <= set(page.visible("th"))
