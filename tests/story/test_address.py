import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.story.discord.address import parse_address
from rules.errors import RuleError
from tests.discord import ADDRESS, TOKEN, WEBHOOK

THREAD = "9" * 18


def on(host):
    return ADDRESS.replace("discord.com", host)


@pytest.mark.parametrize(
    "text",
    [
        ADDRESS,
        f" \n{ADDRESS}\r\n",
        f"<{ADDRESS}>",
        f"{ADDRESS}/",
        f"{ADDRESS}?wait=false&thread_name=x#top",
        ADDRESS.replace("/api/", "/api/v10/"),
        *map(on, ["discordapp.com", "ptb.discord.com", "canary.discordapp.com", "Discord.COM"]),
    ],
)
def test_what_discord_copies_comes_to_one_address(text):
    assert parse_address(text) == ADDRESS


def test_a_thread_is_kept():
    assert parse_address(f"{ADDRESS}?a=b&thread_id={THREAD}") == f"{ADDRESS}?thread_id={THREAD}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "Paste the webhook's address"),
        (ADDRESS.replace("https", "http"), "not encrypted"),
        (ADDRESS.replace("https", "ftp"), "starts with https"),
        (ADDRESS.removeprefix("https://"), "starts with https"),
        (on("example.invalid"), "another host"),
        (on("discord.com.example.invalid"), "another host"),
        (on("notdiscord.com"), "another host"),
        (on("cdn.discord.com"), "another host"),
        (on("discord.com."), "another host"),
        (on("example.invalid\\.discord.com"), "another host"),
        (on("example.invalid#.discord.com"), "another host"),
        (on("disc\u043erd.com"), "a character"),
        (on("disc\nord.com"), "a character"),
        (on("[discord.com"), "not a web address"),
        (on("discord.com@example.invalid"), "user name"),
        (on("me:word@discord.com"), "user name"),
        (on("discord.com:443"), "port"),
        (f"https://discord.com/channels/{WEBHOOK}/{THREAD}", "link to a channel"),
        ("https://discord.gg/abc", "invite"),
        ("https://discord.com/invite/abc", "invite"),
        ("https://discord.com/api/users/me", "not a webhook's"),
        (f"{ADDRESS}/slack", "/slack"),
        (f"{ADDRESS}/github/", "/github"),
        (f"{ADDRESS}/../../../users", "goes on"),
        (ADDRESS[:-20], "cut off"),
        (ADDRESS.removesuffix(f"/{TOKEN}"), "cut off"),
        (ADDRESS.replace(WEBHOOK, ".."), "The id"),
        (f"{ADDRESS}%2F..", "The token"),
        (ADDRESS + TOKEN, "The token"),
        (ADDRESS * 3, "too long"),
        (f"{ADDRESS}?thread_id=", "thread_id"),
        (f"{ADDRESS}?thread_id={THREAD}%0A", "thread_id"),
        (f"{ADDRESS}?thread_id={THREAD}&thread_id={THREAD}", "thread_id"),
    ],
)
def test_a_refusal_names_its_cause_and_not_the_address(text, cause):
    with pytest.raises(RuleError, match=cause) as refusal:
        parse_address(text)
    assert TOKEN[:8] not in str(refusal.value)
    assert WEBHOOK not in str(refusal.value)


@given(st.integers(0, len(ADDRESS)), st.text("/\\@:.?#%[]&= \tx1é", max_size=4))
def test_no_slip_leads_away_from_discord(at, slip):
    try:
        address = parse_address(ADDRESS[:at] + slip + ADDRESS[at:])
    except RuleError:
        return
    assert address.startswith("https://discord.com/api/webhooks/")
    assert parse_address(address) == address
