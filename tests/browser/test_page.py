#!/usr/bin/env python3
"""Uses HTML reports in headless Chromium and Firefox. $GCWHY is the binary; `make check-browser` sets it."""
import http.server
import json
import re
import shutil
import threading
import unittest
from pathlib import Path

import logs
from chromium import Chromium
from firefox import Firefox
from reports import FIXTURES, Reports, gcwhy, pauses, table

JENKINS_POLICY = "sandbox; default-src 'none'; img-src 'self'; style-src 'self';"
MB = 1 << 20


def milliseconds(words: str) -> float:
    number, unit = words.split()
    return float(number) * {"ms": 1, "s": 1000, "min": 60_000}[unit]


class InEveryBrowser(Reports):
    def crowded(self, young_gcs: int = 12_000) -> Path:
        log = self.folder / f"crowded-{young_gcs}.log"
        if not log.exists():
            logs.write_crowded(log, young_gcs)
        return log

    def assert_stretch_agrees_with_csv(self, log: str | Path) -> list[str]:
        """Returns the options that select the stretch."""
        start, end = self.stretch()
        options = ["--from", f"{start:.3f}s", "--to", f"{end:.3f}s"]
        [summary] = table("summary", log, *options)
        total_ms = float(summary["pause_total_ms"])
        self.assertEqual(self.text(".pause-count"), f"{int(summary['pause_count']):,}")
        self.assertEqual(self.text(".full-gcs"), summary["full_gc_count"])
        self.assertAlmostEqual(milliseconds(self.text(".pause-total")), total_ms, delta=total_ms / 100)
        return options

    def test_a_zoomed_minute_has_every_pause(self) -> None:
        log = self.crowded()
        self.open(log)
        self.zoom("Pauses", 970, 1030)
        start, end = self.stretch()
        self.assertAlmostEqual(start, 970, delta=3)
        self.assertAlmostEqual(end, 1030, delta=3)
        options = self.assert_stretch_agrees_with_csv(log)
        share_pct = float(table("summary", log, *options)[0]["pause_time_pct"])
        self.assertEqual(self.text(".pause-share"), f"{share_pct:.1f}%")
        self.assertEqual(self.text(".pause-longest"), "3.00 s")
        self.click(".pauses .order")
        self.click(".pauses .more")
        expected = pauses(log, *options)
        self.assertGreater(len(expected), 100)
        self.assertEqual([re.findall(r"\d+", name)[0] for name in self.texts("td.what")],
                         [row["gc_id"] for row in expected])
        self.assertEqual(self.texts("td.when"), [row["time"][:23].replace("T", " ") for row in expected])
        self.assertEqual(self.texts("td.cause"), [row["cause"] for row in expected])
        self.assertEqual(self.texts("td.heap"), [f"{int(row['heap_before_bytes']) // MB}M \u2192 "
                                                 f"{int(row['heap_after_bytes']) // MB}M".replace(" 40M", " 40.0M")
                                                 for row in expected])
        self.assertEqual(self.texts(".thinned"), [])
        young = next(row for row in expected[20:] if row["kind"] == "young")
        self.assertIn(f"GC({young['gc_id']}) Young GC",
                      self.hover("Pauses", float(young["uptime_s"]), float(young["pause_ms"])))

    def test_crowded_points_are_told_apart(self) -> None:
        log = self.crowded()
        self.open(log)
        for row in pauses(log):
            point = float(row["uptime_s"]), float(row["pause_ms"])
            if row["cause"] == "System.gc()" and row["gc_id"] != "5005":  # which lies under the freeze
                self.assertRegex(self.hover("Pauses", *point), rf"(?s)^GC\({row['gc_id']}\) Full GC.*System.gc\(\)")
            if row["kind"] == "remark":
                when = row["time"][:23].replace("T", " ")
                self.assertRegex(self.hover("Pauses", *point),
                                 rf"(?s)Remark\n{when}.*400 ms.*concurrent cycle.*222M \u2192 211M")
                self.assertRegex(self.select("Pauses", *point), rf"(?s)Remark at {when}.*222M \u2192 211M")
                self.click(".explanation .close")

    def test_a_full_gc_is_explained_as_the_command_does(self) -> None:
        log = "jdk17-parallel-loader-leak-long.log"
        self.open(log)
        self.assertRegex(self.hover("Heap", 547.67, 16 * MB), r"(?s)^GC\(82\) Full GC.*heap: 113M \u2192 16\.0M")
        self.assertIn("GC(82) Full GC at 547.646 s", self.select("Pauses", 547.646, 27.6))
        told = " ".join(gcwhy("explain", log, "--gc", "82").split())
        self.assertIn(f"GC(82) {self.text('.explanation .why')} The logged cause", told)
        self.assertRegex(self.text(".stairs"), r"GC\(82\)\s+at 547\.646 s")
        self.click(".explanation .later")
        self.assertIn("GC(111) Full GC", self.text(".explanation > div"))

    def test_full_gcs_in_one_column_of_pixels_each_have_their_own_story(self) -> None:
        log = "jdk17-parallel-plateau.log"
        self.open(log)
        for row in [row for row in pauses(log) if row["kind"] == "full"]:
            story = self.select("Pauses", float(row["uptime_s"]), float(row["pause_ms"]))
            self.assertIn(f"GC({row['gc_id']}) Full GC", story)

    def test_one_click_zooms_to_an_incident(self) -> None:
        self.open(self.crowded())
        self.assertRegex(self.text(".incidents button"), r"^2027-01-02 10:1\d:\d\d\.\d{3}$")
        self.click(".incidents button")
        start, end = self.stretch()
        [incident] = json.loads(gcwhy(self.crowded(), "--format", "json"))["runs"][0]["incidents"]
        margin = (incident["to_s"] - incident["from_s"]) / 10
        self.assertTrue(incident["from_s"] - margin < start < incident["from_s"] < logs.FREEZE_FROM_S + 1)
        self.assertTrue(logs.FREEZE_FROM_S + 3 * logs.FREEZE_GCS < incident["to_s"] < end < incident["to_s"] + margin)

    def test_every_zoom_can_be_reset(self) -> None:
        self.open("jdk17-parallel-plateau.log")
        whole = self.ranges()
        self.zoom("Heap", 100, 200)
        self.browser.drag(self.place("Pauses", 150), self.place("Pauses", 130), shift=True)
        self.settle()
        for start, end, _, _ in self.ranges()[:4]:
            self.assertAlmostEqual(start, 120, delta=2)
            self.assertAlmostEqual(end, 220, delta=2)
        self.browser.click(*self.place("Pauses", 150), clicks=2)
        self.settle()
        self.assertEqual(self.ranges(), whole)
        x, y = self.place("Heap", 150)
        self.browser.drag((x, y - 30), (x, y + 30))
        self.assert_resets_to(whole)
        self.zoom("Close-up of the first hits", 0.2, 0.5)
        self.assert_resets_to(whole)

    def assert_resets_to(self, whole: list[list[float]]) -> None:
        self.settle()
        self.assertNotEqual(self.ranges(), whole)
        self.click(".tools .reset")
        self.assertEqual(self.ranges(), whole)

    def test_the_keyboard_reaches_the_rows(self) -> None:
        self.open("jdk17-parallel-startup.log")
        self.run_script("document.querySelector('.pauses .order').focus()")
        for _ in range(3):  # a browser may stop at the box that scrolls
            if not self.run_script("document.activeElement.matches('td button')"):
                self.browser.press("Tab")
        self.browser.press("Enter")
        self.assertIn(self.texts("td.what")[0], self.text(".explanation > div"))

    def test_every_run_of_a_fleet_can_be_reached(self) -> None:
        self.open(*sorted(FIXTURES.glob("jdk*-basic.log"))[:14])
        name = self.texts(".runs a")[10]
        self.click(".runs tbody tr:nth-child(11) a")
        self.run_script("new Promise(function wait(done) { document.querySelector(':target:not([hidden])') "
                        "? done() : setTimeout(wait, 10, done); })")
        self.settle()
        self.assertIn(name, self.text(".run .verdict"))
        self.assertIn("Pauses", self.titles())
        self.run_script("dispatchEvent(new Event('resize'))")  # which the hidden runs' charts hear too
        self.click(":target .back a")
        self.assertEqual(self.run_script("location.hash"), "#runs")

    def test_a_narrow_window_cuts_nothing_off(self) -> None:
        log = "jdk17-parallel-plateau.log"
        for arguments in [[log], [log, "jdk21-zgc-stalls.log"], ["compare", log, "jdk17-serial-heap-leak.log"]]:
            with self.subTest(arguments):
                self.open(*arguments, width=480)
                self.assertEqual(self.run_script("[...document.querySelectorAll('html, .scroll')].filter(one => "
                                                 "one.scrollWidth > one.clientWidth).map(one => one.innerText)"), [])
                self.assertEqual(self.run_script("[...document.querySelectorAll('.flag')].map(one => [one.innerText, "
                                                 "one.offsetHeight]).filter(([flag, height]) => flag.length < 40 "
                                                 "&& height > 25)"), [])

    def test_words_from_a_log_stay_text(self) -> None:
        log = self.folder / "<u>.log"
        cause = "</script><img src=x>"
        log.write_text((FIXTURES / "jdk17-parallel-basic.log").read_text().replace("Allocation Failure", cause))
        self.open(log)
        row = next(row for row in pauses(log) if row["cause"] == cause)
        self.assertIn(cause, self.texts("td.cause"))
        self.assertIn(cause, self.select("Pauses", float(row["uptime_s"]), float(row["pause_ms"])))
        self.assertEqual(self.run_script("document.querySelectorAll('img, u').length"), 0)


class InFirefox(InEveryBrowser):
    @classmethod
    def setUpClass(cls) -> None:
        cls.start(Firefox())


class InChromium(InEveryBrowser):
    """Also what does not depend on the browser, and what only Chromium's protocol can see."""

    browser: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        cls.start(Chromium())

    def settle(self) -> None:
        super().settle()
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"),
                         [])
        requests = [event["request"]["url"] for event in self.browser.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.endswith("/report.html") and url != "data:,"], [])

    def test_every_kind_of_input_has_the_charts_that_it_can_fill(self) -> None:
        everything = ["Pauses", "Heap", "Metaspace", "Rates"]
        charts: dict[str, list[str]] = {
            "jdk11-cms-startup.log": everything, "jdk21-shenandoah-degenerated.log": everything,
            "jdk8-g1-verbose.log": ["Pauses", "Heap", "Rates"],
            "jdk25-zgc-gen-plain.log": ["Heap", "Metaspace", "Rates"],
            "jdk17-parallel-decorators-none.log": ["Pauses", "Heap", "Metaspace"],
            "jdk17-parallel-modes.gcutil.jstat": ["Pauses", "Occupancy"],
            "jdk17-parallel-modes.class.jstat": []}
        for name, titles in charts.items():
            with self.subTest(name):
                self.open(name)
                self.assertEqual(self.titles(), titles)
                self.assertNotRegex(self.text("main"), "NaN|undefined|null|need scripts|`")
                if "Pauses" in titles and name.endswith(".log"):
                    self.assertEqual(self.text(".pause-count"), table("summary", name)[0]["pause_count"])

    def test_sizes_and_times_read_as_in_the_text(self) -> None:
        log = self.folder / "sizes.log"
        sizes = {"0M": "under 1M", "1023K": "1023K", "1024K": "1.0M", "1280K": "1.2M", "102348K": "99.9M",
                 "102349K": "100M", "1023M": "1023M", "1024M": "1.00G", "10200M": "9.96G", "10240M": "10.0G",
                 "900000M": "878.9G"}
        log.write_text("".join(logs.line(1000 * (i + 1), i, f"Full (System.gc()) {size}->{size}({size}) 7.250ms")
                               for i, size in enumerate(sizes)))
        self.open(log)
        self.click(".pauses .more")
        self.assertEqual(self.texts("td.heap"), [f"{words} \u2192 {words}" for words in sizes.values()])
        self.assertEqual(set(self.texts("td.stopped")), {"7.2 ms"})  # printf rounds a tie to the even digit

    def test_a_thinned_stretch_names_the_options_that_show_it_whole(self) -> None:
        fleet = self.folder / "fleet"  # in which each run has room for 10,000 pauses
        fleet.mkdir()
        log = Path(shutil.copy(self.crowded(), fleet))
        for i in range(99):
            (fleet / f"{i}.log").write_text("[0.001s][info][gc] Using Serial\n" +
                                            logs.line(1000, 0, f"Young (Allocation Failure) 9M->1M(10M) 1.{i:03}ms"))
        self.open(fleet, "--details", "1")
        self.assertEqual(self.text(".pause-count"), f"{len(pauses(log)):,}")
        self.zoom("Pauses", 300, 360)
        self.assertIn("at least", self.text(".stretch"))
        counted, options = int(self.text(".pause-count")), self.text(".thinned code").split()
        expected = len(pauses(log, *options))
        self.assertTrue(expected - 50 < counted <= expected)
        self.open(log, *options)
        self.assertEqual((self.text(".pause-count"), self.texts(".thinned")), (str(expected), []))

    def test_jstat_rows_add_up_in_a_stretch(self) -> None:
        log = "jdk17-parallel-heap-leak-long.jstat"
        self.open(log)
        self.zoom("Pauses", 200, 600)
        start, end = self.stretch()
        rows = table("events", log)
        inside = [row for row in rows if start <= float(row["uptime_s"]) <= end]
        total_ms = sum(float(row["pause_ms"]) for row in inside)
        self.assertAlmostEqual(milliseconds(self.text(".pause-total")), total_ms, delta=total_ms / 100)

    def test_a_leak_is_drawn_on_to_the_limit(self) -> None:
        log = self.folder / "leak.log"
        logs.write_leak(log)
        self.open(log, "--flags", "-Xms1000m -Xmx1000m -Xmn300m")
        chart = self.chart("Heap leak")
        _, (x, size) = self.run_script(f"{chart}.series.find(one => /full in/.test(one.label)).points")
        self.assertAlmostEqual(size / MB, 700, delta=10)  # the old generation, which 100M and 600 minutes fill
        self.assertAlmostEqual(x / 60, 600, delta=10)

    def test_the_size_chart_is_the_curve_of_the_command(self) -> None:
        log = "jdk17-parallel-healthy-long.log"
        self.open(log)
        points = json.loads(gcwhy("size", log, "--format", "json"))["runs"][0]["size"]["points"]
        drawn = self.run_script("window.page.sizeCharts[0].graph.rawData_")
        self.assertEqual(len(drawn), len(points))
        for (x, bars), point in zip(drawn, points):
            self.assertAlmostEqual(2 ** x, point["heap_bytes"], delta=1)
            for value, key in zip(bars, ["low", "predicted", "high"]):
                self.assertAlmostEqual(value, point["pause_total_ms"][key], delta=0.01)
        self.assertRegex(self.text(".size table"), "(?s)(?=.*today)(?=.*recommended)")

    def test_a_comparison_names_a_new_critical_finding_and_charts_both_sides(self) -> None:
        self.open("compare", "jdk17-parallel-healthy-long.log", "jdk17-parallel-loader-leak-long.log")
        self.assertRegex(self.text("main > .verdict.critical h1"), "(?i)class loaders are leaking")
        self.assertEqual(self.titles().count("Pauses"), 2)
        self.assertNotIn("`", self.text("main"))

    def test_the_flags_can_be_copied(self) -> None:
        self.open("jdk17-parallel-plateau.log")
        self.run_script("addEventListener('copy', () => { window.copied = String(getSelection()); })")
        self.click("button.copy")
        self.assertEqual(self.run_script("copied"), "-XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m")

    def test_charts_follow_the_colour_scheme_and_the_paper(self) -> None:
        self.open("jdk17-g1-startup.log")
        graph = self.chart("Heap") + ".graph"
        colours = f"new Promise(requestAnimationFrame).then(() => {graph}.getColors())"
        light = self.run_script(colours)
        self.run_script("""window.scheme = matchMedia('(prefers-color-scheme: dark)');
                           window.darkened = new Promise(done => { scheme.onchange = () => done(); }); 0""")
        self.browser.set_dark(True)
        self.run_script("darkened")
        self.assertNotEqual(self.run_script(colours), light)
        self.run_script(f"onbeforeprint = () => {{ window.printed = {graph}.getColors(); }}")
        self.browser.print_to_pdf()
        self.assertEqual(self.run_script("printed"), light)
        self.browser.call("Emulation.setEmulatedMedia", media="print")
        shown = f"[...{graph}.graphDiv.querySelectorAll('canvas')].map(canvas => canvas.offsetWidth > 0)"
        self.assertEqual(self.run_script(shown), [True, False])
        self.settle()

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
        self.assertRegex(text, "(?s)^WARNING: .*-XX:MetaspaceSize=256m.*need scripts.*threshold of 21.0M.*Findings")
        self.assertNotRegex(text, "Copy|[A-Za-z0-9+/]{100}")


if __name__ == "__main__":
    unittest.main(defaultTest=["InChromium", "InFirefox"])
