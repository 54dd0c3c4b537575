"""The HTML report in a real browser."""

import json
import os
import shutil

import pandas
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from sklearn.metrics import f1_score

from clfmetrics import Cost, Sweep, evaluate, examples

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1200,900"
)


@pytest.fixture
def browser():
    programs = [shutil.which(name) for name in ("chromium", "chromedriver")]
    assert all(programs), "install chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver


@pytest.fixture(scope="module")
def spam(shared_csv, tmp_path_factory):
    data, path = shared_csv("sms_spam.csv"), tmp_path_factory.mktemp("page") / "report.html"
    y_true, scores = data["label"], list(map(float, data["score_lr"]))
    evaluate(y_true, scores=scores, positive="spam", cost=Cost(fp=1, fn=20)).save(path)
    return path.as_uri(), Sweep.from_scores(y_true, scores, positive="spam")


def shown(browser):
    cells = browser.find_elements(By.CSS_SELECTOR, ".live td")
    return [cell.text.replace(",", "") for cell in cells]


def test_the_slider_moves_counts_metrics_cost_and_markers(browser, spam):
    url, sweep = spam
    browser.get(url)
    slider, seen = browser.find_element(By.TAG_NAME, "input"), set()
    markers = browser.find_elements(By.CLASS_NAME, "clf-marker")
    assert len(markers) == 6
    for keys in (Keys.PAGE_DOWN * 2, Keys.RIGHT * 7, Keys.HOME, Keys.PAGE_UP * 3, Keys.END):
        slider.send_keys(keys)
        threshold = float(browser.find_element(By.TAG_NAME, "output").text)
        at, texts = sweep.at(threshold), shown(browser)
        seen.add(at)
        assert list(map(int, texts[:4])) == [at.tp, at.fn, at.fp, at.tn]
        assert float(texts[5]) == pytest.approx(at.recall, abs=5e-4)
        assert int(texts[-1]) == at.fp + 20 * at.fn
        for marker in markers:
            name = marker.get_dom_attribute("data-y") or "threshold"
            if name in ("recall", "threshold"):
                axis = "y" if name == "recall" else "x"
                low, high, start, end = map(
                    float, marker.get_dom_attribute(f"data-{axis}-map").split()
                )
                value = min(at.recall if name == "recall" else threshold, high)
                place = marker.get_dom_attribute("transform")[10:-1].split()["xy".index(axis)]
                assert float(place) == pytest.approx(
                    start + (value - low) / (high - low) * (end - start), abs=0.1
                )
    assert len(seen) == 5
    assert markers[3].get_dom_attribute("visibility") == "hidden", "precision is undefined here"
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    assert [p["request"]["url"] for p in asked if p["documentURL"] == url] == [url]


def test_it_is_a_static_page_without_javascript_and_fits_a_phone(browser, spam):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.get(spam[0])
    assert shown(browser)[:4] == ["592", "155", "6", "4821"]
    assert not browser.find_element(By.TAG_NAME, "input").is_displayed()
    assert browser.execute_cdp_cmd("Page.getLayoutMetrics", {})["cssContentSize"]["width"] == 360


def test_a_page_from_a_million_rows_is_small():
    rows = examples.scored(1_000_000, prevalence=0.02)
    assert len(evaluate(rows.y_true, scores=rows.scores).render("html").encode()) < 2_000_000


def test_no_figure_is_cut_off_on_a_phone(browser, spam):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.get(spam[0])
    for table in browser.find_elements(By.CLASS_NAME, "table"):
        assert table.get_property("scrollWidth") <= table.get_property("clientWidth"), table.text


def test_the_slider_passes_scores_of_minus_infinity(browser, tmp_path):
    evaluate([1, 0, 1, 0], scores=[float("-inf"), 1, 3, 2], threshold=2).save(tmp_path / "r.html")
    browser.get((tmp_path / "r.html").as_uri())
    browser.find_element(By.TAG_NAME, "input").send_keys(Keys.HOME)
    histogram = browser.find_element(By.TAG_NAME, "svg")
    (slot,) = [t for t in histogram.find_elements(By.TAG_NAME, "text") if t.text == "-inf"]
    line = histogram.find_element(By.CSS_SELECTOR, ".clf-marker path")
    assert shown(browser)[:4] == ["2", "0", "2", "0"] and line.rect["x"] < slot.rect["x"] + 2


def test_frames_and_arrays_of_indicators_agree_with_scikit_learn():
    y_true = pandas.DataFrame({"a": [1, 0, 1, 1], "b": [0, 1, 1, 0]})
    y_pred = pandas.DataFrame({"a": [1, 1, 0, 1], "b": [0, 1, 1, 0]})
    expected = f1_score(y_true, y_pred, average=None)[0]
    for true, pred, labels in (
        (y_true, y_pred[["b", "a"]], None),
        (y_true, {"model": y_pred}, None),
        (y_true.to_numpy(), y_pred.to_numpy() > 0, ["a", "b"]),
    ):
        report = evaluate(true, y_pred=pred, multilabel=True, labels=labels)
        assert report.value("f1", label="a") == pytest.approx(expected)
