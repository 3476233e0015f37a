"""A real scheduler and two worker processes, on loopback."""

import signal
import subprocess
import sys

import pytest

import dissensus as ds
from dissensus import cluster

distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The scheduler's address, and the workers' processes."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        for _ in range(2):
            start("worker", "--scheduler-file", "scheduler.json", "--nthreads", "1", "--no-nanny")
        with distributed.Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=120, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_audit_and_shards_equal_their_local_runs(running, cli, examples, write):
    write("voter,x,y\nann,1,2\nbo,1,2\n", "shards/a.csv")
    shards = write("voter,y,x,z\ncy,1,2,3\n", "shards/b.csv").parent
    audit = ["audit", examples / "town_centre", "--model", "cf-user", "--splits", "2"]
    for command in (["rank", shards, "--unranked", "last"], audit):
        assert (
            cli(*command, "--json", "--scheduler", running[0]).json == cli(*command, "--json").json
        )


def test_a_workers_input_error_reaches_the_user(running, cli, write):
    shards = write("voter,x,y\nann,1\n", "shards/a.csv").parent
    code, _, err = cli("rank", shards, "--scheduler", running[0])
    assert (code, "a.csv:2: the header has 3 cells" in err) == (2, True)


def test_bench_equals_a_local_run_even_if_a_worker_is_killed(running, plan, tmp_path):
    address, workers = running

    def scores(out, scheduler):
        found = ds.bench(plan=plan, out=tmp_path / out, scheduler=scheduler)
        assert (found.computed, found.failures) == (6, ())
        return found.outcomes["mine"].tables["scores"].rows()

    local = scores("local", None)
    assert scores("spread", address) == local
    (tmp_path / "armed").touch()
    assert scores("one-killed", address) == local
    assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}


def test_an_address_that_is_none_is_an_input_error():
    with pytest.raises(ds.InputError, match="No Dask scheduler"):
        list(cluster.results(str, [1], "tcp://127.0.0.1:port"))
