"""What the tests ask of a browser. chromium.py and firefox.py each give it over that browser's own protocol."""
import os
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

TIMEOUT_S = 120
Message = dict[str, Any]


def find_program(variable: str, *names: str) -> str:
    for name in [os.environ.get(variable, ""), *names]:
        if name and (path := shutil.which(name)):
            return path
    raise SystemExit(f"no browser found: install Debian's {names[0]}, or name one in ${variable}")


class Browser(ABC):
    """One tab. Places are whole pixels of its window."""

    @abstractmethod
    def open(self, url: str, width: int = 1280, height: int = 1400) -> None:
        """Returns once the page has loaded."""

    @abstractmethod
    def evaluate(self, expression: str) -> Any:
        """Waits for the value if it is a promise."""

    @abstractmethod
    def move(self, x: int, y: int) -> None: ...

    @abstractmethod
    def drag(self, start: tuple[int, int], end: tuple[int, int], shift: bool = False) -> None: ...

    @abstractmethod
    def click(self, x: int, y: int, clicks: int = 1) -> None: ...

    @abstractmethod
    def press(self, key: str) -> None:
        """The key is "Tab" or "Enter"."""

    @abstractmethod
    def screenshot(self, path: Path) -> None: ...

    @abstractmethod
    def close(self) -> None: ...
