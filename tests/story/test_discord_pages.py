import logging

import pytest

from campaigns import models
from campaigns.story.discord import client, posts
from tests.archives import exported, unpacked
from tests.discord import ADDRESS, TOKEN, StandIn
from tests.table import Phone, soup_of, text_of, values_of

pytestmark = [pytest.mark.database, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def discord(monkeypatch):
    stand_in = StandIn.install(monkeypatch)
    yield stand_in
    assert (stand_in.in_transaction, stand_in.pings) == ([], [])


@pytest.fixture
def table(ground_zero, discord):
    ground_zero.client.post(ground_zero.url("discord"), {"address": f" <{ADDRESS}> "})
    return ground_zero


def shown_form(table, url, selector="#sharing"):
    form = soup_of(table.client.get(url)).select_one(selector)
    return form["action"], values_of(form)


def post_recap(table):
    return table.client.post(*shown_form(table, table.url("recap")), follow=True)


def lengthen(table, notes):
    for number in range(notes):
        table.post("note", text=f"Note {number} @everyone. " + "Ash falls. " * 150, kind="public")


def statuses(page):
    return [part.text for part in soup_of(page).select(".status")]


def resend(table, page, **more):
    sent = values_of(soup_of(page).select_one("main form")) | more
    return table.client.post(page.request["PATH_INFO"], sent, follow=True)


def test_a_test_a_recap_and_a_badge_arrive_as_they_were_shown(table, discord):
    table.configure(name="@everyone *Ash*")
    table.client.post(*shown_form(table, table.url("discord"), "form[action]"))
    assert statuses(post_recap(table)) == ["Sent"]
    table.client.post(*shown_form(table, f"{table.sheet_url('Mira')}badge/"))
    assert discord.messages == [
        "Radsite can post here for **\\@\u200beveryone \\*Ash\\***.",
        table.recap().strip(),
        table.badge("Mira")["text"].strip(),
    ]


def test_what_is_posted_is_what_was_seen_and_a_double_tap_posts_it_once(table, discord):
    form, seen = shown_form(table, table.url("recap")), table.recap().strip()
    table.post("note", text="Unseen", kind="public")
    first, second = (table.client.post(*form) for _ in range(2))
    assert (discord.messages, first.url) == ([seen], second.url)


def test_each_part_has_its_fate_and_can_be_sent_again_alone(table, discord):
    lengthen(table, 4)
    discord.fail_next("timeout", after=1)
    page = post_recap(table)
    assert statuses(page) == ["Sent", "May have been sent", "Not sent", "Not sent"]
    assert "1 sent, 2 not sent, 1 may have been sent" in text_of(page)
    after = resend(table, page)
    assert statuses(after) == ["Sent", "May have been sent", "Sent", "Sent"]
    assert "\n\n".join(discord.messages) == table.recap().strip()
    assert "this tap sent nothing" in text_of(resend(table, page, part=1))
    assert statuses(resend(table, after, part=1)) == ["Sent"] * 4
    assert discord.messages[4:] == [discord.messages[1]]


def test_a_sending_that_is_cut_off_may_have_been_sent(table, monkeypatch):
    def crash(*_):
        raise SystemExit

    monkeypatch.setattr(client, "send", crash)
    with pytest.raises(SystemExit):
        posts.publish(table.id, models.random_id(), "Recap", "Hello")
    page = table.client.get(table.campaign.discord_posts.get().get_absolute_url())
    assert statuses(page) == ["May have been sent"]


def test_a_text_of_too_many_parts_has_no_button_and_is_refused(table, discord):
    lengthen(table, 21)
    assert "Post to Discord" not in table.client.get(table.url("recap")).text
    assert "too long for Discord" in text_of(post_recap(table))
    assert discord.requests == []


def test_another_address_is_refused_and_kept_in_its_box(table):
    typed = ADDRESS.replace("https", "http")
    page = table.client.post(table.url("discord"), {"address": typed})
    assert soup_of(page).select_one("[name=address]")["value"] == typed
    assert soup_of(page).select(".error")
    assert models.Webhook.objects.get().address == ADDRESS


def test_nothing_is_sent_once_it_is_disconnected(table, discord):
    form = shown_form(table, table.url("recap"))
    table.client.post(table.url("discord"), {"disconnect": ""})
    assert "no Discord channel" in text_of(table.client.post(*form, follow=True))
    assert (discord.requests, models.Webhook.objects.count()) == ([], 0)


def test_the_address_is_in_no_page_export_or_log(table, discord, admin, sign_in, caplog):
    caplog.set_level(logging.DEBUG)
    discord.fail_next("deleted")
    pages = [post_recap(table), Phone(table, "Behzed").get("badge/")]
    pages += [table.client.get(table.url(name)) for name in ("discord", "settings", "dashboard")]
    pages.append(sign_in(admin).get(f"/admin/campaigns/campaign/{table.id}/change/"))
    assert {page.status_code for page in pages} == {200}
    texts = [page.content for page in pages] + list(unpacked(exported(table.campaign)).values())
    assert not any(TOKEN.encode() in text for text in [*texts, caplog.text.encode()])


def test_only_the_latest_posts_are_kept(table, monkeypatch):
    monkeypatch.setattr(posts, "POSTS_KEPT", 2)
    for title in "ABC":
        posts.publish(table.id, models.random_id(), title, "Hello")
    assert {post.title for post in table.campaign.discord_posts.all()} == {"B", "C"}


def test_posting_again_from_the_same_page_says_that_nothing_went_and_offers_to(table, discord):
    lengthen(table, 2)
    form = shown_form(table, table.url("recap"))
    assert "Discord: sent." in text_of(table.client.post(*form, follow=True))
    once = list(discord.messages)
    page = table.client.post(*form, follow=True)
    assert "this tap sent nothing" in text_of(page)
    assert soup_of(page).select_one("#summary").text == "Here is what came of your earlier tap."
    assert discord.messages == once
    again = soup_of(page).find("button", string="Post it again")
    for _ in range(2):
        resend(table, page, **{again["name"]: again["value"]})
        assert discord.messages == once * 2


def test_a_right_to_left_name_is_posted_isolated(table, discord):
    table.add("אבי", con=10)
    table.client.post(*shown_form(table, f"{table.sheet_url('אבי')}badge/"))
    (message,) = discord.messages
    assert message.count("אבי") == message.count("\u2068אבי\u2069") > 0
