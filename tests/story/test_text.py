import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaigns.story.discord.text import MOST_UNITS, escaped, split, units

MARKDOWN = MarkdownIt("commonmark").enable(["strikethrough", "table"])
MARKS = [*"\\`*_[]()<>#|~&@!-+=.:/ \n\t1a", "**", "1. ", "&amp;", "@here", "https://", "<@1>"]
marked_up = st.lists(st.sampled_from(MARKS), max_size=12).map("".join)
TOKENS = ["word ", "x", "😀", "\\*", "\\\\", "**Old Mira** ", "Done. ", "\n", "\n\n", " ", "\n- a"]
runs = st.tuples(st.sampled_from(TOKENS), st.sampled_from([1, 1, 3, 150, 700, 2100]))
long_texts = st.lists(runs.map(lambda run: run[0] * run[1]), max_size=8).map("".join)


def without_space(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*a* _b_ `c` ~~d~~ ||e||", r"\*a\* \_b\_ \`c\` \~\~d\~\~ \|\|e\|\|"),
        ("[here](https://example.com)", r"\[here\](https\://example.com)"),
        ("discord.gg/abc", r"discord\.gg/abc"),
        ("# Title", r"\# Title"),
        (">>> quote", r"\>\>\> quote"),
        ("-# small", r"\-\# small"),
        ("  - item", r"\- item"),
        ("+ item", r"\+ item"),
        ("12. item", r"12\. item"),
        ("1) item", r"1\) item"),
        ("<@1> <@&2> <#3> <t:4>", r"\<\@1\> \<\@\&2\> \<\#3\> \<t:4\>"),
        ("@everyone @here", "\\@\u200beveryone \\@\u200bhere"),
        (" two\r\n\tlines\u2028here ", "two lines here"),
    ],
)
def test_markup_is_escaped(text, expected):
    assert escaped(text) == expected


@pytest.mark.parametrize(
    "prose", ["Run, Mira! It's half-lit (DC 15) - or worse.", "3.5 rads at 10:30: 1d6+2 = 5?"]
)
def test_prose_is_left_alone(prose):
    assert escaped(prose) == prose


@given(marked_up.filter(str.strip), st.sampled_from(["", "- ", "Above\n"]))
def test_escaped_text_is_read_back_as_plain_text(text, before):
    blocks = MARKDOWN.parse(before + escaped(text))
    plain_blocks = MARKDOWN.parse(before + "plain")
    assert [block.type for block in blocks] == [block.type for block in plain_blocks]
    (inline,) = [block for block in blocks if block.type == "inline"]
    assert {child.type for child in inline.children} <= {"text", "softbreak"}
    assert inline.children[-1].content.replace("\u200b", "") == " ".join(text.split())


def test_nothing_makes_no_message():
    assert split(" \n ") == []


def test_the_limit_is_counted_in_utf_16_units():
    assert split("x" * 2000 + "\n") == ["x" * 2000]
    assert split("x" * 2001) == ["x" * 2000, "x"]
    assert split("😀" * 1001) == ["😀" * 1000, "😀"]


@pytest.mark.parametrize(
    ("piece", "gap"),
    [
        ("\n".join(["A line."] * 150), "\n\n"),
        (" ".join(["A sentence."] * 100), "\n"),
        ("word " * 240 + "end.", " "),
        ("x" * 1200, " "),
        ("**" + "bold " * 240 + "end**", " "),
    ],
    ids=["paragraph", "line", "sentence", "word", "bold"],
)
def test_what_fits_a_message_is_kept_whole(piece, gap):
    assert split(piece + gap + piece) == [piece, piece]


def test_a_long_paragraph_starts_in_the_room_that_is_left():
    parts = split("# Title\n\nFrom then to now.\n\n## Day 1\n\n" + "- A line of news.\n" * 200)
    assert len(parts) == 2
    assert parts[0].endswith("news.")


@pytest.mark.parametrize(
    "body",
    ["A line.\n" * 100, "A line that is not short.\n" * 77, "x" * 2000, "**" + "x" * 1996 + "**"],
    ids=["paragraph", "paragraph that fits only alone", "word", "bold"],
)
def test_a_heading_goes_with_what_follows_it(body):
    parts = split("x" * 1970 + "\n\n# Book\n\n## Day 2\n\n" + body)
    assert any("# Book\n\n## Day 2\n\n" + body[:5] in part for part in parts)


def test_a_cut_makes_no_list_of_a_dash():
    assert split("x" * 1990 + " something - else") == ["x" * 1990, "something - else"]


def test_an_accent_stays_on_its_letter():
    assert split("x" * 1999 + "e\u0301") == ["x" * 1999, "e\u0301"]


@pytest.mark.parametrize(
    "text",
    ["# h\n" * 900, "# " + "h" * 4000, "**" + "b " * 2000 + "b**", "\u200d" * 4001, "\\" * 4001],
    ids=["headings", "one heading", "bold", "joiners", "backslashes"],
)
def test_what_cannot_be_kept_together_is_still_cut(text):
    parts = split(text)
    assert max(map(units, parts)) <= MOST_UNITS
    assert without_space("".join(parts)) == without_space(text)


@given(long_texts)
def test_parts_fit_lose_nothing_and_cut_no_escape_or_bold(text):
    parts = split(text)
    assert without_space("".join(parts)) == without_space(text)
    for part in parts:
        assert part == part.strip()
        assert 0 < units(part) <= MOST_UNITS
        unescaped = re.sub(r"\\\S", "", part)
        assert "\\" not in unescaped
        assert unescaped.count("**") % 2 == 0
