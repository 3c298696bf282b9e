import csv
import io

import pytest
from django.urls import reverse

from campaigns import models
from campaigns.core.commit import play
from rules.actions.time import Wait
from tests.played import play_on, played_example
from tests.table import text_of

pytestmark = pytest.mark.database


def rows_of(table):
    text = table.client.get(table.url("journal-csv")).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_the_csv_gives_the_working_of_what_is_in_force(fifth):
    fifth.expose("Ada", "moderately-irradiated", 12, save=[2])
    fifth.do(Wait(1))
    play.undo(fifth.submission(), fifth.do(Wait(2)).pk)
    rows = {row["Kind"]: row for row in rows_of(fifth)}
    assert rows["save"]["Working"] == "Failed: 6 against DC 10 (rolled 2 + 4)"
    assert rows["exhausted"]["Character"] == "Ada"
    assert int(rows["exhausted"]["Exhaustion"]) == fifth["Ada"].exhaustion > 0
    assert rows[""]["Action"] == "Wait 1 round"


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "007", "1/2", "TRUE"])
def test_a_name_stays_text_in_a_spreadsheet(fifth, name):
    fifth.add(name)
    fifth.add('Zoë "Z", Jr')
    assert [row["Character"] for row in rows_of(fifth)[-2:]] == [f"'{name}", 'Zoë "Z", Jr']


def test_deleting_asks_for_the_name_and_spares_the_rest(
    meridian, gm, sign_in, media, django_capture_on_commit_callbacks
):
    other, client = played_example(gm, "ground-zero"), sign_in(gm)
    url = reverse("delete-campaign", args=[meridian.pk])
    assert "Nothing was deleted" in text_of(client.post(url, {"name": "Meridian"}))
    assert models.Campaign.objects.count() == 2
    with django_capture_on_commit_callbacks(execute=True):
        client.post(url, {"name": "meridian station "})
    assert list(models.Campaign.objects.all()) == [other]
    assert not models.Entry.objects.exclude(campaign=other).exists()
    assert [path.name for path in media.iterdir()] == [other.map_set.get().picture]
    assert gm.gear_set.count() == 2
    play_on(other)
