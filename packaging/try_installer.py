"""Installs gdaviz on Windows and tries it: python packaging/try_installer.py FOLDER

It installs the newest installer in the folder for the present user, over any earlier version.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

INSTALLED = Path(os.environ["LOCALAPPDATA"], "Programs", "gdaviz")
ON_THE_PATH = Path(os.environ["LOCALAPPDATA"], "Microsoft", "WindowsApps", "gdaviz.cmd")
PATIENCE = 15  # seconds that a window must stay open


def gdaviz(*words: object) -> str:
    return subprocess.run(
        [ON_THE_PATH, *map(str, words)], check=True, capture_output=True, encoding="utf-8"
    ).stdout


def write_pictures(folder: Path) -> None:
    for number in range(8):
        (own := folder / ("dark", "light")[number % 2]).mkdir(parents=True, exist_ok=True)
        greys = bytes(100 * (number % 2) + place * (number + 3) % 50 for place in range(36))
        (own / f"{number}.pgm").write_bytes(b"P5 6 6 255\n" + greys)


def try_installer(installer: Path, work: Path) -> None:
    subprocess.run([installer, "/S"], check=True)
    version = gdaviz("--version").split()[-1]
    if version not in installer.name:
        sys.exit(f"Version {version} is installed, and not that of {installer.name}.")
    write_pictures(work / "pictures")
    resources = INSTALLED / "runtime/Lib/site-packages/gdaviz/resources"
    table, lesson = resources / "examples/iris.csv", next(resources.glob("lessons/*.gdalesson"))
    for source in (table, work / "pictures"):
        gdaviz("plot", source, "-o", work / "figure.png")
    for source in (lesson, table, work / "pictures"):
        program = [INSTALLED / "runtime/python.exe", "-m", "gdaviz", source]
        with subprocess.Popen(
            program, env=os.environ | {"GDAVIZ_HOME": str(work / source.stem / "home")}
        ) as window:
            try:
                sys.exit(f"The window on {source.name} ended with {window.wait(PATIENCE)}.")
            except subprocess.TimeoutExpired:
                is_refused = subprocess.run([installer, "/S"], check=False).returncode != 0
                window.kill()
        if not is_refused or version not in gdaviz("--version"):
            sys.exit("The installer changed a gdaviz that was running.")
    print(f"gdaviz {version} is installed, and opens a lesson, a table and a folder of pictures.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        try_installer(max(Path(sys.argv[1]).resolve().glob("*-setup.exe"), key=os.path.getmtime), Path(name))
