"""Runs program/Service.java on a real JVM, in a scratch folder, for as long as a `with` block lasts."""

import getpass
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

import jvmlab

PROGRAM = Path(__file__).resolve().parent / "program"


class Service:
    """The JVM's standard output is a pipe, so a GC log that goes there is one that gcwhy cannot find."""

    def __init__(self, jdk: int, flags: Sequence[str], arguments: Sequence[str], wrapper: Sequence[str] = ()) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="gcwhy-running-")
        self.folder = Path(self._scratch.name)
        self.output: list[bytes] = []
        command = [*wrapper, str(jvmlab.tool(jdk, "java")), *flags, "-cp", str(jvmlab.compiled(jdk, PROGRAM)), "Service"]
        self.process = subprocess.Popen([*command, *arguments], cwd=self.folder, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self._reader = threading.Thread(target=lambda: self.output.extend(self.process.stdout or ()), daemon=True)
        self._reader.start()

    def __enter__(self) -> "Service":
        said = []
        for line in self.process.stderr or ():
            if line == b"ready\n":
                return self
            said.append(line)
        raise RuntimeError(f"the JVM ended before it was ready: {b''.join(said + self.output)!r}")

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._scratch.cleanup()

    def stop(self) -> None:
        if self.process.stdin is not None:
            self.process.stdin.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self._reader.join()

    def counters_file(self) -> Path:
        return Path(f"/tmp/hsperfdata_{getpass.getuser()}/{self.process.pid}")
