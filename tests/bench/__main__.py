"""Measure the server over real gRPC, and print Markdown tables. It needs Linux."""

import argparse
import ipaddress
from pathlib import Path

from tests.bench.chart import bar_chart
from tests.bench.section import Bench
from tests.bench.sections import SECTIONS
from tests.bench.servers import Server


def peer(text):
    pid, _, address = text.partition("@")
    host, _, port = address.rpartition(":")
    try:
        local = host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        local = False
    if not (local and port.isdigit() and pid.isdigit()):
        raise argparse.ArgumentTypeError("expected PID@ADDRESS on loopback, such as 4242@127.0.0.1:9443")
    if not Path("/proc", pid).exists():
        raise argparse.ArgumentTypeError(f"there is no process {pid}")
    return int(pid), address


def positive(kind):
    def number(text):
        if not 0 < kind(text) <= 600:
            raise argparse.ArgumentTypeError("expected a number above 0, up to 600")
        return kind(text)

    return number


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="python -m tests.bench",
        description=__doc__,
        epilog="sections:\n" + "\n".join(f"  {name:10}{module.__doc__}" for name, module in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--peer", type=peer, metavar="PID@ADDRESS", help="a running function without TLS, to compare")
    parser.add_argument("--peer-name", default="peer", metavar="NAME", help="what tables and the chart call it")
    parser.add_argument("--go-templating", type=peer, metavar="PID@ADDRESS", help="the same for function-go-templating")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="chart the CPU of the section `requests`")
    parser.add_argument("--seconds", type=positive(float), default=2, help="the length of a round (default: 2)")
    parser.add_argument("--rounds", type=positive(int), default=3, help="figures are medians of these (default: 3)")
    parser.add_argument("--quick", action="store_true", help="only show that it runs; the figures mean nothing")
    arguments = parser.parse_args()
    arguments.sections = arguments.sections or list(SECTIONS)
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"no section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    if arguments.svg and "requests" not in arguments.sections:
        parser.error("--svg needs the section `requests`")
    return arguments


def main():
    arguments = parse_arguments()
    seconds, rounds = (0.05, 1) if arguments.quick else (arguments.seconds, arguments.rounds)
    peers = (arguments.peer_name, arguments.peer), ("function-go-templating", arguments.go_templating)
    bench = Bench(seconds, rounds, arguments.quick, *(where and Server(name, *where) for name, where in peers))
    for name in arguments.sections:
        print(f"## {name}\n\n{SECTIONS[name].__doc__}\n", flush=True)
        for table in SECTIONS[name].run(bench):
            print(table.markdown(), end="\n\n", flush=True)
            if arguments.svg and table.bars:
                arguments.svg.write_text(bar_chart("Server CPU per request", table.bars), encoding="utf-8")


if __name__ == "__main__":
    main()
