"""The programs, the Debian packages that they come from, and their command lines."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[2] / "fixtures"))

import jvmlab  # noqa: E402

DRIVERS = HERE / "drivers"
LIBRARY = Path("/usr/share/java")
TIME = Path("/usr/bin/time")  # it reports the peak resident size
OLDEST_JDK = 17


@dataclass(frozen=True)
class Scale:
    """Factors on a program's usual job, which takes two or three seconds."""

    work: float = 1
    live: float = 1  # the data is built up as part of the work, so raise `work` at least as much


@dataclass(frozen=True)
class Program:
    name: str
    live_mb: int  # the most that is live in the usual job, as measured by frequent Full GCs on JDK 21
    packages: tuple[str, ...] = ()
    jars: tuple[str, ...] = ()

    @property
    def driver(self) -> Path:
        return DRIVERS / f"{self.name.title()}Driver.java"

    @property
    def class_path(self) -> list[Path]:
        return [LIBRARY / f"{jar}.jar" for jar in self.jars]


PROGRAMS = (
    Program("h2", 27, ("libh2-java",), ("h2",)),
    Program("jackson", 1100, ("libjackson2-databind-java",),
            ("jackson-core", "jackson-databind", "jackson-annotations")),
    Program("javac", 27),
    Program("jgrapht", 22, ("libjgrapht-java",), ("jgrapht-core", "jheaps")),
    Program("lucene", 26, ("liblucene8-java",), ("lucene-core-8.7.0", "lucene-queryparser-8.7.0")),
    Program("math", 45, ("libcommons-math3-java",), ("commons-math3",)),
    Program("rhino", 21, ("librhino-java",), ("js",)),
    Program("saxon", 21, ("libsaxonhe-java",), ("Saxon-HE",)),
    Program("tomcat", 27, ("libtomcat10-embed-java", "libjakarta-annotation-api-java"),
            ("tomcat10-embed-core", "jakarta-annotation-api")),
)
BY_NAME = {program.name: program for program in PROGRAMS}

# Every third program in alphabetical order, from the first, is set aside: no model or rule is tuned on its logs.
SET_ASIDE = PROGRAMS[::3]
TUNING = tuple(program for program in PROGRAMS if program not in SET_ASIDE)


def install() -> None:
    """Installs the packages that are missing. Without root's rights, it exits with the command to run."""
    missing = [package for program in PROGRAMS for package in program.packages
               if not all(jar.exists() for jar in program.class_path)] + ([] if TIME.exists() else ["time"])
    command = ["apt-get", "install", "--yes", "--no-install-recommends", *missing]
    if missing and os.geteuid() != 0:
        sys.exit(f"The benchmark's programs are missing. Run: sudo {' '.join(command)}")
    if missing:
        subprocess.run(command, check=True, stdout=sys.stderr)


def arguments(program: Program, scale: Scale = Scale()) -> list[str]:
    """What follows `java` and its flags. The program may write files in its working folder."""
    install()
    classes = jvmlab.compiled(OLDEST_JDK, DRIVERS, tuple(jar for each in PROGRAMS for jar in each.class_path))
    return ["-cp", os.pathsep.join(map(str, [classes, *program.class_path])), program.driver.stem,
            str(scale.work), str(scale.live)]
