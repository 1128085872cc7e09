"""What counts as one address."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

LOOPBACK = "loopback"


def parse_address(host: str) -> IPv4Address | IPv6Address:
    """Remove an IPv6 zone, and the prefix that a dual-stack listener gives an IPv4 client."""
    address = ip_address(host.partition("%")[0])
    return getattr(address, "ipv4_mapped", None) or address


def network_of(host: str) -> str:
    address = parse_address(host)
    if address.is_loopback:
        return LOOPBACK
    # One IPv6 customer has a whole /64.
    return str(address if address.version == 4 else ip_network((address, 64), strict=False))


def parse_network(text: str) -> str | None:
    """Return the network that the host means by `text`, or None if `text` is no address."""
    try:
        return LOOPBACK if text == LOOPBACK else network_of(text.partition("/")[0])
    except ValueError:
        return None
