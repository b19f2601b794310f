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
    turn: int  # where the rotation of JDKs and -Xms starts
    packages: tuple[str, ...] = ()
    jars: tuple[str, ...] = ()
    is_brief: bool = False  # it has fewer series, to save time

    @property
    def driver(self) -> Path:
        return DRIVERS / f"{self.name.title()}Driver.java"

    @property
    def class_path(self) -> list[Path]:
        return [LIBRARY / f"{jar}.jar" for jar in self.jars]


TUNING = (
    Program("h2", 27, 0, ("libh2-java",), ("h2",)),
    Program("jackson", 1100, 0, ("libjackson2-databind-java",),
            ("jackson-core", "jackson-databind", "jackson-annotations")),
    Program("javac", 27, 1, is_brief=True),
    Program("jgrapht", 22, 1, ("libjgrapht-java",), ("jgrapht-core", "jheaps")),
    Program("lucene", 26, 2, ("liblucene8-java",), ("lucene-core-8.7.0", "lucene-queryparser-8.7.0"), is_brief=True),
    Program("math", 45, 3, ("libcommons-math3-java",), ("commons-math3",), is_brief=True),
    Program("rhino", 21, 2, ("librhino-java",), ("js",)),
    Program("saxon", 21, 4, ("libsaxonhe-java",), ("Saxon-HE",), is_brief=True),
    Program("tomcat", 27, 5, ("libtomcat10-embed-java", "libjakarta-annotation-api-java"),
            ("tomcat10-embed-core", "jakarta-annotation-api"), is_brief=True),
    Program("derby", 39, 0, ("libderby-java",), ("derby",)),
    Program("ecj", 45, 1, ("libecj-java",), ("ecj",)),
    Program("jython", 42, 2, ("jython",), ("jython",)),
    Program("pdfbox", 80, 3, ("libpdfbox2-java",), ("pdfbox2", "fontbox2", "commons-logging")),
)

# No constant is fitted on the logs of these. Before one is, move its program up and set another aside. Where a fault
# is corrected on them, docs/accuracy.md gives the score from before.
SET_ASIDE = (
    Program("clojure", 24, 0, ("libclojure-java",), ("clojure", "spec.alpha", "core.specs.alpha")),
    Program("jetty", 33, 1, ("libjetty9-java",),
            ("servlet-api", *(f"jetty9-{part}" for part in ("server", "servlet", "security", "http", "io", "util",
                                                            "util-ajax")))),
    Program("poi", 34, 2, ("libapache-poi-java",), ("poi", "commons-math3", "commons-collections4", "commons-codec")),
    Program("weka", 29, 3, ("weka",), ("weka",)),
    Program("hsqldb", 85, 4, ("libhsqldb-java",), ("hsqldb",), is_brief=True),
    Program("imagej", 33, 5, ("libij-java",), ("ij",), is_brief=True),
    Program("jsoup", 37, 0, ("libjsoup-java",), ("jsoup",), is_brief=True),
)
PROGRAMS = TUNING + SET_ASIDE
BY_NAME = {program.name: program for program in PROGRAMS}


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
