"""The HTML report in headless Chromium, and the JUnit file."""

import json
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from journal_helpers import make_case, make_row, make_skipped_case, make_warning, report_rows
from runner_helpers import MATH, make_faults, run_list

MARKUP_TEXT = '</script><img src=x onerror="document.title=1">&amp;]]>'


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for argument in "--headless", "--no-sandbox", "--disable-dev-shm-usage":
        options.add_argument(argument)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as chromium:
        yield chromium


def find_elements(browser, selector):
    return browser.find_elements("css selector", selector)


def test_a_failure_opens_with_its_rerun_and_plot_and_driver_text_stays_text(browser, tmp_path):
    edits = {"r = x + y;": f"r = 0;\n#error {MARKUP_TEXT}\n"}
    run_list(tmp_path, "-w --inputs 2^16 -4 sin.float add.float exp2.float",
             "--html page.html --junit junit.xml",
             make_faults(edits, driver=MARKUP_TEXT + "\x1b[2J"))
    browser.get((tmp_path / "page.html").as_uri())
    assert [button.text for button in find_elements(browser, ".name")] == [
        "sin.float", "add.float", "exp2.float"]
    for button in find_elements(browser, ".name"):
        button.click()
    sin, add, _ = find_elements(browser, ".details")
    assert "sin.float --only 0:" in sin.text and "Khronos CTS also runs" in sin.text
    assert len(find_elements(sin, "circle")) > 20
    assert MARKUP_TEXT in add.text and MARKUP_TEXT in find_elements(browser, "#about")[0].text
    assert browser.title == "Plumbline report" and not find_elements(browser, "img")

    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert MARKUP_TEXT in suite.find("testcase[@name='add.float']/failure").text


def test_the_page_shows_warnings_and_never_passes_a_run_that_checked_nothing(browser, tmp_path):
    page = tmp_path / "page.html"
    warning = make_warning(warning_reason=MARKUP_TEXT, blocks_certification=True)
    report_rows(tmp_path, [make_row(make_case("a.float"), make_case("log.float", warning))],
                "--html", page)
    browser.get(page.as_uri())
    assert find_elements(browser, "#verdict")[0].text == "passed, with warnings in 1 case"
    find_elements(browser, ".name")[0].click()
    assert f"Warning: {MARKUP_TEXT}; blocks certification" in find_elements(browser,
                                                                            ".details")[0].text
    report_rows(tmp_path, [make_row(make_skipped_case("a.half"))], "--html", page)
    browser.get(page.as_uri())
    assert find_elements(browser, "#verdict")[0].text == "incomplete (no case was checked)"


def test_a_hundred_thousand_cases_are_filtered_without_being_drawn(browser, tmp_path):
    run_list(tmp_path, "-w --inputs 0 -1 exp2.float", "--out out")
    header, *others = map(json.loads, (tmp_path / "out/journal.jsonl").open())
    end, = (record for record in others if record["event"] == "end")
    end_index = others.index(end)
    names = [f"f{number}.float" for number in range(100000)]
    header["rows"][0]["cases"] = [[name, 0, 1] for name in names]
    records = [header, *(record for record in others[:end_index] if record["event"] != "advance"),
               *({**end, "case": name, "profile": []} for name in names), *others[end_index + 1:]]
    (tmp_path / "out/journal.jsonl").write_text("".join(json.dumps(record) + "\n"
                                                        for record in records))
    assert run_list(tmp_path, None, "--merge out --html page.html").returncode == 0
    browser.get((tmp_path / "page.html").as_uri())
    assert find_elements(browser, "#count")[0].text == "100000 of 100000 cases"
    assert len(find_elements(browser, ".case")) == 200
    find_elements(browser, "#text")[0].send_keys("f9999")
    assert find_elements(browser, "#count")[0].text == "11 of 100000 cases"


def test_rows_that_share_a_results_file_keep_every_result(tmp_path):
    rows = "".join(f"{name},{MATH} -w -1 --inputs 0 {name}.float\n" for name in ("sinpi", "fabs"))
    run_list(tmp_path, rows, "",
             {"CL_CONFORMANCE_RESULTS_FILENAME": str(tmp_path / "results.json")})
    results = json.loads((tmp_path / "results.json").read_text())["results"]
    assert results == {"sinpi": "fail", "fabs": "pass"}
