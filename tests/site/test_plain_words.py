"""Pages use the words that a GM says at the table."""

import re

import pytest
from django.urls import reverse

from campaigns import models
from campaigns.core.presenters.phrases import time_text
from campaigns.homebrew.catalogue.cards import gear_summary
from rules.actions.time import Enter, Wait
from rules.gear import Gear
from rules.homebrew.library import built_in
from rules.units.clock import DAY, HOUR, MINUTE
from tests.table import Phone, Table, soup_of

RETIRED = re.compile(
    r"the GM.s own|film badge|drinks it|yet settled|settled when|settle now|drop the time left"
    r"|\d\w\w mildest|at the mildest|just past a column|hours? \d+ minutes? \d+ round"
    r"|a VTT file knows|or a vehicle.s|raises to the gain|>\s*(Enters|For):?\s*</label",
    re.IGNORECASE,
)


@pytest.mark.slow
def test_no_page_says_a_retired_phrase(gm, player, sign_in):
    table = Table(gm, "ground-zero")
    table.add("Ada", con=30, save=50, player=player)
    ada = table.ids["Ada"]
    table.add("Brick", con=30, save=-20)
    table.add_map()
    table.add_zone("Fields", "low", centre=(500, 300), radius=50)
    table.place((100, 100), "Ada", "Brick")
    table.do(Enter((ada,), "mild"))
    table.do(Wait(19 * HOUR + 52 * MINUTE + 6))
    gm.is_staff = gm.is_superuser = True
    gm.save()
    client = sign_in(gm)
    dashboard = client.get(table.campaign.get_absolute_url())
    assert "19 h 52 min at Mild" in dashboard.text
    assert "Save now" in dashboard.text
    dose = models.Ruleset.objects.get(built_in="wasteland-rads")
    addresses = [
        *(tab["href"] for tab in soup_of(dashboard).select("#panel a[data-tab]")),
        *(table.url(route) for route in ("catalogue", "maps", "recap", "rules")),
        reverse("badge", args=[ada]),
        reverse("admin:campaigns_character_changelist"),
        reverse("admin:campaigns_gear_changelist"),
        reverse("admin:campaigns_ruleset_change", args=[dose.pk]),
    ]
    pages = {address: client.get(address) for address in addresses}
    pages |= {"dashboard": dashboard, "sheet": Phone(table, "Ada").get()}
    assert len(pages) > 20
    assert {page.status_code for page in pages.values()} == {200}
    texts = {name: page.text for name, page in pages.items()}
    texts["verdict"] = table.preview("expose", who=table.who("Brick"), level="high", time="12")
    assert "2 rounds less would be" in texts["verdict"]
    table.sicken("Brick", "low", after=2 * HOUR)
    table.do(Wait(3 * DAY))
    texts["stopped"] = client.get(table.campaign.get_absolute_url()).text
    assert "End it here" in texts["stopped"]
    said = {name: found[0] for name, text in texts.items() if (found := RETIRED.search(text))}
    assert not said


@pytest.mark.parametrize(
    ("rounds", "text"),
    [
        (23, "23 rounds"),
        (10 * MINUTE, "10 minutes"),
        (10 * MINUTE + 2, "10 min 2 rounds"),
        (11 * MINUTE + 2, "11 minutes"),
        (HOUR - 1, "59 minutes"),
        (HOUR + 1, "1 h 1 round"),
        (19 * HOUR + 52 * MINUTE + 6, "19 h 52 min"),
        (2 * DAY + 3 * HOUR + 5 * MINUTE + 1, "2 days 3 h 5 min"),
    ],
)
def test_a_time_keeps_its_odd_rounds_only_where_they_decide_the_severity(rounds, text):
    assert time_text(built_in("ground-zero"), rounds) == text


@pytest.mark.parametrize(
    ("ruleset", "level"),
    [("ground-zero", "Radioactive (Low)"), ("d20-modern-5e", "Moderately radioactive")],
)
def test_a_card_names_a_level_as_the_ruleset_does(ruleset, level):
    idol = Gear("Idol", strength=2, radius=10)
    assert gear_summary(idol, built_in(ruleset)) == f"{level} within 10 feet"
