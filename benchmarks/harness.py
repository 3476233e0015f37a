"""What every benchmark needs: timing, peak memory, peers' environments and a table to print."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"
PEERS = Path(os.environ.get("DISSENSUS_PEERS", ROOT / "benchmarks" / ".peers"))
COMMAND = [sys.executable, "-m", "dissensus"]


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
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
        per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
        return seconds, usage.ru_maxrss / per_megabyte, output.read()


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
