# PyInstaller's recipe for a folder that plays without Python: pyinstaller assets/bundle/brawl.spec
# One folder rather than one file, so that it starts at once and its LGPL libraries stay replaceable.
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

root = Path(SPECPATH).parents[1]
assets = [
    (str(path), str(path.parent.relative_to(root)))
    for path in (root / "assets").rglob("*")
    if path.is_file() and path.suffix not in (".py", ".pyc", ".po", ".spec")
]
analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    datas=[*assets, (str(root / "LICENSE"), ".")],
    hiddenimports=[*collect_submodules("game"), "pygame_gui"],  # nothing imports it, but it holds the typefaces
    excludes=["tkinter", "PIL", "numpy", "gymnasium", "pettingzoo", "setuptools", "pkg_resources"],
)

# A console program, since the private server talks to the window through its standard streams.
program = EXE(
    PYZ(analysis.pure), analysis.scripts, name="brawl", exclude_binaries=True, hide_console="hide-early"
)
COLLECT(program, analysis.binaries, analysis.datas, name="brawl")
