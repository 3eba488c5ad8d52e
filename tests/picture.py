"""The README's picture, drawn from what the command prints on a terminal. `make generate` runs this."""

import os
import pty
import subprocess
from contextlib import suppress
from html import escape

from rich.console import Console
from rich.text import Text

from tests.paths import ROOT
from tests.testbed.function import PATCHWORK

PICTURE = ROOT / "docs/reference/explain.svg"
ARGUMENTS = ["explain", "xr.yaml", "composition.yaml", "--xrd", "xrd.yaml", "--resource", "bucket"]
COLOURS = {1: "#f47067", 2: "#8ddb8c", 3: "#daaa3f", 6: "#6cb6ff"}
LINE_HEIGHT, WIDTH = 19, 760


def printed():
    reader, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"COLUMNS": "88"}
    with subprocess.Popen([PATCHWORK, *ARGUMENTS], cwd=ROOT / "example/bucket", env=environment, stdout=terminal):
        os.close(terminal)
        output = b""
        with suppress(OSError):  # Linux reports the end of a terminal as an error.
            while chunk := os.read(reader, 4096):
                output += chunk
    os.close(reader)
    return output.decode().splitlines()


def spans(line):
    for text, style, _ in Text.from_ansi(line).render(Console()):
        colour = (
            "#768390" if style and style.dim else COLOURS.get(style and style.color and style.color.number, "#cdd9e5")
        )
        weight = ' font-weight="bold"' if style and style.bold else ""
        yield f'<tspan fill="{colour}"{weight}>{escape(text)}</tspan>'


def picture():
    lines = [f"$ patchwork {' '.join(ARGUMENTS)}", *printed()]
    height = LINE_HEIGHT * (len(lines) + 1)
    rows = "".join(
        f'<text x="16" y="{LINE_HEIGHT * number + 5}" xml:space="preserve">{"".join(spans(line))}</text>\n'
        for number, line in enumerate(lines, 1)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-size="13" '
        f'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">\n'
        f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#22272e"/>\n{rows}</svg>\n'
    )


if __name__ == "__main__":
    PICTURE.write_text(picture(), encoding="utf-8")
