"""What every benchmark needs: timing, peak memory, peers' environments and a table to print."""

import json
import os
import platform
import subprocess
import sys
import time
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"
PEERS = Path(os.environ.get("DISSENSUS_PEERS", ROOT / "benchmarks" / ".peers"))
COMMAND = [sys.executable, "-m", "dissensus"]
# A child's peak memory starts at its parent's, so a small process stands in between.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


def best_seconds(work, repeats=5):
    """The shortest of several runs, so that warming up and other load do not count."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(command):
    """Run a command to its end. Gives its seconds, its peak memory in MB and its output."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    seconds, peak = map(float, done.stderr.split()[-2:])
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout


def peer_python(name, *requirements):
    """The interpreter of an environment that holds one peer, made on first use."""
    folder = PEERS / name
    python, ready = folder / "bin" / "python", folder / "ready"
    if not ready.exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        ready.touch()
    return python


def ask_peer(python, script, *arguments):
    """Run a script from `benchmarks/peers/`, whose last line of output is JSON."""
    *_, output = run_process([python, ROOT / "benchmarks" / "peers" / script, *arguments])
    return json.loads(output.splitlines()[-1])


def print_table(header, rows):
    """Markdown for the docs, under a line that names the machine."""
    print(f"\n{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    for row in [header, ["---"] * len(header)]:
        print("| " + " | ".join(row) + " |")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
