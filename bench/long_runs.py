"""Contenders for checkpoints, clusters and estimates. Each times the `count` command."""

import json
import subprocess
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from bench.instances import Instance
from bench.product import PUZZLEC
from bench.results import Outcome
from bench.running import SCRIPTS, Bench, Contender, not_run


def _count(bench: Bench, instance: Instance, *options: str | Path) -> Outcome:
    finished = bench.run([PUZZLEC, "count", *instance.arguments(bench.folder), "--json", *options])
    return finished.outcome({"total": json.loads(finished.stdout)["total"]})


def plain(instance: Instance, *options: str) -> Contender:
    return lambda bench: _count(bench, instance, *options)


def checkpointed(instance: Instance) -> Contender:
    return lambda bench: _count(
        bench, instance, "--checkpoint", Path(mkdtemp(dir=bench.folder), "c")
    )


def clustered(instance: Instance, workers: int) -> Contender:
    """On a Dask cluster of single-threaded workers on loopback, started beforehand."""

    def run(bench: Bench) -> Outcome:
        if not (SCRIPTS / "dask").exists():
            raise not_run("the cluster extra is not installed")
        from distributed import Client

        file = Path(mkdtemp(dir=bench.folder), "scheduler.json")
        local = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(file)]
        scheduler = ["scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0"]
        with ExitStack() as stack:
            for role in [scheduler, *[["worker", "--nthreads", "1", "--no-nanny"]] * workers]:
                command = [SCRIPTS / "dask", *role, *local]
                stack.callback(
                    stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)).kill
                )
            with Client(scheduler_file=str(file), timeout=60) as client:
                client.wait_for_workers(workers, timeout=60)
                address = client.scheduler.address
            return _count(bench, instance, "--cluster", address)

    return run


def estimated(instance: Instance) -> Contender:
    """Gives the forecast for one thread as if it were a measured time."""

    def run(bench: Bench) -> Outcome:
        arguments = [*instance.arguments(bench.folder), "--jobs=1", "--json"]
        finished = bench.run([PUZZLEC, "estimate", *arguments])
        report = json.loads(finished.stdout)
        details = {"solutions": report["solutions"], "probing_s": finished.seconds}
        return replace(finished.outcome({}), process=report["seconds"], details=details)

    return run
