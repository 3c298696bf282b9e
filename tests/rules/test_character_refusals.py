import json
from contextlib import suppress

import pytest

from rules.errors import RuleError
from rules.importing.characters.draft import RANGES
from rules.importing.characters.reading import read_characters, read_pasted
from rules.importing.files.reading import LARGEST_FILE
from tests.character_files import as_file, beyond, effect, foundry, foundry_actor, foundry_item

PRIVATE = {"success": False, "data": {"serverMessage": "Unauthorized Access Attempt."}}
REFUSED = [
    (b" " * (LARGEST_FILE + 1), "over 10 MB"),
    (b"", "empty"),
    (b"\x89PNG\r\n\x1a\n", "a picture"),
    (b"%PDF-1.7", "a PDF"),
    (b"PK\x03\x04 and no more", "zip file"),
    (b"https://example.com/characters/1", "fetches nothing"),
    (beyond()[:-9], "damaged or cut short"),
    (b"// saved today\n" + beyond(), "at line 1, column 1"),
    (b"[" * 100_000, "nested too deeply"),
    (b"[" + b"9" * 5000 + b"]", "too long"),
    (b"[" + b"{}," * 500_000 + b"{}]", "over 500,000"),
    (b'{"spells": []}', "neither"),
    (as_file(PRIVATE), "Unauthorized Access Attempt.*private"),
    (as_file(foundry_item("Axe", "weapon", equipped=True)), "Foundry item"),
    (as_file({"name": "Heal", "type": "script", "command": "heal()"}), "Foundry macro"),
    (as_file(foundry_actor() | {"type": "group"}), "Foundry group"),
    (as_file(foundry_actor() | {"_stats": {"systemId": "pf2e"}}), "“pf2e” system"),
    (as_file(foundry_actor(stored={"saves": {"fort": 3}}) | {"_stats": {}}), "not from the dnd5e"),
    (as_file(foundry_actor() | {"items": [0] * 5001}), "over 5,000"),
    (as_file([foundry_actor()] * 101), "more than 100"),
    (b"Name,Con\nAda,10\nGuard x100,10", "more than 100"),
    (b"Con,Save\n10,0", "no Name column"),
    (b",,Con,Save\nAda,Bard,10,0", "has no Name column"),
    (b"Name,Con,Save\n", "no characters under it"),
    (b"Name,Class\nAda,Bard", "no column such as Con"),
    (b"Name,Level,School\nLight,0,Evocation", "something else"),
    (b"Name,Qty,Weight\nRope,2,5", "list something else"),
    (b"Once upon a time.", "not a table"),
]


@pytest.mark.parametrize(("file", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_refusal_names_its_cause(file, cause):
    with pytest.raises(RuleError, match=cause):
        read_characters(file)


def test_json_can_be_pasted():
    assert read_pasted(f"```json\n{foundry().decode()}\n```") == read_characters(foundry())


def with_one_value_replaced(document, odd):
    yield odd
    if isinstance(document, dict):
        for key, value in document.items():
            yield from (document | {key: new} for new in with_one_value_replaced(value, odd))
    elif isinstance(document, list):
        for place, value in enumerate(document):
            for new in with_one_value_replaced(value, odd):
                yield [*document[:place], new, *document[place + 1 :]]


@pytest.mark.parametrize("odd", [None, True, -(10**11), float("inf"), "\ud800", [[]], {"a": 1}])
def test_a_value_of_the_wrong_type_never_crashes(odd):
    cloak = foundry_item("Cloak", "equipment", effect("abilities.con.value", "2", 1), equipped=True)
    for document in (json.loads(beyond()), foundry_actor(cloak)):
        for damaged in with_one_value_replaced(document, odd):
            with suppress(RuleError):
                [found] = read_characters(as_file(damaged))
                assert "".join([found.name, *found.workings.values()]).isprintable()
                for key in found.values.keys() & RANGES.keys():
                    assert RANGES[key][0] <= found.values[key] <= RANGES[key][1]
