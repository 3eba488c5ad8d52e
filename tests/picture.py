"""The README's pictures, drawn from what the commands print on a terminal. `make generate` runs this."""

import os
import pty
import re
import subprocess
from contextlib import suppress
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.text import Text

from tests.paths import ROOT
from tests.testbed.function import PATCHWORK

REFERENCE = ROOT / "docs/reference"
COLUMNS = 88
COLOURS = {1: "#f47067", 2: "#8ddb8c", 3: "#daaa3f", 6: "#6cb6ff"}
LINE_HEIGHT, WIDTH = 19, 760


def printed(arguments, folder):
    reader, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"COLUMNS": str(COLUMNS)}
    with subprocess.Popen(
        [PATCHWORK, *arguments], cwd=folder, env=environment, stdout=terminal, stderr=subprocess.DEVNULL
    ):
        os.close(terminal)
        output = b""
        with suppress(OSError):  # Linux reports the end of a terminal as an error.
            while chunk := os.read(reader, 4096):
                output += chunk
    os.close(reader)
    return output.decode().splitlines()


def spans(line):
    for text, style, _ in line.render(Console()):
        colour = (
            "#768390" if style and style.dim else COLOURS.get(style and style.color and style.color.number, "#cdd9e5")
        )
        weight = ' font-weight="bold"' if style and style.bold else ""
        yield f'<tspan fill="{colour}"{weight}>{escape(text)}</tspan>'


def picture(folder, *arguments):
    texts = map(Text.from_ansi, [f"$ patchwork {' '.join(arguments)}", *printed(arguments, folder)])
    lines = [line for text in texts for line in text.wrap(Console(), COLUMNS)]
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


def of_explain():
    return picture(
        ROOT / "example/bucket", "explain", "xr.yaml", "composition.yaml", "--xrd", "xrd.yaml", "--resource", "bucket"
    )


def of_simulate():
    """Of the files on its page."""
    page = (REFERENCE / "simulate.md").read_text(encoding="utf-8")
    with TemporaryDirectory() as folder:
        for name, text in re.findall(r"^```yaml file=(\S+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
            Path(folder, name).write_text(text, encoding="utf-8")
        return picture(folder, "simulate", ".")


PICTURES = {REFERENCE / "explain.svg": of_explain, REFERENCE / "simulate.svg": of_simulate}

if __name__ == "__main__":
    for path, draw in PICTURES.items():
        path.write_text(draw(), encoding="utf-8")
