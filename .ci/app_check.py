"""Start an installed `dissensus app`, and download the report of its first example."""

import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

fetch = build_opener(ProxyHandler({})).open
with subprocess.Popen([sys.argv[1], "app", "--no-browser"], stdout=subprocess.PIPE) as app:
    try:
        address = app.stdout.readline().decode().strip()
        assert fetch(f"{address}app.js").read()
        reading = fetch(f"{address}examples/0").url
        report = fetch(f"{reading}/jobs/leader", data=b"").url
        assert b"Coastal walk" in fetch(f"{report}/files/report.html").read()
    finally:
        app.terminate()
sys.exit(app.returncode)
