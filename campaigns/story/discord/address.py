"""Decides which addresses Radsite will post to. Each is a secret, so no message repeats one."""

import re
from urllib.parse import SplitResult, parse_qs, urlsplit

from django.views.decorators.debug import sensitive_variables

from rules.errors import RuleError

HOST = "discord.com"
LONGEST_ADDRESS = 300
# Discord promises no length for a token. Those that it gives out have 68 characters.
SHORTEST_TOKEN = 60
LONGEST_TOKEN = 128

_OWN_HOSTS = {
    release + domain
    for release in ("", "www.", "ptb.", "canary.")
    for domain in (HOST, "discordapp.com")
}
_VISIBLE_ASCII = re.compile(r"[!-~]+")
_WEBHOOK_PATH = re.compile(r"/api(?:/v\d{1,2})?/webhooks(?:/(.*))?")
_SNOWFLAKE = re.compile(r"[1-9][0-9]{16,19}")
_TOKEN = re.compile(r"[A-Za-z0-9_-]+")
_WHERE = "In Discord, choose Edit Channel, Integrations, Webhooks, then Copy Webhook URL."


@sensitive_variables()
def parse_address(text: str) -> str:
    """Rebuilds an address from its id, token and thread, so that nothing else typed is used."""
    url = _as_url(text)
    _check_origin(url)
    webhook, token = _id_and_token(url.path)
    return f"https://{HOST}/api/webhooks/{webhook}/{token}{_thread_query(url.query)}"


def _as_url(text: str) -> SplitResult:
    text = text.strip()
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1].strip()
    if not text:
        raise RuleError(f"Paste the webhook's address. {_WHERE}")
    if len(text) > LONGEST_ADDRESS:
        raise RuleError("That is too long to be a webhook's address. Paste the address alone.")
    if not _VISIBLE_ASCII.fullmatch(text):
        raise RuleError(f"That has a space or a character that no webhook's address has. {_WHERE}")
    try:
        return urlsplit(text)
    except ValueError:
        raise RuleError(f"That is not a web address. {_WHERE}") from None


def _check_origin(url: SplitResult) -> None:
    host = url.netloc.lower()
    if url.scheme == "http":
        raise RuleError("That address starts with http, which is not encrypted. It must be https.")
    if host == "discord.gg" or (host in _OWN_HOSTS and url.path.startswith("/invite/")):
        raise RuleError(f"That is an invite link, not a webhook's address. {_WHERE}")
    if url.scheme != "https" or not host:
        raise RuleError(f"A webhook's address starts with https://. {_WHERE}")
    if "@" in host:
        raise RuleError("That address has a user name before its host, which Discord's never do.")
    if ":" in host:
        raise RuleError("That address names a port, which Discord's never do.")
    if host not in _OWN_HOSTS:
        raise RuleError(f"That address is on another host. Radsite posts only to {HOST}.")


def _id_and_token(path: str) -> tuple[str, str]:
    if path.startswith("/channels/"):
        raise RuleError(f"That is a link to a channel, not a webhook's address. {_WHERE}")
    found = _WEBHOOK_PATH.fullmatch(path.removesuffix("/"))
    if not found:
        raise RuleError(f"That address is Discord's, but is not a webhook's. {_WHERE}")
    webhook, _, rest = (found[1] or "").partition("/")
    token, slash, suffix = rest.partition("/")
    if suffix in ("slack", "github"):
        raise RuleError(f"Take /{suffix} off the end of the address. It is for another service.")
    if slash:
        raise RuleError(f"That address goes on after the webhook's token. {_WHERE}")
    if len(token) < SHORTEST_TOKEN:
        raise RuleError("That address is cut off before the end of its token. Copy all of it.")
    if not _SNOWFLAKE.fullmatch(webhook):
        raise RuleError(f"The id in that address is not one that Discord gives out. {_WHERE}")
    if len(token) > LONGEST_TOKEN or not _TOKEN.fullmatch(token):
        raise RuleError(f"The token in that address is not one that Discord gives out. {_WHERE}")
    return webhook, token


def _thread_query(query: str) -> str:
    threads = parse_qs(query, keep_blank_values=True).get("thread_id")
    if threads is None:
        return ""
    if len(threads) > 1 or not _SNOWFLAKE.fullmatch(threads[0]):
        raise RuleError("The thread_id must be one thread's id, a number of 17 to 20 digits.")
    return f"?thread_id={threads[0]}"
