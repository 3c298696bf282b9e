"""A GM's first evening over real HTTP. Run as a script, it proves an installed command:

python -m tests.radsite.main_job path/to/radsite
"""

import os
import re
import secrets
import subprocess
import sys
from http.cookiejar import CookieJar
from tempfile import TemporaryDirectory
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from bs4 import BeautifulSoup

from tests.pictures import png
from tests.server import free_port, started

PASSWORD = "lead-lined-42"


class Browser:
    def __init__(self, url, *handlers):
        self.url, self.cookies = url, CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies), *handlers)

    def get(self, path):
        with self.opener.open(urljoin(self.url, path)) as response:
            return response.read()

    def page(self, path):
        return BeautifulSoup(self.get(path), "html.parser")

    def post(self, path, **fields):
        """Returns the path that the browser ends up on."""
        token = next(one.value for one in self.cookies if one.name == "radsite_csrf")
        headers = {"Content-Type": "multipart/form-data; boundary=edge", "Origin": self.url}
        fields |= {"csrfmiddlewaretoken": token, "key": secrets.token_hex(8)}
        body = b"".join(map(part, fields, fields.values())) + b"--edge--\r\n"
        with self.opener.open(Request(urljoin(self.url, path), body, headers)) as response:
            return response.url.removeprefix(self.url)


def part(name, value):
    filename, content = ("", value.encode()) if isinstance(value, str) else ("map.png", value)
    head = f'--edge\r\nContent-Disposition: form-data; name="{name}"; filename="{filename}"'
    return head.removesuffix('; filename=""').encode() + b"\r\n\r\n" + content + b"\r\n"


def play(gm, said):
    """Returns the paths of the campaign and of the picture that was uploaded to it."""
    welcome = re.search(r"/welcome/\S+", said)[0]
    gm.get(welcome)
    gm.post(welcome, username="gm", password1=PASSWORD, password2=PASSWORD)
    campaign = gm.post("/example/ground-zero/")
    who = gm.page(f"{campaign}do/expose/").select_one("[name=who]")["value"]
    gm.post(f"{campaign}do/expose/", who=who, level="mild", time="7 rounds")
    map_url = gm.post(f"{campaign}maps/", name="Crater", square="5 ft", picture=png())
    picture = re.search(r"/picture/\w+/\w+/", gm.get(map_url).decode())[0]
    for tag in gm.page(map_url).select("script[src], link[href]"):
        assert gm.get(tag.get("src") or tag["href"])
    assert b"--primary" in gm.get("/static/admin/css/base.css")
    read_guide(gm, campaign)
    check(gm, campaign, picture)
    return campaign, picture


def read_guide(gm, campaign):
    start = gm.page(campaign).select_one("a[aria-label=Guide]")["href"]
    links = gm.page(start).select("#guide-contents a")
    pages = [gm.page(urljoin(start, link["href"])) for link in links]
    pictures = {tag["src"] for page in pages for tag in page.select("article img")}
    assert pictures
    assert all(map(gm.get, pictures))


def check(gm, campaign, picture):
    assert "7 rounds" in gm.page(campaign).select_one("#journal").text
    assert gm.get(picture)[8:12] == b"WEBP"


def prove(command):
    with TemporaryDirectory() as empty:
        here = {"cwd": empty, "env": {"PATH": os.defpath, "RADSITE_DATA": "first"}, "text": True}
        port = free_port()
        serve = [command, "--port", str(port)]
        with started(subprocess.Popen(serve, stdout=subprocess.PIPE, **here), port) as server:
            gm = Browser(server.url)
            made = play(gm, server.said)
            subprocess.run([command, "backup", "all.zip"], check=True, **here)
        here["env"]["RADSITE_DATA"] = "second"
        subprocess.run([command, "restore", "all.zip"], check=True, **here)
        subprocess.run([command, "manage", "check"], check=True, **here)
        with started(subprocess.Popen(serve, stdout=subprocess.PIPE, **here), port):
            check(gm, *made)
    print("The installed command plays, backs up and restores.")


if __name__ == "__main__":
    prove(sys.argv[1])
