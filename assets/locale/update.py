"""Brings each catalogue in line with the source, compiles it, and lists what is still untranslated.

Run `python assets/locale/update.py`, fill in the empty entries of `brawl.po`, and run it again.
"""

import io
import tomllib
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_dir

from game.bots.names import MANNERS, SCHOOLS, SPARE_NAME

LOCALE = Path(__file__).resolve().parent
SOURCE = LOCALE.parents[1] / "game"
SLOTS = ("attack", "skill", "special")


def source_messages() -> list[str]:
    """Every `_("...")` and `N_("...")`, the words of bots' names, and the characters' and enemies' texts."""
    found = extract_from_dir(SOURCE, keywords={"_": None, "N_": None})
    marked = [str(message) for _file, _line, message, *_rest in found]
    characters = tomllib.loads((LOCALE.parent / "characters.toml").read_text(encoding="utf-8"))["character"]
    for name, character in characters.items():
        abilities = (character[slot] for slot in SLOTS)
        marked += [
            name.title(),
            character["about"],
            *(a[key] for a in abilities for key in ("name", "about")),
        ]
    enemies = tomllib.loads((LOCALE.parent / "enemies.toml").read_text(encoding="utf-8"))["enemy"]
    for enemy in enemies.values():
        marked += [enemy["title"], enemy["about"], *(enemy[slot]["name"] for slot in SLOTS if slot in enemy)]
    return list(dict.fromkeys([*marked, *MANNERS.split(), *SCHOOLS.split(), SPARE_NAME]))


def read(path: Path) -> Catalog:
    return pofile.read_po(io.StringIO(path.read_text(encoding="utf-8-sig")))


def update(path: Path) -> list[str]:
    """Returns the messages that have no translation."""
    catalogue = read(path)
    translations = {message.id: message.string for message in catalogue if message.id}
    for message in translations:
        catalogue.delete(message)
    for message in source_messages():
        catalogue.add(message, translations.get(message, "")).flags.clear()
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=0)
    with path.with_suffix(".mo").open("wb") as file:
        mofile.write_mo(file, catalogue)
    return [str(message.id) for message in catalogue if not message.string]


if __name__ == "__main__":
    for path in sorted(LOCALE.glob("*/LC_MESSAGES/brawl.po")):
        for message in update(path):
            print(f"{path.parents[1].name}: untranslated: {message}")
