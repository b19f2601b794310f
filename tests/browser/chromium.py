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

from browser import TIMEOUT_S, Browser, Message, find_program

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
KEY_CODES = {"Tab": 9, "Enter": 13}
SHIFT = 8


class Chromium(Browser):
    """`events` holds what the page has reported since it was opened."""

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
        program = find_program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
        self.process = subprocess.Popen([program, *FLAGS, *as_root, f"--user-data-dir={self.profile}"],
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

    def open(self, url: str, width: int = 1280, height: int = 1400) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media="", features=[{"name": "prefers-color-scheme", "value": "light"}])
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.reported("Page.loadEventFired"):
            self.receive()

    def set_dark(self, dark: bool) -> None:
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])

    def reported(self, *methods: str) -> list[Message]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def mouse(self, action: str, x: int, y: int, **more: int) -> None:
        self.call("Input.dispatchMouseEvent", type="mouse" + action, x=x, y=y, button="left", **more)

    def move(self, x: int, y: int) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def click(self, x: int, y: int, clicks: int = 1) -> None:
        self.move(x, y)
        for count in range(1, clicks + 1):
            self.mouse("Pressed", x, y, clickCount=count)
            self.mouse("Released", x, y, clickCount=count)

    def drag(self, start: tuple[int, int], end: tuple[int, int], shift: bool = False) -> None:
        for action, place in [("Pressed", start), ("Moved", end), ("Released", end)]:
            self.mouse(action, *place, clickCount=1, modifiers=SHIFT * shift)

    def press(self, key: str) -> None:
        text = "\r" if key == "Enter" else ""
        for action in ["keyDown", "keyUp"]:
            self.call("Input.dispatchKeyEvent", type=action, key=key, text=text, windowsVirtualKeyCode=KEY_CODES[key])

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def print_to_pdf(self) -> bytes:
        return base64.b64decode(self.call("Page.printToPDF")["data"])
