import errno
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import PureWindowsPath

import pytest

from game.client.editor import saving
from game.client.editor.design import Design
from game.client.editor.document import ChangedOnDisk, Document
from game.client.editor.drafts import Draft
from game.common.files import FileError
from game.common.folders import user_folder
from game.sim.catalogue import load_arena, own_folder, own_paths

YARD = Design("Yard").painted({(1, 1): "S"})


def edited(document, mark="#"):
    document.history.change(document.design.painted({(1, 1): "S", (3, 3): mark}), object())
    return document


def saved(name):
    document = edited(Document.new(replace(YARD, name=name)))
    document.save()
    return document


@pytest.mark.parametrize(
    "name",
    [
        "a/b\\c",
        "../../up",
        "..",
        ".hidden",
        "v1.2.",
        "鲤鱼池：２",
        "CON",
        "nul.txt",
        "com1 .x",
        "-x",
        "?",
        'a"*|<>',
    ],
)
def test_any_name_is_kept_and_gets_a_file_that_every_system_takes(name):
    path = saved(name).path
    assert own_paths(".txt") == [path] and load_arena(name).name == name
    assert not PureWindowsPath(path.name).is_reserved() and set(path.name).isdisjoint('<>:"/\\|?*')


def test_a_name_that_is_taken_gets_a_number():
    names = ["Yard", "YARD", "yard", "a/b", "a?b", "Temple", "x" * 24, "x" * 24]
    assert [saved(name).path.stem for name in names] == [
        *("Yard", "YARD 2", "yard 3", "a-b", "a-b 2", "Temple 2", "x" * 24, "x" * 22 + " 2")
    ]


def test_an_own_arena_is_found_by_either_name_but_hides_no_built_in_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "yard").mkdir()
    document = saved("Yard")
    document.history.change(replace(document.design, name="Pond"), object())
    document.save()
    (own_folder() / "lake.txt").write_text(YARD.text)
    assert {load_arena(name).name for name in ("yard", "YARD.txt", "ｙａｒｄ", "pond")} == {"Pond"}
    assert (load_arena("lake").name, load_arena("lake.txt").name) == ("Frozen Lake", "Yard")
    with pytest.raises(FileError, match="did you mean 'Yard'"):
        load_arena("Yardd")


def test_a_new_file_is_made_only_by_saving(tmp_path):
    path = tmp_path / "not yet" / "pond.txt"
    there, own = edited(Document.open(str(path))), edited(Document.open("pond"))
    assert not path.parent.exists() and not there.mistakes
    there.save(), own.save()
    assert load_arena(str(path)).name == "pond" and own.path == own_folder() / "pond.txt"


def test_the_second_of_two_editors_is_stopped_and_replacing_keeps_the_first_ones_work():
    path = saved("Yard").path
    first, second = edited(Document.open("yard"), "O"), edited(Document.open("yard"), "~")
    first.save()
    with pytest.raises(ChangedOnDisk):
        second.save()
    kept = second.save(overwrite=True)
    assert (kept.read_text(), path.read_text()) == (first.design.text, second.design.text)
    assert own_paths(".txt") == [path]


def test_a_file_that_the_editor_cannot_hold_is_kept_when_it_is_saved_over(tmp_path):
    path, text = tmp_path / "wide.txt", ("S" * 70 + "\n") * 70
    path.write_text(text)
    document = Document.open(str(path))
    assert document.save().read_text() == text and load_arena(str(path)).width == 64
    assert document.save() is None


@pytest.mark.parametrize("data", ["name: 鲤鱼池".encode("gbk"), b"." * 20_000, None])
def test_what_cannot_be_opened_is_refused_with_the_cause(tmp_path, data):
    path = tmp_path / "odd.txt"
    path.write_bytes(data) if data else path.mkdir()
    with pytest.raises(FileError, match=r"odd\.txt: is (not UTF-8|longer than|not a file)"):
        Document.open(str(path))


def test_a_failed_save_leaves_no_file_and_the_work_unsaved(monkeypatch):
    def refuse(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    document = edited(Document.new(YARD))
    with pytest.raises(OSError, match="No space"):
        document.save()
    assert document.is_unsaved and not list(own_folder().iterdir())


def test_a_read_only_file_is_not_replaced(monkeypatch):
    document = edited(saved("Yard"), "O")
    monkeypatch.setattr(os, "access", lambda *_arguments: False)  # root may write to anything
    with pytest.raises(PermissionError):
        document.save()
    assert "O" not in "".join(load_arena("yard").rows)


def test_an_arena_that_is_kept_twice_is_one_file():
    other = YARD.painted({(2, 2): "#"})
    assert [saving.keep_arena(design).stem for design in (YARD, other, YARD)] == ["Yard", "Yard 2", "Yard"]


CRASHING = """
import sys
from game.client.editor.document import Document
from game.client.editor.drafts import Draft
draft = Draft(Document.open(sys.argv[1]))
draft.document.history.change(draft.document.design.painted({(5, 5): "K"}), "stroke")
draft.update()
draft._writing.result()
print(flush=True)
input()
"""


def test_a_draft_is_its_editors_until_that_is_killed():
    path = saved("Yard").path
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", CRASHING, str(path)], **pipes) as editor:
        editor.stdout.readline()
        assert Draft.recover() is None
        editor.kill()
    assert Draft.recover(path.with_name("other.txt")) is None
    draft = Draft.recover(path)
    assert draft.document.design.rows[5][5] == "K" and Draft.recover() is None
    draft.document.save()
    draft.close()
    assert load_arena("yard").rows[5][5] == "K" and not list((user_folder() / "drafts").iterdir())


def test_a_version_1_draft_opens_and_any_that_cannot_is_left_alone():
    (folder := user_folder() / "drafts").mkdir(parents=True)
    stored = {"version": 1, "arena": YARD.text, "origin": {"path": "", "digest": "", "keep_old": False}}
    texts = {"good": json.dumps(stored), "later": json.dumps(stored | {"version": 2}), "cut": '{"vers'}
    for name, text in texts.items():
        (folder / f"{name}.json").write_text(text)
    draft = Draft.recover()
    assert draft.document.design == YARD and draft.document.is_unsaved and Draft.recover() is None
    draft.document.save()
    draft.close()
    assert sorted(path.stem for path in folder.iterdir()) == ["cut", "later"]


def test_a_draft_that_cannot_be_written_says_why():
    user_folder().mkdir(exist_ok=True)
    (user_folder() / "drafts").write_text("a file is in the folder's way")
    draft = Draft(edited(Document.new()))
    draft.close()
    assert isinstance(draft.error, OSError) and Draft.recover() is None
