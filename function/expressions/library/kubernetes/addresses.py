"""Kubernetes' IP addresses and CIDRs."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from function.expressions.kinds import Opaque
from function.expressions.library.kubernetes.parsed import define_parser
from function.expressions.overloads import define
from function.values.work import spend

# Python would also take a zone.
_ADDRESS = re.compile("[0-9a-fA-F:.]{2,45}")
_LENGTH = re.compile("0|[1-9][0-9]{0,2}")
_WORK = 20


@dataclass(frozen=True)
class IP(Opaque):
    KIND = "IP"
    TYPE = "net.IP"

    address: IPv4Address | IPv6Address

    def text(self) -> str:
        spend(_WORK)
        return str(self.address)


@dataclass(frozen=True)
class CIDR(Opaque):
    KIND = "CIDR"
    TYPE = "net.CIDR"

    ip: IP
    """As written: its bits past the prefix need not be zero."""
    length: int

    def text(self) -> str:
        return f"{self.ip.text()}/{self.length}"

    def masked(self) -> "CIDR":
        spend(4)
        address = self.ip.address
        spare = address.max_prefixlen - self.length
        return CIDR(IP(type(address)(int(address) >> spare << spare)), self.length)

    def contains_ip(self, ip: IP) -> bool:
        mine, other = self.ip.address, ip.address
        return mine.version == other.version and not (int(mine) ^ int(other)) >> (mine.max_prefixlen - self.length)

    def contains_cidr(self, other: "CIDR") -> bool:
        return self.length <= other.length and self.contains_ip(other.ip)


def _parse_ip(text: str) -> IP | None:
    spend(_WORK)
    if not _ADDRESS.fullmatch(text):
        return None
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return None if isinstance(address, IPv6Address) and address.ipv4_mapped is not None else IP(address)


def _parse_cidr(text: str) -> CIDR | None:
    address, _, length = text.partition("/")
    ip = _parse_ip(address)
    return (
        CIDR(ip, int(length)) if ip and _LENGTH.fullmatch(length) and int(length) <= ip.address.max_prefixlen else None
    )


_ip = define_parser("ip", "isIP", IP, _parse_ip, "an address such as 10.0.0.1 or fd00::1, and not an IPv4-mapped one")
_cidr = define_parser("cidr", "isCIDR", CIDR, _parse_cidr, "a prefix such as 10.0.0.0/16 or fd00::/56")

define("ip.isCanonical(string) -> bool")(lambda text: _ip(text).text() == text)
define("<IP>.family() -> int")(lambda ip: ip.address.version)
define("<IP>.isUnspecified() -> bool")(lambda ip: ip.address.is_unspecified)
define("<IP>.isLoopback() -> bool")(lambda ip: ip.address.is_loopback)
define("<IP>.isLinkLocalUnicast() -> bool")(lambda ip: ip.address.is_link_local)
define("<CIDR>.ip() -> IP")(lambda cidr: cidr.ip)
define("<CIDR>.prefixLength() -> int")(lambda cidr: cidr.length)
define("<CIDR>.masked() -> CIDR")(CIDR.masked)
define("<CIDR>.containsIP(IP) -> bool")(CIDR.contains_ip)
define("<CIDR>.containsIP(string) -> bool")(lambda cidr, text: cidr.contains_ip(_ip(text)))
define("<CIDR>.containsCIDR(CIDR) -> bool")(CIDR.contains_cidr)
define("<CIDR>.containsCIDR(string) -> bool")(lambda cidr, text: cidr.contains_cidr(_cidr(text)))


@define("<IP>.isLinkLocalMulticast() -> bool")
def _is_link_local_multicast(ip: IP) -> bool:
    octets = ip.address.packed
    return octets[:3] == bytes((224, 0, 0)) if ip.address.version == 4 else octets[0] == 0xFF and octets[1] & 0xF == 2


@define("<IP>.isGlobalUnicast() -> bool")
def _is_global_unicast(ip: IP) -> bool:
    """Unlike Python's `is_global`, true of private addresses too."""
    spend(4)
    address = ip.address
    is_broadcast = address.packed == b"\xff" * 4
    return not (
        is_broadcast or address.is_unspecified or address.is_loopback or address.is_multicast or address.is_link_local
    )
