import gzip

import pytest

from campaigns.maps.pictures import kind_of_upload
from rules.errors import RuleError
from rules.importing.characters.reading import read_characters
from rules.importing.rulesets.reading import read_tables

OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
PARTY = "Name\tCon\nZoë d’Arc\t12\n"


@pytest.mark.parametrize(
    ("read", "data", "cause"),
    [
        (read_tables, OFFICE, "password-protected"),
        (read_characters, OFFICE, "old Excel"),
        (read_characters, gzip.compress(b"Name", mtime=0), "compressed archive"),
    ],
    ids=["tables", "characters", "archive"],
)
def test_an_import_names_a_format_that_it_cannot_read(read, data, cause):
    with pytest.raises(RuleError, match=cause):
        read(data)


@pytest.mark.parametrize("title", ["GIFTED", "BMX club", "The wide road"])
def test_a_title_that_starts_like_a_signature_is_text(title):
    assert read_characters(f"{title}\n{PARTY}".encode()) == read_characters(PARTY.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "windows-1252", "utf-16"])
def test_text_is_read_as_spreadsheets_save_it(encoding):
    assert [found.name for found in read_characters(PARTY.encode(encoding))] == ["Zoë d’Arc"]


MAPS = {
    "a TIFF": b"II*\x00",
    "a BMP": b"BM",
    "Photoshop": b"8BPS",
    "AVIF": b"\0\0\0\x1cftypavif",
    "HEIC": b"\0\0\0\x18ftypheic",
    "a video": b"\0\0\0\x20ftypisom",
    "not in a picture format": b"RIFF1234WAVEfmt ",
    "ZIP": b"PK\x03\x04",
}


@pytest.mark.parametrize("cause", MAPS)
def test_a_map_in_another_format_is_refused_by_name(cause):
    with pytest.raises(RuleError, match=cause):
        kind_of_upload(1000, MAPS[cause] + bytes(40))
