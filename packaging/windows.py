"""Builds the Windows installer on Debian, with no Windows: python packaging/windows.py [FOLDER]

It needs micromamba, makensis (the package nsis) and gdaviz itself installed. The result goes into dist/.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.11"
MOST_BYTES = 100_000_000
QT_MODULES = (
    "Core",
    "Gui",
    "Widgets",
    "Svg",
    "OpenGL",
    "OpenGLWidgets",
    "Test",
)  # pyqtgraph imports the last three
QT_PLUGINS = (
    "platforms/qwindows.dll",
    "platforms/qoffscreen.dll",
    "iconengines/qsvgicon.dll",
    "imageformats/qsvg.dll",
)
UNUSED_LIBRARY = (
    "site-packages",
    "test",
    "idlelib",
    "tkinter",
    "turtledemo",
    "ensurepip",
    "lib2to3",
    "venv",
    "sqlite3",
)
UNUSED_DLLS = ("icu", "tcl", "tk", "sqlite", "_tkinter", "_sqlite", "_test")


def run(*words: object) -> None:
    subprocess.run([str(word) for word in words], check=True)


def gather_python(work: Path, runtime: Path, licences: Path) -> None:
    """Copy conda-forge's Python, cut off from any other on the machine."""
    source, cache = work / "python", work / "mamba"
    run(
        "micromamba",
        "create",
        "-yq",
        "-r",
        cache,
        "-p",
        source,
        "--platform=win-64",
        "-c",
        "conda-forge",
        f"python={PYTHON}",
    )
    shutil.copytree(
        source / "Lib", runtime / "Lib", ignore=shutil.ignore_patterns("__pycache__", *UNUSED_LIBRARY)
    )
    (runtime / "DLLs").mkdir()
    for file in (*source.glob("*.dll"), *source.glob("python*.exe")):
        shutil.copy(file, runtime)
    for file in (*source.glob("DLLs/*.pyd"), *source.glob("Library/bin/*.dll")):
        if not file.name.startswith(UNUSED_DLLS) and not (runtime / file.name).exists():
            shutil.copy(file, runtime / "DLLs")
    (runtime / f"python{PYTHON.replace('.', '')}._pth").write_text(".\nLib\nDLLs\nLib/site-packages\n")
    for record in source.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        if (texts := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
            shutil.copytree(texts, licences / package["name"])


def gather_packages(work: Path, packages: Path) -> None:
    pip = sys.executable, "-m", "pip", "--quiet"
    run(*pip, "wheel", "--no-deps", "--wheel-dir", work, ROOT)
    wheel = next(work.glob("gdaviz-*.whl"))
    for_windows = "--platform=win_amd64", f"--python-version={PYTHON}", "--only-binary=:all:", "--no-compile"
    # pip would not see that pyqtgraph and pandas need these two on Windows.
    run(*pip, "install", *for_windows, "--target", packages, f"{wheel}[r]", "colorama", "tzdata")
    for folder in (*packages.glob("*/**/tests"), packages / "bin", packages / "pyqtgraph/examples"):
        shutil.rmtree(folder, ignore_errors=True)
    qt = packages / "PySide6"
    wanted = (
        {f"Qt6{name}.dll" for name in QT_MODULES}
        | {f"Qt{name}.pyd" for name in QT_MODULES}
        | {"pyside6.abi3.dll"}
    )
    for file in [each for each in qt.rglob("*") if each.is_file()]:
        name = file.relative_to(qt).as_posix()
        is_python = file.suffix == ".py" and not name.startswith("scripts")
        is_runtime = name.startswith(("msvcp", "vcruntime", "concrt"))
        if not (name in wanted or name.removeprefix("plugins/") in QT_PLUGINS or is_python or is_runtime):
            file.unlink()


def gather_licences(packages: Path, licences: Path) -> None:
    lines = []
    for package in sorted(distributions(path=[str(packages)]), key=lambda each: each.name.lower()):
        said = (
            package.metadata.get("License-Expression") or package.metadata.get("License") or "see its folder"
        )
        lines.append(f"{package.name} {package.version}: {said.splitlines()[0]}")
        for file in package.files or ():
            if (
                any(word in str(file).lower() for word in ("licen", "copying", "notice", "ofl"))
                and file.locate().is_file()
            ):
                (target := licences / package.name / "-".join(file.parts[1:])).parent.mkdir(exist_ok=True)
                shutil.copy(file.locate(), target)
    for name in ("LGPL-3", "GPL-3", "Apache-2.0"):
        shutil.copy(Path("/usr/share/common-licenses", name), licences / f"{name}.txt")
    shutil.copy("/usr/share/doc/nsis/copyright", licences / "NSIS.txt")
    lines += [
        "",
        "Qt and PySide6 are used, unchanged, under the LGPL version 3. Their libraries are in",
        "runtime\\Lib\\site-packages\\PySide6, where you can replace them. Their source is at https://code.qt.io.",
        "The other folders hold the licences of Python and of the libraries that come with it.",
    ]
    (licences / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\r\n")


def draw_icon(path: Path) -> None:
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(256, 256, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/gdaviz.svg")).render(painter)
    Image.frombytes("RGBA", (256, 256), bytes(image.constBits())).save(path)


def build(folder: Path) -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    folder.mkdir(exist_ok=True)
    installer = folder.resolve() / f"gdaviz-{version}-setup.exe"
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        runtime, licences = work / "files/runtime", work / "files/licences"
        licences.mkdir(parents=True)
        gather_python(work, runtime, licences)
        gather_packages(work, runtime / "Lib/site-packages")
        gather_licences(runtime / "Lib/site-packages", licences)
        draw_icon(runtime / "gdaviz.ico")
        kilobytes = sum(file.stat().st_size for file in runtime.rglob("*")) // 1024
        values = {"VERSION": version, "FILES": work / "files", "OUTPUT": installer, "KILOBYTES": kilobytes}
        run(
            "makensis",
            "-V2",
            *(f"-D{key}={value}" for key, value in values.items()),
            ROOT / "packaging/gdaviz.nsi",
        )
    if installer.stat().st_size > MOST_BYTES:
        sys.exit(f"{installer} is larger than {MOST_BYTES:,} bytes.")
    return installer


if __name__ == "__main__":
    built = build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist")
    print(f"{built}: {built.stat().st_size / 1e6:.0f} MB")
