import pytest
from django.db import OperationalError

from rules.units.clock import DAY
from tests.table import Table, soup_of, text_of


def log(table, *names, **data):
    return table.post("expose", who=table.who(*names), **data)


def test_the_journal_gives_the_working(ground_zero):
    ground_zero.expose("Behzed", "moderate", 12, save=[13])
    line = ground_zero.shown("#journal li")[0]
    assert line.startswith("Behzed Passed: 15 against DC 15 · Creep +1")
    assert "12 rounds (as 10 minutes) at Moderate → Low · rolled 13 + 2" in line
    assert ground_zero.shown(".row .lines li")[1:3] == [
        "Today’s exposure: Low",
        "12 rounds at Moderate",
    ]


@pytest.mark.parametrize(
    ("time", "rounds"),
    [({"span": "100"}, 100), ({"time": "1h30"}, 900), ({"time": "3", "unit": "10"}, 30)],
)
def test_time_is_a_chip_or_typed(ground_zero, time, rounds):
    assert log(ground_zero, level="mild", **time).status_code == 200
    assert ground_zero.campaign.clock == ground_zero["Mira"].day.totals["mild"] == rounds


def test_the_preview_gives_each_characters_outcome_and_changes_nothing(ground_zero):
    ground_zero.expose("Behzed", "moderate", 12, save=[13])
    before = ground_zero.world
    text = ground_zero.preview("expose", who=ground_zero.who(), level="moderate", time="11")
    assert "Behzed 23 rounds (as 10 minutes) at Moderate → Low → no save: no worse" in text
    assert "Mira 11 rounds (as 10 minutes) at Moderate → Low → DC 15" in text
    assert "1 round less would be Mild sickness" in text
    assert ground_zero.world == before


def test_twelve_taps_and_leave_give_one_save(fifth):
    log(fifth, "Steven", level="moderately-irradiated", span="open")
    for _ in range(12):
        fifth.post("wait", rounds=1)
    assert "against DC" not in fifth.dashboard()
    fifth.post("leave", character=fifth.ids["Steven"])
    assert fifth.dashboard().count("against DC 10") == 1


def test_a_split_party_moves_the_clock_once(ground_zero):
    behzed, mira = ground_zero.who()
    rows = {f"does-{behzed}": "level:mild", f"time-{behzed}": "10 min", f"does-{mira}": "rest:bed"}
    assert "Type a time" in text_of(ground_zero.post("split", **rows))
    ground_zero.post("split", **rows, **{f"time-{mira}": "1 day"})
    assert ground_zero.campaign.clock == DAY
    assert "Behzed: 10 minutes at Mild; Mira: 1 day of bed rest" in ground_zero.dashboard()


@pytest.mark.parametrize(
    ("time", "cause"), [("-3 min", "cannot be negative"), ("9000 years", "at most 10 years")]
)
def test_a_bad_time_is_kept_and_explained(ground_zero, time, cause):
    response = log(ground_zero, level="high", time=time)
    assert response.status_code == 422
    assert cause in text_of(response)
    assert f'value="{time}"' in response.text
    assert ground_zero.campaign.clock == 0


def test_another_campaigns_character_is_refused(ground_zero, outsider):
    other = Table(outsider, "ground-zero")
    other.add("Stranger")
    for tool in ("expose", "correct", "presence"):
        stranger = {"who": other.who(), "character": other.ids["Stranger"], "presence": "absent"}
        response = ground_zero.post(tool, level="high", time="1", **stranger)
        assert "not in this campaign" in text_of(response)
    assert other["Stranger"].active
    assert ground_zero.campaign.clock == 0


def test_a_double_tap_counts_once(ground_zero):
    taps = [log(ground_zero, level="mild", time="12", key="same") for _ in range(2)]
    assert [tap.status_code for tap in taps] == [200, 200]
    assert ground_zero.campaign.clock == 12


def test_a_lock_timeout_is_named(ground_zero, monkeypatch):
    def locked(*_):
        raise OperationalError("database is locked")

    monkeypatch.setattr("campaigns.core.commit.transactions.Attempt.lock", locked)
    response = log(ground_zero, level="mild", time="12")
    assert response.status_code == 503
    assert "busy" in response["Radsite-Failure"]


def test_the_form_works_without_javascript(ground_zero):
    data = {"key": "k", "who": ground_zero.who(), "level": "mild", "span": "10"}
    response = ground_zero.client.post(ground_zero.url("tool", "expose"), data, follow=True)
    assert response.redirect_chain == [(ground_zero.url("dashboard"), 302)]
    assert "1 minute at Mild" in text_of(response)


def test_the_verdict_is_the_worst_and_names_all_whom_it_is_for(ground_zero):
    ground_zero.add("Tam")
    ground_zero.add("Unit 7", immune=True)
    ground_zero.expose("Mira", "moderate", 1)
    preview = ground_zero.open("expose", key="k", who=ground_zero.who(), level="high", span=10)
    gist = soup_of(preview).select_one(".gist").text
    assert gist == "Low sickness · DC 15 for Behzed, Tam and Mira"
