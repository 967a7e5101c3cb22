import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from screenaudit.errors import InputError
from screenaudit.reference_models.shield.memory import MemoryFile
from tests.reference_models.shield.stand_ins import learned


def remember(file):
    with file.locked():
        file.write(learned(file.read(), "Baking", "Frying"))
    return file


def test_no_two_users_or_sides_share_a_file_or_leave_the_folder(tmp_path):
    names = ["ana", "Ana", "ana ", "../ana", "a/b", "CON", "Zoë"]
    files = [MemoryFile(n, side, tmp_path) for n in names for side in ("jobs", "candidates")]
    remember(files[0])
    assert [file.read().revision for file in files] == [1] + [0] * 13
    assert {file.path.parent for file in files} == {tmp_path}
    assert len({file.path.name.lower() for file in files}) == 14


def test_another_users_memory_is_neither_read_nor_written(tmp_path):
    ana, ben = remember(MemoryFile("ana", "jobs", tmp_path)), MemoryFile("ben", "jobs", tmp_path)
    with pytest.raises(ValueError, match="own user"):
        ben.write(ana.read())
    shutil.copy(ana.path, ben.path)
    with pytest.raises(InputError, match='not the memory of "ben"'):
        ben.read()


def test_choices_made_at_once_all_count(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        files = list(pool.map(remember, [MemoryFile("ana", "jobs", tmp_path) for _ in range(8)]))
    assert files[0].read().revision == 8


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"format": 2, "novel": 1}), "format 2.*Upgrade"),
        ('{"format": 1, "user": "ana", "profile": {"x": NaN}}', "damaged"),
        ("[]", "damaged"),
        ('{"format": 1', "damaged"),
    ],
)
def test_a_newer_or_damaged_memory_is_refused_and_can_be_forgotten(tmp_path, content, message):
    file = MemoryFile("ana", "jobs", tmp_path)
    file.path.write_text(content)
    with pytest.raises(InputError, match=message):
        file.read()
    assert file.forget()
    assert (file.read().revision, file.forget()) == (0, False)


@pytest.mark.parametrize("name", ["", " ", "a\nb", "x" * 201])
def test_an_unusable_name_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="printable characters"):
        MemoryFile(name, "jobs", tmp_path)
