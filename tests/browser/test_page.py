#!/usr/bin/env python3
"""Opens HTML reports in a headless Chromium and uses them. $GCWHY is the binary; `make check-browser` sets it."""
import http.server
import os
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from chromium import Browser

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
JENKINS_POLICY = "sandbox; default-src 'none'; img-src 'self'; style-src 'self';"
RANGES = "timelines[0].charts.map(chart => chart.graph.xAxisRange())"
PAUSES = "timelines[0].charts.find(chart => chart.spec.title === 'Pauses')"


class Reports(unittest.TestCase):
    browser: Browser
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def write(self, *arguments: str) -> Path:
        page = self.folder / "report.html"
        subprocess.run([os.environ["GCWHY"], *arguments, "-o", page], cwd=FIXTURES, check=True)
        return page

    def open(self, *arguments: str) -> None:
        self.browser.open(self.write(*arguments).as_uri(), height=1800)
        self.assert_quiet()

    def assert_quiet(self) -> None:
        self.browser.evaluate("new Promise(requestAnimationFrame)")
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"),
                         [])
        requests = [event["request"]["url"] for event in self.browser.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.endswith("/report.html") and url != "data:,"], [])

    def click(self, selector: str) -> None:
        box = self.browser.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        self.browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def place_in_pauses(self, seconds: float) -> tuple[float, float]:
        x, y = self.browser.evaluate(f"""(({{ graph }}) => {{
            const box = graph.graphDiv.getBoundingClientRect();
            return [box.x + graph.toDomXCoord({seconds}), box.y + 50];
        }})({PAUSES})""")
        return x, y

    def text(self, selector: str) -> str:
        return str(self.browser.evaluate(f"document.querySelector('{selector}').innerText"))

    def test_every_kind_of_input_draws_without_errors_or_requests(self) -> None:
        for name in ["jdk17-parallel-plateau.log", "jdk11-cms-startup.log", "jdk8-g1-basic.log", "jdk21-zgc-stalls.log",
                     "jdk25-zgc-gen-plain.log", "jdk21-shenandoah-degenerated.log", "jdk7-parallel-permgen-cap.log",
                     "jdk17-parallel-decorators-none.log", "jdk17-parallel-decorators-time.log", "jdk17-g1-rotated",
                     "jdk17-parallel-sampled.jstat", "jdk17-parallel-modes.gcutil.jstat", "jdk17-epsilon-basic.log"]:
            with self.subTest(name):
                self.open(name)
                self.assertGreater(self.browser.evaluate("timelines[0].charts.length"), 0)
                self.assertNotRegex(self.text("main"), "NaN|undefined|need scripts")

    def test_zooming_one_chart_zooms_them_all(self) -> None:
        self.open("jdk17-parallel-plateau.log")
        whole = self.browser.evaluate(RANGES)
        (left, y), (right, _) = self.place_in_pauses(100), self.place_in_pauses(200)
        for by_button in [True, False]:
            self.browser.drag(left, right, y)
            for start, end in self.browser.evaluate(RANGES):
                self.assertAlmostEqual(start, 100, delta=1)
                self.assertAlmostEqual(end, 200, delta=1)
            if by_button:
                self.click(".tools button")
            else:
                self.browser.click(left, y, clicks=2)
            self.assertEqual(self.browser.evaluate(RANGES), whole)
        self.assert_quiet()

    def test_selecting_a_full_gc_explains_it(self) -> None:
        self.open("jdk17-parallel-startup.log")
        self.browser.click(*self.place_in_pauses(0.250))  # GC(3) ended at 0.257 s, after 7.255 ms
        self.assertRegex(self.text(".explanation p"), r"GC\(3\): Full GC.*7\.3 ms.*threshold of 35\.0M")
        self.click(".explanation button")
        self.assertRegex(self.text(".explanation p"), r"GC\(1\): Full GC.*threshold of 21\.0M")
        self.assert_quiet()

    def test_the_flags_can_be_copied(self) -> None:
        self.open("jdk17-parallel-plateau.log")
        self.browser.evaluate("addEventListener('copy', () => { window.copied = String(getSelection()); })")
        self.click("button.copy")
        self.assertEqual(self.browser.evaluate("copied"), "-XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m")

    def test_charts_follow_the_colour_scheme_and_the_paper(self) -> None:
        self.open("jdk17-g1-startup.log")
        colours = f"new Promise(requestAnimationFrame).then(() => {PAUSES}.graph.getColors())"
        light = self.browser.evaluate(colours)
        self.browser.evaluate("""window.scheme = matchMedia('(prefers-color-scheme: dark)');
                                 window.darkened = new Promise(done => { scheme.onchange = () => done(); }); 0""")
        self.browser.set_dark(True)
        self.browser.evaluate("darkened")
        self.assertNotEqual(self.browser.evaluate(colours), light)
        self.browser.evaluate(f"onbeforeprint = () => {{ window.printed = {PAUSES}.graph.getColors(); }}")
        self.browser.print_to_pdf()
        self.assertEqual(self.browser.evaluate("printed"), light)
        self.browser.call("Emulation.setEmulatedMedia", media="print")
        shown = f"[...{PAUSES}.graph.graphDiv.querySelectorAll('canvas')].map(canvas => canvas.offsetWidth > 0)"
        self.assertEqual(self.browser.evaluate(shown), [True, False])
        self.assert_quiet()

    def test_a_fleet_and_a_comparison_chart_each_run(self) -> None:
        for command in ["analyze", "compare"]:
            with self.subTest(command):
                self.open(command, "jdk17-parallel-startup.log", "jdk17-parallel-startup-equal-sizes.log")
                self.assertEqual(self.browser.evaluate("timelines.map(one => one.charts.length)"), [4, 4])

    def test_a_million_events_make_a_small_page_with_their_spike(self) -> None:
        log = self.folder / "million.log"
        with log.open("w") as lines:
            lines.write("[0.001s][info][gc] Using Serial\n")
            for i in range(1_000_000):
                kind = "Full (System.gc())" if i % 3 == 0 else "Young (Allocation Failure)"
                lines.write(f"[{i + 1}.000s][info][gc] GC({i}) Pause {kind} {40 + i % 17}M->{9 + i % 13}M(64M) "
                            f"{777 if i == 543_211 else 1 + i % 11}.{i % 997:03}ms\n")
        self.open(str(log))
        self.assertLess((self.folder / "report.html").stat().st_size, 5_000_000)
        self.assertIn(777, map(int, self.browser.evaluate("timelines[0].data.series.youngPauses")[1::2]))

    def test_the_text_stands_where_scripts_and_styles_are_blocked(self) -> None:
        page = self.write("jdk17-parallel-plateau.log").read_bytes()

        class Jenkins(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.send_header("Content-Security-Policy", JENKINS_POLICY)
                self.end_headers()
                self.wfile.write(page)

            def log_message(self, format: str, *args: object) -> None:
                pass

        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Jenkins) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            self.browser.open(f"http://127.0.0.1:{server.server_port}/")
            server.shutdown()
        text = self.text("body")
        self.assertRegex(text, "(?s)^WARNING: .*-XX:MetaspaceSize=256m.*need scripts.*Pauses by length.*Findings")
        self.assertNotRegex(text, "Copy|heapAfter")


if __name__ == "__main__":
    unittest.main()
