"""Writes reports with $GCWHY, opens them, and uses them as a person would."""
import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import Browser

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
PAUSE_KINDS = {"young", "mixed", "full", "degenerated", "initial-mark", "remark", "cleanup", "phase"}
Row = dict[str, str]
Place = tuple[int, int]


def gcwhy(*arguments: str | Path) -> str:
    return subprocess.run([os.environ["GCWHY"], *arguments], cwd=FIXTURES, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def table(name: str, *arguments: str | Path) -> list[Row]:
    return list(csv.DictReader(io.StringIO(gcwhy("csv", "--table", name, *arguments))))


def pauses(*arguments: str | Path) -> list[Row]:
    return [row for row in table("events", *arguments) if row["kind"] in PAUSE_KINDS]


class Reports(unittest.TestCase):
    """Nothing here waits for a time: each step waits for the page, so a busy machine only makes it slower."""

    browser: Browser
    folder: Path

    @classmethod
    def start(cls, browser: Browser) -> None:
        cls.browser = browser
        cls.addClassCleanup(browser.close)
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)

    def write(self, *arguments: str | Path) -> Path:
        page = Path(tempfile.mkdtemp(dir=self.folder)) / "report.html"
        gcwhy(*arguments, "-o", page)
        return page

    def open(self, *arguments: str | Path, width: int = 1280) -> None:
        self.browser.open(self.write(*arguments).as_uri(), width, 1000)
        self.run_script("addEventListener('error', event => { document.body.dataset.error = event.message; })")
        self.settle()

    def run_script(self, expression: str) -> Any:
        return self.browser.evaluate(expression)

    def settle(self) -> None:
        """Lets the page finish what it has begun, and fails if that went wrong."""
        self.assertIsNone(self.run_script("new Promise(done => setTimeout(done)).then(() => window.page.drawn)"
                                          ".then(() => document.body.dataset.error || null)"))

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are shown."""
        return list(self.run_script(f"[...document.querySelectorAll({json.dumps(selector)})]"
                                    ".filter(one => one.getClientRects().length > 0).map(one => one.innerText)"))

    def text(self, selector: str) -> str:
        [text] = self.texts(selector)
        return text

    def click(self, selector: str) -> None:
        x, y = self.run_script(f"""(one => {{
            one.scrollIntoView({{ block: 'center' }});
            const box = one.getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2];
        }})(document.querySelector({json.dumps(selector)}))""")
        self.browser.click(round(x), round(y))
        self.settle()

    def chart(self, title: str) -> str:
        return f"window.page.timelines[0].charts.find(chart => chart.spec.title === {json.dumps(title)})"

    def titles(self) -> list[str]:
        return self.texts(".timeline figcaption b")

    def place(self, title: str, x: float, y: float | None = None) -> Place:
        """Where a point of a chart is, which is scrolled to the top. Without `y` it is halfway up."""
        left, top = self.run_script(f"""(({{ graph, plot }}) => {{
            plot.scrollIntoView();
            const box = plot.getBoundingClientRect(), y = {json.dumps(y)};
            return [box.x + graph.toDomXCoord({x}), box.y + (y === null ? box.height / 2 : graph.toDomYCoord(y))];
        }})({self.chart(title)})""")
        return round(left), round(top)

    def hover(self, title: str, x: float, y: float) -> str:
        self.browser.move(*self.place(title, x, y))
        return self.text(".tip")

    def select(self, title: str, x: float, y: float) -> str:
        self.browser.click(*self.place(title, x, y))
        self.settle()
        return self.text(".explanation > div")

    def zoom(self, title: str, start: float, end: float) -> None:
        self.browser.drag(self.place(title, start), self.place(title, end))
        self.settle()

    def ranges(self) -> list[list[float]]:
        """Of x and y, for each chart."""
        return list(self.run_script("window.page.timelines[0].charts.map(({ graph }) => "
                                    "[...graph.xAxisRange(), ...graph.yAxisRange()])"))

    def stretch(self) -> tuple[float, float]:
        start, end = self.run_script("window.page.timelines[0].stretch.range")
        return start, end
