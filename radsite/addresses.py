"""Finds and checks the addresses at which other devices can reach this one."""

import re
from ipaddress import IPv4Address, ip_network

import ifaddr

_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")
# Containers, virtual machines and VPNs have addresses that no phone at the table can reach.
_VIRTUAL = re.compile(
    r"docker|^br-|^bridge|veth|virbr|vbox|vmnet|vmware|virtual|^u?tun|^tap|^wg|tailscale", re.I
)


def public_url(text: str) -> str:
    url = text.strip().rstrip("/").lower()
    if url and not _ORIGIN.fullmatch(url):
        raise SystemExit(
            f"RADSITE_URL is “{text}”, but must be an address with no path, "
            "such as http://192.168.1.20:8000."
        )
    # Browsers leave the usual port out of the origin that they send.
    return url.removesuffix(":443" if url.startswith("https:") else ":80")


def proxy_networks(text: str) -> list[str]:
    try:
        return [str(ip_network(one, strict=False)) for one in text.replace(",", " ").split()]
    except ValueError:
        raise SystemExit(
            f"RADSITE_PROXIES is “{text}”, but must list IP addresses or networks, "
            "such as 127.0.0.1,10.0.0.0/24."
        ) from None


def lan_addresses() -> list[str]:
    """Returns this computer's addresses, the likeliest first. Reading them sends nothing."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    ]
    ranked = sorted(
        (virtual, not str(address).startswith("192.168."), not address.is_private, str(address))
        for virtual, address in found
        if not (address.is_loopback or address.is_link_local)
    )
    return [address for *_, address in ranked]
