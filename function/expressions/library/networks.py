"""`cidrSubnet` and `cidrHost`, as Terraform's `cidrsubnet` and `cidrhost`."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network

from function.expressions.model import EvaluationError
from function.expressions.overloads import define
from function.values.work import spend

# Python would also take a bare address, a netmask and a zone.
_PREFIX = re.compile(r"[0-9a-fA-F:.]{2,45}/[0-9]{1,3}")
_WORK = 70


def _network(name: str, prefix: str) -> IPv4Network | IPv6Network:
    spend(_WORK)
    if _PREFIX.fullmatch(prefix):
        try:
            return ip_network(prefix, strict=False)
        except ValueError:
            pass
    raise EvaluationError(f"{name}() needs a prefix in CIDR notation, such as 10.0.0.0/16 or fd00::/56")


@define("cidrSubnet(string, int, int) -> string")
def _subnet(prefix: str, new_bits: int, number: int) -> str:
    network = _network("cidrSubnet", prefix)
    length = network.prefixlen + new_bits
    if new_bits < 0 or length > network.max_prefixlen:
        raise EvaluationError("cidrSubnet(prefix, newBits, n) needs newBits from 0 to the bits that the prefix leaves")
    if not 0 <= number < 1 << new_bits:
        raise EvaluationError("cidrSubnet(prefix, newBits, n) needs n from 0 to 2^newBits - 1. Use more new bits.")
    return f"{network[number << (network.max_prefixlen - length)]}/{length}"


@define("cidrHost(string, int) -> string")
def _host(prefix: str, number: int) -> str:
    network = _network("cidrHost", prefix)
    if not -network.num_addresses <= number < network.num_addresses:
        raise EvaluationError("cidrHost(prefix, n) was given an n that the prefix has no address for")
    return str(network[number])
