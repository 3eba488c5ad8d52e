"""A bar chart as SVG."""

from html import escape

from tests.bench.section import ratio, shown

_WIDTH, _MARGIN, _LEFT, _LONGEST = 720, 24, 170, 410
_BAR, _PITCH, _GAP = 20, 24, 22
_COLOURS = ("#0f766e", "#a8b1bd")
_INK, _FAINT = "#1f2933", "#616e7c"


def bar_chart(title, groups):
    """`groups` holds milliseconds by group and by server. Beside a peer, each group has a scale of its own."""
    servers = list(next(iter(groups.values())))
    note = "Shorter is better." + " Each workload has its own scale." * (len(servers) > 1)
    parts = [_text(_MARGIN, 34, title, size=17, weight="bold"), _text(_MARGIN, 54, note, colour=_FAINT)]
    for row, (server, colour) in enumerate(zip(servers, _COLOURS, strict=False)):
        parts += [_box(500, 23 + 20 * row, 12, 12, colour), _text(518, 34 + 20 * row, server)]
    y, overall = 80, max(max(bars.values()) for bars in groups.values())
    for group, bars in groups.items():
        ours, *others = bars.values()
        longest = max(bars.values()) if others else overall
        parts.append(_text(_MARGIN, y + 15, group, weight="bold"))
        parts += [
            _text(_MARGIN, y + 15 + _PITCH, f"ratio {ratio(each, ours):.1f} : 1", colour=_FAINT) for each in others
        ]
        for value, colour in zip(bars.values(), _COLOURS, strict=False):
            length = max(1, round(_LONGEST * value / (longest or 1)))
            parts += [_box(_LEFT, y, length, _BAR, colour), _text(_LEFT + length + 8, y + 15, f"{shown(value)} ms")]
            y += _PITCH
        y += _GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y}" viewBox="0 0 {_WIDTH} {y}" '
        'role="img" font-family="Helvetica, Arial, sans-serif">'
    )
    # A background of its own keeps it readable on a dark page.
    return "\n".join([opening, f"<title>{escape(title)}</title>", _box(0, 0, _WIDTH, y, "#fff"), *parts, "</svg>\n"])


def _box(x, y, width, height, colour):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="2" fill="{colour}"/>'


def _text(x, y, words, *, size=13, weight="normal", colour=_INK):
    return f'<text x="{x}" y="{y}" font-size="{size}" font-weight="{weight}" fill="{colour}">{escape(words)}</text>'
