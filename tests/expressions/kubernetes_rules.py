"""Rules that use Kubernetes' libraries. tests/real/test_cel_libraries.py sends the same tables to an API server."""

import itertools


def _sorted_by(test, yes, no):
    return [*(test % repr(text) for text in yes), *("!" + test % repr(text) for text in no)]


def _format(name, yes, no):
    return _sorted_by(f"format.{name}().validate(%s).hasValue()", no, yes)


def _url(text, *parts):
    getters = ("getScheme", "getHost", "getHostname", "getPort", "getEscapedPath")
    return " && ".join(f"url({text!r}).{get}() == {part!r}" for get, part in zip(getters, parts, strict=True))


VERSIONS = ["1.0.0-2", "1.0.0-10", "1.0.0-a", "1.0.0-a.1", "1.0.0-a.b", "1.0.0-b", "1.0.0", "1.9.0", "1.10.0"]

TRUE = [
    "[5, 6].all(i, x, x == i + 5) && {'a': 1}.exists(k, v, k == 'a' && v == 1) && [1, 1].existsOne(i, x, i == x)",
    "[5, 6].transformList(i, x, i > 0, x * 2) == [12] && [5, 6].transformMap(i, x, x) == {0: 5, 1: 6}",
    "{'a': 'b'}.transformMapEntry(k, v, {v: k}) == {'b': 'a'}",
    "[1, 2].sum() == 3 && [0.5, 1.0].sum() == 1.5 && [duration('1s'), duration('1m')].sum() == duration('61s')",
    "[1.5].filter(x, x > 2.0).sum() + 0.5 == 0.5",
    "[2, 1, 3].min() == 1 && [1.0, 3.5, 2.0].max() == 3.5 && [1, 1, 2].isSorted() && ![true, false].isSorted()",
    "[1, 2, 1].indexOf(1) == 0 && [1, 2, 1].lastIndexOf(1) == 2 && [1].indexOf(2) == -1",
    "'a1 b22'.find('([a-z])2+') == 'b22' && 'a'.find('b') == '' && 'a1b2'.findAll('[0-9]', 1) == ['1']",
    "'aéb'.findAll('a*') == ['a', '', ''] && size('a'.findAll('a', 0)) == 0",
    "duration('2.5s').getMilliseconds() == 2500",
    *_sorted_by(
        "isURL(%s)",
        ["https://a.b", "/a", "//a b", "*", "mailto:a@b", "a:", "http://", "http://a/b c", "http://é/", "/a?%", "/a#b"],
        ["", "a.b", "../a", ":a", "http://a b", "http://a:b", "http://[::1", "/%zz", "/a\n", "http://a#b", "h://%41"],
    ),
    _url("HTTPS://u:p@Example.com:80/a b/é?q#f", "https", "Example.com:80", "Example.com", "80", "/a%20b/%C3%A9"),
    _url("http://[::1]:8/a%2Fb;c", "http", "[::1]:8", "::1", "8", "/a%2Fb;c"),
    _url("http://a:/%2F !", "http", "a:", "a", "", "//%20%21"),
    _url("//a/b", "", "a", "a", "", "/b"),
    _url("mailto:a@b", "mailto", "", "", "", ""),
    "url('/?a=1&a=b+%41&c&d=;&e=%&&=f#g').getQuery() == {'a': ['1', 'b A'], 'c': [''], '': ['f']}",
    "url('HTTP://a/b c') == url('http://a/b%20c') && url('/a') != url('/a?')",
    *_sorted_by("isQuantity(%s)", ["1", "+.5Ki", "1.", "1e3", "1E", "Mi", "0.1n"], ["", "1K", "1 Gi", "1e", "1GiB"]),
    *_sorted_by(
        "quantity(%s).isInteger()", ["1", "1.5k", "2Gi", "9E", "1e3", "99Ti"], ["1.0", "1000m", "1.5Gi", "10E", "1Pi"]
    ),
    "quantity('1Ki') == quantity('1024') && quantity('0.1n') == quantity('1n') && quantity('9Ei') == quantity('8Ei')",
    "quantity('1Gi').add(quantity('1k')).sub(1).asInteger() == 1073742823 && sign(quantity('-1m')) == -1",
    "!quantity('500m').add(quantity('500m')).isInteger() && quantity('0m').add(1).isInteger()",
    "!quantity('9E').add(quantity('9E')).isInteger() && quantity('1').add(quantity('0m')).isInteger()",
    "quantity('1G').isLessThan(quantity('1Gi')) && quantity('1').compareTo(quantity('999m')) == 1",
    "quantity('0.3').asApproximateFloat() == 0.30000000000000004 && quantity('300m').asApproximateFloat() == 0.3",
    *_sorted_by("isIP(%s)", ["1.2.3.4", "::", "::1.2.3.4"], ["", "01.2.3.4", "1.2.3", "fe80::1%a", "::ffff:c0a8:1"]),
    *_sorted_by("ip.isCanonical(%s)", ["1.2.3.4", "1:0:1:1:1:1:1:1", "1::1:0:0:1:1"], ["FD00::1", "::1.2.3.4"]),
    *_sorted_by(
        "ip(%s).isGlobalUnicast()",
        ["10.0.0.1", "240.0.0.1", "fd00::1"],
        ["0.0.0.0", "255.255.255.255", "127.0.0.2", "224.1.0.1", "169.254.0.1", "::1", "fe80::1", "ff00::"],
    ),
    *_sorted_by("ip(%s).isLinkLocalMulticast()", ["224.0.0.9", "ff02::1", "ff12::1"], ["224.0.1.1", "ff05::1"]),
    "ip('::1').isLoopback() && ip('::').isUnspecified() && ip('febf::').isLinkLocalUnicast() && ip('::').family() == 6",
    *_sorted_by("isCIDR(%s)", ["10.0.0.1/8", "::/0"], ["10.0.0.0", "10.0.0.0/33", "10.0.0.0/08", "1.0.0.0/255.0.0.0"]),
    *_sorted_by("cidr('10.0.0.9/8').containsIP(%s)", ["10.255.0.0"], ["11.0.0.0", "::a00:1"]),
    *_sorted_by("cidr('10.0.0.0/8').containsCIDR(%s)", ["10.1.0.0/8", "10.1.0.0/16"], ["10.0.0.0/7", "::/9"]),
    "string(cidr('10.1.2.3/8').masked()) == '10.0.0.0/8' && cidr('10.1.2.3/8').ip() == ip('10.1.2.3')",
    "!(cidr('1.1.2.3/8') == cidr('1.0.0.0/8')) && cidr('::/5').prefixLength() == 5 && string(ip('0::A')) == '::a'",
    *_sorted_by("isSemver(%s)", ["1.2.3-0a.-+01"], ["1.2", "v1.2.3", "01.2.3", "1.2.3-01", "1.2.3-", "1.2.3+a..b"]),
    *_sorted_by("isSemver(%s, true)", ["v1", "01.02", "1.2.00-a"], ["", "v", "1.2-a", "1..2", " 1", "1.2.3.4"]),
    *(f"semver({low!r}).isLessThan(semver({high!r}))" for low, high in itertools.pairwise(VERSIONS)),
    "semver('1.2.3+a') == semver('1.2.3+b') && semver('v1.02', true).compareTo(semver('1.2.0')) == 0",
    "semver('1.2.3').major() == 1 && semver('1.2.3').minor() == 2 && semver('1.2.3').patch() == 3",
    *_format("dns1123Label", ["1a", "a" * 63], ["", "A", "a-", "a.b", "a" * 64, "a\n"]),
    *_format("dns1123Subdomain", ["a.b", "a" * 64], ["a..b", "a" * 254]),
    *_format("dns1035Label", ["a1"], ["1a"]),
    *_format("dns1123LabelPrefix", ["a-", "a"], ["-", "a.b-"]),
    *_format("qualifiedName", ["A_b", "a.b/C"], ["", "A/b", "a/b/c", "/a", "a" * 64]),
    *_format("labelValue", ["", "A.b"], ["a/b", "-a"]),
    *_format("uri", ["/a"], ["a"]),
    *_format("uuid", ["123e4567-e89b-42d3-a456-426614174000", "0" * 32], ["123"]),
    *_format("byte", ["aGk="], ["aGk", ""]),
    *_format("date", ["2024-02-29"], ["2023-02-29"]),
    *_format("datetime", ["2024-02-29T10:00:00.5+01:00"], ["2024-02-29"]),
    "format.named('uuid').hasValue() && !format.named('other').hasValue()",
]

# Each would be true of any result. It fails, and so refuses the value.
FAILING = [
    "url('a').getHost() != '?'",
    "ip('a').family() > 0",
    "ip.isCanonical('a') in [true, false]",
    "cidr('::/0').containsIP('a') in [true, false]",
    "sign(quantity('a')) < 2",
    "quantity('1.5').asInteger() > 0",
    "semver('1').major() > 0",
    "[1].filter(x, x > 1).max() != 7",
]
