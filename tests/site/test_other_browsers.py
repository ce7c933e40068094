"""A short visit in Firefox, and in WebKit, which is what an iPhone runs."""

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.site.practising import variants

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("driver", ["firefox", "webkit"], indirect=True)
def test_search_a_figure_a_playground_and_a_drill_work(reader):
    reader.open("search.html?q=线性判别分析")
    reader.click("ul.search a")
    assert reader.find("article div.math mjx-math").size["height"] > 10

    name = reader.find("figure.explorer:has([type=range])").get_attribute("id")
    readout = reader.find(f"#{name}[data-ready] .explorer-readout")
    before = readout.text
    reader.type(f"#{name} [type=range]", Keys.ARROW_RIGHT)
    reader.until(lambda: readout.text != before and "#figure=" in reader.driver.current_url)

    reader.press("figure.playground", "Start")
    readout = reader.find("figure.playground[data-state=live] output:not([aria-busy=true])")
    before, point = readout.text, reader.find(".playground .point")
    ActionChains(reader.driver).drag_and_drop_by_offset(point, 40, 30).perform()
    reader.until(lambda: readout.text != before)

    reader.open("chapters/practice/lda.html")
    reader.solve("[data-drill=direction]", variants("lda:drill-direction")[0])
    reader.find("[data-drill=direction][data-result=right]")
