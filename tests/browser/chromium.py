"""Drives a headless Chromium over its debugging pipe, with the standard library alone."""
import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe"]
TIMEOUT_S = 120
Message = dict[str, Any]


def find_browser() -> str:
    for name in [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]:
        if name and (path := shutil.which(name)):
            return path
    raise SystemExit("no browser found: install Debian's chromium, or name one in $CHROMIUM")


class Browser:
    """One tab. `events` holds what the page has reported since it was opened."""

    def __init__(self) -> None:
        self.profile = tempfile.mkdtemp()
        its_input, self.requests = os.pipe()
        self.replies, its_output = os.pipe()

        def place_pipes() -> None:
            """The browser reads descriptor 3 and writes 4, either of which may be taken at first."""
            moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (its_input, its_output)]
            os.dup2(moved[0], 3)
            os.dup2(moved[1], 4)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen([find_browser(), *FLAGS, *as_root, f"--user-data-dir={self.profile}"],
                                        preexec_fn=place_pipes, close_fds=False, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.unread = b""
        self.last_id = 0
        self.events: list[Message] = []
        self.session: Message = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ["Page", "Runtime", "Network", "Log"]:
            self.call(domain + ".enable")

    def close(self) -> None:
        os.close(self.requests)
        self.process.wait(TIMEOUT_S)
        os.close(self.replies)
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self) -> Message:
        while b"\0" not in self.unread:
            if not select.select([self.replies], [], [], TIMEOUT_S)[0] or not (more := os.read(self.replies, 1 << 20)):
                raise RuntimeError("the browser does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: Message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Message:
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        os.write(self.requests, json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        result: Message = reply["result"]
        return result

    def open(self, url: str, width: int = 1280, height: int = 1400, dark: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.set_dark(dark)
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.reported("Page.loadEventFired"):
            self.receive()

    def set_dark(self, dark: bool) -> None:
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])

    def reported(self, *methods: str) -> list[Message]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def evaluate(self, script: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def mouse(self, action: str, x: float, y: float, clicks: int = 1) -> None:
        self.call("Input.dispatchMouseEvent", type="mouse" + action, x=x, y=y, button="left", clickCount=clicks)

    def click(self, x: float, y: float, clicks: int = 1) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for count in range(1, clicks + 1):
            self.mouse("Pressed", x, y, count)
            self.mouse("Released", x, y, count)

    def drag(self, from_x: float, to_x: float, y: float) -> None:
        self.mouse("Pressed", from_x, y)
        self.mouse("Moved", to_x, y)
        self.mouse("Released", to_x, y)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def print_to_pdf(self) -> bytes:
        return base64.b64decode(self.call("Page.printToPDF")["data"])
