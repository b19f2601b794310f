"""Drives a headless Firefox over Marionette, with the standard library alone."""
import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from browser import TIMEOUT_S, Browser, Message, find_program

# The port is Firefox's own choice. The rest keeps it off the network.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False, "browser.newtabpage.enabled": False,
               "browser.startup.page": 0, "datareporting.policy.dataSubmissionEnabled": False,
               "dom.ipc.processPrelaunch.enabled": False}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008"}
DOWN, UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


def move_to(x: int, y: int) -> Message:
    return {"type": "pointerMove", "x": x, "y": y, "duration": 0}


class Firefox(Browser):
    def __init__(self) -> None:
        self.profile = Path(tempfile.mkdtemp())
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
        (self.profile / "user.js").write_text("".join(lines))
        self.process = subprocess.Popen(
            [find_program("FIREFOX", "firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote",
             "--profile", str(self.profile)],
            env={**os.environ, "HOME": str(self.profile)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.last_id = 0
        self.size = (0, 0)
        try:
            with socket.create_connection(("127.0.0.1", self.wait_for_port()), TIMEOUT_S) as connection:
                self.stream = connection.makefile("rwb")
            self.receive()
            self.call("WebDriver:NewSession", timeouts={"script": TIMEOUT_S * 1000})
        except BaseException:
            self.process.kill()
            raise

    def wait_for_port(self) -> int:
        note, deadline = self.profile / "MarionetteActivePort", time.monotonic() + TIMEOUT_S
        while not (note.exists() and note.read_text()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("Firefox did not start")
            time.sleep(0.05)
        return int(note.read_text())

    def close(self) -> None:
        self.process.terminate()
        self.process.wait(TIMEOUT_S)
        self.stream.close()
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self) -> Any:
        length = b""
        while (byte := self.stream.read(1)) != b":":
            if not byte:
                raise RuntimeError("the browser does not answer")
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command: str, **params: Any) -> Any:
        self.last_id += 1
        request = json.dumps([0, self.last_id, command, params]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{command} {params}: {error['message']}")
        return result

    def open(self, url: str, width: int = 1280, height: int = 1400) -> None:
        if self.size != (width, height):
            self.size = (width, height)
            self.call("WebDriver:SetWindowRect", width=width, height=height)
        self.call("WebDriver:Navigate", url=url)

    def evaluate(self, expression: str) -> Any:
        return self.call("WebDriver:ExecuteScript", script=f"return ({expression});", args=[])["value"]

    def act(self, kind: str, *actions: Message) -> None:
        self.call("WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def move(self, x: int, y: int) -> None:
        self.act("pointer", move_to(x, y))

    def drag(self, start: tuple[int, int], end: tuple[int, int], shift: bool = False) -> None:
        if shift:
            self.act("key", {"type": "keyDown", "value": KEYS["Shift"]})
        self.act("pointer", move_to(*start), DOWN, move_to(*end), UP)
        self.call("WebDriver:ReleaseActions")

    def click(self, x: int, y: int, clicks: int = 1) -> None:
        self.act("pointer", move_to(x, y), *[DOWN, UP] * clicks)
        self.call("WebDriver:ReleaseActions")  # or the next click would count as a double one

    def press(self, key: str) -> None:
        self.act("key", {"type": "keyDown", "value": KEYS[key]}, {"type": "keyUp", "value": KEYS[key]})

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False)["value"]))
