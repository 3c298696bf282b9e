"""Importing characters on the GM's page, and a player's own numbers."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from campaigns import models
from rules.actions.correction import Correct
from tests.archives import exported, imported, unpacked
from tests.character_files import beyond, foundry
from tests.played import scene_of
from tests.table import Phone, Table, soup_of, text_of, values_of

CELLS = "Name\tCon\tSave\nIlse\t14\t+5\nDrover x3\t10\t0\n"


def uploads(*contents):
    return [SimpleUploadedFile(f"file{n}.json", content) for n, content in enumerate(contents)]


def preview(table, *files, pasted=""):
    sent = {"files": uploads(*files), "pasted": pasted}
    return table.client.post(table.url("import-characters"), sent)


def accept(table, page, **changes):
    sent = values_of(soup_of(page).select_one("#preview"))
    sent |= {name.replace("_", "-", 1): value for name, value in changes.items()}
    return table.client.post(table.url("import-characters"), sent, follow=True)


def party(table):
    return {one.name: one for one in table.world.party}


def test_several_files_come_in_as_one_action_with_their_working(fifth):
    page = preview(fifth, beyond(), foundry("Orla"), pasted=CELLS)
    assert "+7 = Con +3, proficiency +3, Warding cloak +1" in text_of(page)
    assert len(party(fifth)) == 2
    done = accept(fifth, page, c2_save="−1")
    assert "Added Brenna Slagfoot, Orla, Ilse and Drover × 3." in text_of(done)
    brenna = party(fifth)["Brenna Slagfoot"]
    assert (brenna.stats.save, brenna.stats.poison, brenna.stats.advantage) == (
        7,
        "resistant",
        True,
    )
    assert (party(fifth)["Ilse"].stats.save, party(fifth)["Drover 3"].crowd) == (-1, "Drover")
    fifth.undo()
    assert list(party(fifth)) == ["Steven", "Ada"]


def test_a_double_tap_imports_once(fifth):
    page = preview(fifth, pasted=CELLS)
    accept(fifth, page)
    assert "Already done" in text_of(accept(fifth, page))
    assert len(party(fifth)) == 6


def test_a_level_up_updates_the_same_character_and_keeps_their_sickness(fifth):
    accept(fifth, preview(fifth, beyond(level=5)), c0_exhaustion=1)
    fifth.ids["Brenna"] = party(fifth)["Brenna Slagfoot"].id
    fifth.expose("Brenna", "moderately-irradiated", 12, save=[1, 1])
    fifth.post("edit", character=fifth.ids["Brenna"], name="Brenna", con=16, save=7, immune=1)
    before = fifth["Brenna"]
    page = preview(fifth, beyond(level=9))
    assert "Was +7. +8 =" in text_of(page)
    assert "Check that this is Brenna." in text_of(page)
    assert "Updated Brenna." in text_of(accept(fifth, page))
    after = fifth["Brenna"]
    assert (after.stats.level, after.stats.save, after.stats.immune) == (9, 8, True)
    assert (after.exhaustion, after.symptoms, after.day) == (3, before.symptoms, before.day)
    assert "nothing was changed" in text_of(accept(fifth, preview(fifth, beyond(level=9))))


def test_a_crowd_is_updated_and_grows_but_is_never_doubled(fifth):
    accept(fifth, preview(fifth, pasted="Name,Con,Save,Exhaustion\nDrover x3,10,0,1"))
    accept(fifth, preview(fifth, pasted="Name,Con\ndrover x4,12"))
    drovers = fifth.world.members("Drover")
    assert [(one.stats.con, one.exhaustion) for one in drovers] == [(12, 1)] * 3 + [(12, 0)]


def test_nothing_else_of_a_file_is_stored(fifth):
    document = json.loads(foundry("Orla")) | {"flags": {"diary": "A private diary"}}
    accept(fifth, preview(fifth, beyond(), json.dumps(document).encode()))
    stored = b"".join(unpacked(exported(fifth.campaign)).values())
    assert b"Orla" in stored
    assert not any(text in stored for text in (b"diary", b"Warding", b"file0"))


def test_what_is_missing_is_flagged_and_a_refusal_keeps_what_was_typed(fifth):
    page = preview(fifth, beyond(), pasted="Name,Con\nIlse,14")
    assert "A new character needs this." in text_of(page)
    refused = accept(fifth, page, c0_con=17)
    assert "Nothing was imported. Look at Ilse." in text_of(refused)
    assert "Warding cloak +1" in text_of(refused)
    assert len(party(fifth)) == 2
    accept(fifth, refused, c1_target="skip")
    assert {name: one.stats.con for name, one in party(fifth).items()}.get("Brenna Slagfoot") == 17
    assert "Ilse" not in party(fifth)


@pytest.mark.parametrize(
    ("pasted", "changes", "cause"),
    [
        ("Name,Con,Save\nIlse,9,1\nILSE,9,1", {}, "here twice"),
        ("Name,Con,Save\nAda,9,1", {"c0_target": "new"}, "Ada is in the party already"),
        ("Name,Con,Save\nAda x4,9,1", {}, "Ada is one character, and not a crowd"),
        ("Name,Con,Save\nIlse,9,1", {"c0_target": "skip"}, "Everyone is left out"),
        ("Name,Con,Save\nIlse,9,1", {"c0_con": "100"}, "from 1 to 99"),
        ("Name,Con,Save\nIlse,9,1\nOx x99,9,1", {"c1_count": "99"}, "at most 100 characters"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(fifth, pasted, changes, cause):
    entries = fifth.campaign.cursor
    refused = accept(fifth, preview(fifth, pasted=pasted), **changes)
    assert (refused.status_code, fifth.campaign.cursor) == (422, entries)
    assert cause in text_of(refused)


def test_a_bad_file_is_named_and_the_others_are_still_read(fifth):
    page = text_of(preview(fifth, b"{" + b" " * (10 * 2**20), beyond()))
    assert "file0.json" in page
    assert "10 MB" in page
    assert "From D&D Beyond" in page
    refused = preview(fifth, pasted="just some words")
    assert (refused.status_code, soup_of(refused).textarea.text) == (422, "just some words")


def test_an_import_that_kills_says_so(ground_zero):
    ground_zero.do(Correct(ground_zero.ids["Mira"], numbers={"damage": 9}))
    done = accept(ground_zero, preview(ground_zero, pasted="Name,Con\nMira,8"))
    assert "Updated Mira. The new numbers killed Mira." in text_of(done)
    assert ("Cause", "Not given") in ground_zero.badge("Mira")["record"].certificate


def test_it_waits_for_owed_dice(ground_zero):
    ground_zero.configure(dice="gm")
    page = preview(ground_zero, pasted=CELLS)
    ground_zero.expose("Mira", "moderate", 12)
    assert "Dice are still owed" in text_of(accept(ground_zero, page))


def test_advantage_against_poison_is_not_taken_for_advantage_against_rads(gm):
    table = Table(gm, "wasteland-rads")
    accept(table, preview(table, beyond()))
    (brenna,) = table.world.party
    assert (brenna.stats.save, brenna.stats.advantage, brenna.stats.poison) == (7, False, "normal")


def test_a_ruleset_with_no_saves_asks_for_none(gm):
    table = Table(gm, "wasteland-rads")
    page = preview(table, pasted="Name,Con\nWren,12")
    assert "to check" not in text_of(page)
    accept(table, page)
    table.post("add", name="Moss", con=9)
    assert [(one.name, one.stats.save) for one in table.world.party] == [("Wren", 0), ("Moss", 0)]


def test_a_newcomers_row_says_that_they_have_no_token(fifth):
    fifth.add_map()
    assert "no token" not in fifth.dashboard()
    fifth.place((0, 0))
    accept(fifth, preview(fifth, pasted=CELLS))
    assert fifth.shown("#party > .row > .now")[2:] == ["Well no token", "Nobody sick no token"]


def test_an_import_survives_an_archive(fifth, gm):
    accept(fifth, preview(fifth, pasted=f"{CELLS}Ada\t15\t5"))
    copy = scene_of(imported(exported(fifth.campaign), gm))
    assert [one.stats for one in copy.world.party] == [one.stats for one in fifth.world.party]
    steps = copy.last_entry.action["steps"]
    assert steps[0]["id"] == copy.world.party[2].id


def send_numbers(phone, page=None, **typed):
    sent = values_of(soup_of(page or phone.get("numbers/")).select_one("#numbers"))
    sent |= {f"own-{name}": value for name, value in typed.items()}
    return phone.client.post(f"{phone.url}numbers/", sent, follow=True)


def test_a_players_numbers_wait_for_the_gm(fifth):
    phone = Phone(fifth, "Steven")
    assert "You have asked to update the sheet" in text_of(send_numbers(phone, save="+3", con=12))
    assert fifth["Steven"].stats.save == 1
    fifth.post("edit", character=fifth.ids["Steven"], name="Steven", con=12, save=1, ac=15)
    assert "asks to update the sheet: save bonus +1 to +3." in fifth.dashboard()
    fifth.press("Accept")
    assert (fifth["Steven"].stats.save, fifth["Steven"].stats.ac) == (3, 15)
    assert "You have asked" not in phone.text()


def test_a_player_imports_their_own_row_and_the_gm_can_decline(fifth):
    phone = Phone(fifth, "Steven")
    page = phone.client.post(f"{phone.url}numbers/", {"pasted": f"{CELLS}steven\t18\t6"})
    send_numbers(phone, page)
    assert "Con 12 to 18, save bonus +1 to +6." in fifth.dashboard()
    fifth.press("Decline")
    assert "declined your request to update the sheet" in phone.text()
    refused = phone.client.post(f"{phone.url}numbers/", {"pasted": CELLS})
    assert "none is called Steven" in text_of(refused)


def test_a_player_can_neither_see_nor_ask_for_what_is_the_gms(ground_zero, gm):
    phone = Phone(ground_zero, "Behzed")
    assert "Creep" not in phone.text("numbers/")
    assert "at least one number" in text_of(send_numbers(phone, immune="yes", name="Zed"))
    assert "from 1 to 99" in text_of(send_numbers(phone, con=0))
    ground_zero.post("presence", character=ground_zero.ids["Behzed"], presence="absent")
    send_numbers(phone, level=4, immune="yes")
    copy = imported(exported(ground_zero.campaign), gm)
    (request,) = models.Character.objects.get(campaign=copy, name="Behzed").requests
    assert request["values"] == {"level": 4}


def test_the_command_imports_into_a_campaign_and_refuses_what_needs_a_look(fifth, tmp_path, capsys):
    file = tmp_path / "party.csv"
    for text, cause in (
        ("Name,Con\nIlse,14", "Ilse, Constitution save: A new character needs this."),
        ("Name,Con\nAda Two,9", "Check that this is Ada."),
    ):
        file.write_text(text)
        with pytest.raises(CommandError, match=cause):
            call_command("import_characters", file, "--campaign", "ashfall")
    file.write_text("Name,Con,Save,GM's own\nIlse,14,2,yes\nAda,9,,\nOx,9,0,no")
    call_command("import_characters", file, "--campaign", "ashfall")
    assert capsys.readouterr().out.endswith("Added Ilse and Ox. Updated Ada.\n")
    assert [
        (one.stats.con, one.stats.save, one.stats.gms_own) for one in fifth.world.party[1:]
    ] == [
        (9, 4, False),
        (14, 2, True),
        (9, 0, False),
    ]


@pytest.mark.parametrize("spelling", ["Ka’el Rémy", "ka'el Re\u0301my"])
def test_another_spelling_of_a_name_is_the_same_character(fifth, spelling):
    fifth.add("Ka'el Rémy", con=12, save=1)
    accept(fifth, preview(fifth, pasted=f"Name,Con,Save\n{spelling},14,6"))
    assert [one.stats.save for one in fifth.world.party] == [1, 4, 6]
    assert fifth.world.party[2].name == "Ka'el Rémy"


def test_a_first_name_is_taken_for_the_whole_name_and_flagged(fifth):
    fifth.add("Brenna Slagfoot", con=16, save=7)
    page = preview(fifth, pasted="Name,Con,Save\nBrenna,16,8")
    assert "Check that this is Brenna Slagfoot." in text_of(page)
    assert "Updated Brenna Slagfoot." in text_of(accept(fifth, page))


def test_an_update_that_renames_says_so(fifth):
    page = preview(fifth, pasted="Name,Con,Save\nAdda,14,4")
    assert "Renamed Ada to Adda." in text_of(accept(fifth, page, c0_target=fifth.ids["Ada"]))


def test_an_update_that_is_turned_into_a_newcomer_has_all_that_the_file_gave(fifth):
    page = preview(fifth, pasted="Name,Con,Save,Exhaustion,GM's own\nAda,15,5,2,yes")
    accept(fifth, page, c0_target="new", c0_name="Twin")
    twin = party(fifth)["Twin"]
    assert (twin.numbers["exhaustion"], twin.stats.gms_own) == (2, True)


def test_the_preview_warns_of_a_name_that_one_of_a_crowd_has(fifth):
    fifth.add_crowd("Guard", 3, con=10, save=0)
    page = preview(fifth, pasted="Name,Con,Save\nGuard 2,15,5")
    assert "Guard 2 is in the party already." in text_of(page)


@pytest.mark.parametrize(
    ("columns", "has_advantage"),
    [("Advantage vs poison,Notes", False), ("Advantage vs radiation,Poison", True)],
)
def test_a_heading_says_what_an_advantage_is_against(gm, columns, has_advantage):
    table = Table(gm, "wasteland-rads")
    accept(table, preview(table, pasted=f"Name,Con,{columns}\nWren,12,yes,normal"))
    assert table.world.party[0].stats.advantage == has_advantage


def test_a_second_request_keeps_the_numbers_of_the_first(fifth):
    phone = Phone(fifth, "Steven")
    send_numbers(phone, save="+3")
    send_numbers(phone, speed=35)
    fifth.press("Accept")
    assert (fifth["Steven"].stats.save, fifth["Steven"].stats.speed) == (3, 35)


def test_a_player_finds_their_row_under_their_whole_name(fifth):
    phone = Phone(fifth, "Steven")
    page = phone.client.post(f"{phone.url}numbers/", {"pasted": f"{CELLS}Steven Marsh\t18\t6"})
    assert "From a table: Steven Marsh" in text_of(page)


def test_the_command_overwrites_nothing_with_a_flagged_number(ground_zero, tmp_path):
    file = tmp_path / "party.csv"
    file.write_text("Name,Con,Save\nMira,2,4")
    with pytest.raises(CommandError, match="Mira, Con: A Con of 2 is so low"):
        call_command("import_characters", file, "--campaign", "ashfall")
    assert ground_zero["Mira"].stats.con == 13


def test_the_command_tells_what_it_did_beside_its_json(fifth, tmp_path, capsys):
    file = tmp_path / "party.csv"
    file.write_text("Name,Con,Save\nAda,9,4")
    call_command("import_characters", file, "--campaign", "ashfall", "--json")
    printed = capsys.readouterr()
    assert (json.loads(printed.out)[0]["con"], printed.err) == (9, "Updated Ada.\n")
