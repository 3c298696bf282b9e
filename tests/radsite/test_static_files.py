"""Static files, as a browser that accepts gzip asks for them."""

SCRIPT = "/static/js/live.js"
GZIP = {"Accept-Encoding": "gzip"}


def test_a_file_that_the_browser_has_is_not_sent_again(client, db):
    def status(tag):
        answer = client.get(SCRIPT, headers=GZIP | {"If-None-Match": tag})
        answer.getvalue()
        return answer.status_code

    first = client.get(SCRIPT, headers=GZIP)
    first.getvalue()
    assert first["Content-Encoding"] == "gzip"
    assert (status(first["ETag"]), status('W/"older"')) == (304, 200)


def test_a_range_holds_the_bytes_that_it_names(client, db):
    part = client.get(SCRIPT, headers=GZIP | {"Range": "bytes=5-400"})
    assert part.getvalue() == client.get(SCRIPT).getvalue()[5:401]
