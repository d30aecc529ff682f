"""Coverage-guided fuzzing of every parser of ours. Needs atheris, which is no dependency of the project.

    python -m tests.benchmarks.fuzz [--seconds 20] [PARSER ...]

An input that breaks a parser is left in the current folder, as crash-*.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["game", "net"]):
    from tests.support.parsers import samples


def fuzz(parse, seconds):
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(samples()[parse]):
            Path(corpus, str(number)).write_bytes(sample)
        # libFuzzer ends the process that it runs in, so each parser has its own.
        command = [
            sys.executable,
            "-m",
            __spec__.name,
            parse.__name__,
            f"--corpus={corpus}",
            f"--seconds={seconds}",
        ]
        run = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        )
    done = re.search(r"Done (\d+) runs", run.stdout)
    print(
        f"{parse.__name__}: {f'{int(done[1]):,} inputs, no fault' if done else run.stdout[-3000:]}",
        flush=True,
    )
    return bool(done)


def main():
    by_name = {parse.__name__: parse for parse in samples()}
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("parsers", nargs="*", default=list(by_name), help=", ".join(by_name))
    parser.add_argument("--seconds", type=int, default=20, help="for each parser")
    parser.add_argument("--corpus", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.corpus:
        flags = [f"-max_total_time={options.seconds}", "-timeout=10", "-rss_limit_mb=1024"]
        atheris.Setup([sys.argv[0], options.corpus, *flags], by_name[options.parsers[0]])
        atheris.Fuzz()
    return sum(not fuzz(by_name[name], options.seconds) for name in options.parsers)


if __name__ == "__main__":
    sys.exit(main())
