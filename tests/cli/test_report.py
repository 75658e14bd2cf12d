"""The HTML report, in Chromium."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[2] / "examples/audit"
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
# Runs after the report's own script, acts as a user would, and leaves its answer in the page.
PROBE = """<script>{
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const urls = () => all("tr.record").map((row) => row.querySelector(".long").textContent);
const enter = (selector, value, event) => {
  Object.assign(all(selector)[0], { value }).dispatchEvent(new Event(event));
};
document.body.dataset.answer = JSON.stringify((() => { STEPS })());
}</script>"""


@pytest.fixture
def report(binary, tmp_path):
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"

    def open_report(arguments, steps):
        page = tmp_path / "report.html"
        subprocess.run([binary, *arguments, "--html", page], check=True, stdout=subprocess.DEVNULL)
        page.write_text(page.read_text("utf-8") + PROBE.replace("STEPS", steps), "utf-8")
        browser = [
            chromium,
            *CHROMIUM_FLAGS,
            f"--user-data-dir={tmp_path / 'profile'}",
            "--enable-logging=stderr",
        ]
        shown = subprocess.run(
            [*browser, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120
        )
        # A script error, or a load that the page's policy refused, is logged here.
        assert not [line for line in shown.stderr.splitlines() if "CONSOLE" in line]
        return json.loads(unescape(re.search(r'data-answer="([^"]*)"', shown.stdout)[1]))

    return open_report


def test_the_timeline_draws_each_phase_to_scale(report):
    periods, bars = report(
        ["logs", SAMPLES / "access.log", "--google-ips", SAMPLES / "google-ips.json"],
        """return [
            all("rect.period").map((rect) => [rect.textContent, rect.getBoundingClientRect().width]),
            texts("rect.bar"),
        ]""",
    )
    (hold, hold_width), (copy, copy_width) = periods[1:3]
    assert hold == "on hold: 2026-03-03 06:00 to 2026-03-03 18:00"
    assert copy == "last good copy: 2026-03-03 18:00 to 2026-03-04 22:00"
    assert copy_width / hold_width == pytest.approx(28 / 12, rel=0.05)
    genuine = [
        line for line in (SAMPLES / "access.log").read_text().splitlines() if line.startswith("192.0.2.")
    ]
    assert sum(int(bar.split()[-1]) for bar in bars) == len(genuine)


def test_the_table_filters_by_text_and_priority_and_opens_a_row(report):
    by_text, by_both, fields = report(
        ["audit", SAMPLES / "export.csv"],
        """enter("#search", "BOOTS", "input");
        const byText = urls();
        enter("#priority", "ok", "change");
        all("tr.record")[0].click();
        return [byText, urls(), texts("tr.fields dd")]""",
    )
    assert by_text == [f"https://shop.example/boots{rest}" for rest in ("/alpine", "/trail", "")]
    assert by_both == ["https://shop.example/boots"]
    assert "eligible" in fields


def test_text_from_input_stays_text(report, tmp_path):
    hostile = ["</script><img src=x onerror=document.body.remove()>", "<!--<script>", "javascript:alert(1)"]
    export = tmp_path / "<img src=x>.csv"
    export.write_text("url,status\n" + "".join(f"{text},200\n" for text in hostile))
    steps = 'all("tr.record").forEach((row) => row.click()); return [urls(), all("img, a").length]'
    assert report(["audit", export], steps) == [hostile, 0]


def test_a_large_report_keeps_the_worst_records_and_says_so(report, tmp_path):
    export = tmp_path / "export.csv"
    fine = "".join(f"https://a.example/{number},200\n" for number in range(25_000))
    export.write_text(f"url,status\n{fine}https://a.example/last,500\n")
    first, count, shown = report(
        ["audit", export], 'all("#more")[0].click(); return [urls()[0], texts("#count")[0], urls().length]'
    )
    assert (first, shown) == ("https://a.example/last", 200)
    assert "the worst of 25,001" in count
