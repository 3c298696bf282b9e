"""Visits through a proxy or a tunnel of the user's own."""

import pytest

from tests.online.cloudflare import local_caller
from tests.server import serving
from tests.table import soup_of, text_of


@pytest.mark.slow
def test_an_unknown_address_gets_a_plain_page_and_one_line_in_the_log(tmp_path, capfd):
    with serving(tmp_path) as server:
        stranger = local_caller(server, Host="table.example", **{"X-Forwarded-Proto": "https"})
        answers = [stranger.get(path) for path in ("/", "/favicon.ico", "/login/")]
        assert stranger.get("/static/css/base.css").status == 200
    assert {answer.status for answer in answers} == {400}
    (line,) = capfd.readouterr().err.splitlines()
    for told in (line, answers[0].content.decode()):
        assert all(word in told for word in ("https://table.example", "RADSITE_URL", "--online"))
        assert "ALLOWED_HOSTS" not in told


@pytest.mark.parametrize("host", ["<b>bold</b>", "a" * 300, "two words", "0123abcd.invalid"])
def test_a_malformed_or_secret_address_is_not_repeated(client, host):
    answer = client.get("/", headers={"Host": host})
    assert soup_of(answer).h1.text == "Radsite does not know this address"
    assert "RADSITE_URL=" not in text_of(answer)


@pytest.mark.slow
def test_no_shared_cache_may_keep_the_journal(ground_zero):
    answer = ground_zero.client.get(ground_zero.url("journal-csv"))
    assert "private" in answer["Cache-Control"]
    assert "public" in ground_zero.client.get("/static/css/base.css")["Cache-Control"]
