"""A bar chart as SVG."""

from html import escape

from tests.bench.section import ratio, shown

_WIDTH, _MARGIN, _LEFT, _LONGEST = 800, 24, 220, 310
_BAR, _PITCH, _GAP = 20, 24, 22
_COLOURS = ("#0f766e", "#a8b1bd")
_INK, _FAINT = "#1f2933", "#616e7c"


def bar_chart(title, groups):
    """`groups` holds milliseconds by group and by server, ours first. Beside a peer, each group has its own scale."""
    compares = any(len(bars) > 1 for bars in groups.values())
    note = "Shorter is better." + " Each workload has its own scale." * compares
    parts = [_text(_MARGIN, 34, title, size=17, weight="bold"), _text(_MARGIN, 54, note, colour=_FAINT)]
    y, overall = 80, max(max(bars.values()) for bars in groups.values())
    for group, bars in groups.items():
        ours, *others = bars.values()
        longest = max(bars.values()) if compares else overall
        parts.append(_text(_MARGIN, y + 15, group.replace("`", ""), weight="bold"))
        parts += [
            _text(_MARGIN, y + 15 + _PITCH, f"ratio {ratio(each, ours):.1f} : 1", colour=_FAINT) for each in others
        ]
        for (server, value), colour in zip(bars.items(), _COLOURS, strict=False):
            length = max(1, round(_LONGEST * value / (longest or 1)))
            parts.append(_box(_LEFT, y, length, _BAR, colour))
            parts.append(_text(_LEFT + length + 8, y + 15, f"{shown(value)} ms, {server}"))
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
