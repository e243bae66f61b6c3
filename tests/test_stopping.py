"""Commands end cleanly, and leave nothing running."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import puzzlec
from puzzlec.backends.cover import dask_client

PUZZLEC = [sys.executable, "-m", "puzzlec"]
AS_ON_WINDOWS = [
    sys.executable,
    "-c",
    "import signal; del signal.setitimer, signal.SIGALRM, signal.pthread_kill\n"
    "from puzzlec.cli import main; main()",
]
OUT_OF_TIME = "Out of time: the result is incomplete.\n"
SOLVER = "sh -c 'trap \"\" INT TERM; echo $$ > draft; mv draft pid; exec sleep 100'"
WRAPPERS = {
    "plain": f"{SOLVER}\necho done",
    "in the background": f"{SOLVER} &\nwait",
    "in its own group": f"timeout 100 {SOLVER}\necho done",
    "orphaned": f"({SOLVER} & sleep 0.5)\nsleep 100",
}


def wait_for(path):
    deadline = time.monotonic() + 60
    while not (path.exists() and path.stat().st_size):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def started(command, **settings):
    pipe = subprocess.PIPE
    settings = {"stdin": pipe, "stdout": pipe, "stderr": pipe, "text": True} | settings
    with subprocess.Popen(command, **settings) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("stop", ["timeout", "Ctrl-C"])
def test_a_wrapped_solver_is_stopped(tmp_path, wrapper, stop):
    (tmp_path / "wrapper.sh").write_text(WRAPPERS[wrapper])
    command = [*PUZZLEC, "solve", "queens", "--solver", "sh wrapper.sh"]
    if stop == "timeout":
        command += ["--timeout", "3"]
    with started(command, cwd=tmp_path, start_new_session=True) as process:
        wait_for(tmp_path / "pid")
        solver = psutil.Process(int((tmp_path / "pid").read_text()))
        try:
            if stop == "Ctrl-C":
                time.sleep(1)
                os.killpg(process.pid, signal.SIGINT)  # as a terminal does
            assert process.wait(30) == (3 if stop == "timeout" else 130)
            time.sleep(0.2)
            assert not solver.is_running() or solver.status() == psutil.STATUS_ZOMBIE
        finally:
            with suppress(psutil.NoSuchProcess):
                solver.kill()


@pytest.mark.parametrize("written", [r"C:\tools\solver.py", r'"C:\O' + "'" + r'Neil x\solver.py"'])
def test_a_solvers_path_keeps_its_backslashes(run, written):
    script = Path(written.strip('"').replace("C:", "C"))
    if os.sep == "\\":
        script.parent.mkdir(parents=True)
    script.write_text("print('s UNSATISFIABLE')")
    solver = f'"{sys.executable}" {written.replace("C:", "C")}'
    assert (
        json.loads(run("solve", "queens", "--json", "--solver", solver).stdout)["status"]
        == "unsolvable"
    )


@pytest.mark.parametrize("command", [PUZZLEC, AS_ON_WINDOWS], ids=["here", "as on Windows"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["compile", "queens", "-D", "n=700", "-o", "p.cnf"],
        ["solve", "mutilated", "-D", "n=20", "--proof", "p.drat"],
    ],
    ids=["compiling", "proving"],
)
def test_a_timeout_outside_the_search(tmp_path, command, arguments):
    with started([*command, *arguments, "--timeout", "1"], cwd=tmp_path) as process:
        assert process.communicate(timeout=30)[1].endswith(OUT_OF_TIME)
    assert process.returncode == 3


def test_a_timeout_ends_a_wait_for_input():
    with started([*PUZZLEC, "decode", "queens", "--timeout", "1"]) as process:
        assert (process.wait(30), process.stderr.read()) == (3, OUT_OF_TIME)


def send(server, method, params=None, **others):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **others}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive(server):
    headers = dict(line.split(b":") for line in iter(server.stdout.readline, b"\r\n"))
    return json.loads(server.stdout.read(int(headers[b"Content-Length"])))


@pytest.mark.parametrize("state", ["fresh", "checked", "checking"])
@pytest.mark.parametrize(
    ("ending", "code"), [(["shutdown", "exit"], 0), (["exit"], 1), ([], 0)], ids=str
)
def test_the_language_server_ends_quietly(tmp_path, state, ending, code):
    with started([*PUZZLEC, "lsp"], text=False) as server:
        send(server, "initialize", {"capabilities": {}}, id=1)
        receive(server)
        if state != "fresh":
            text = "region 2x2" if state == "checked" else "region 300x300\npieces pentominoes"
            uri = (tmp_path / "s.puzzle").as_uri()
            document = {"uri": uri, "languageId": "puzzle", "version": 1, "text": text}
            send(server, "textDocument/didOpen", {"textDocument": document})
            receive(server)
        if "shutdown" in ending:
            send(server, "shutdown", id=2)
            while receive(server).get("id") != 2:
                pass
        if "exit" in ending:
            send(server, "exit")
        else:
            server.stdin.close()
        assert (server.wait(30), server.stderr.read().decode()) == (code, "")


@contextmanager
def dask_cluster(folder):
    """Gives the scheduler's process and its address."""
    file = folder / "scheduler.json"
    dask = [sys.executable, "-m", "dask"]
    shared = ["--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard"]
    scheduler = [*dask, "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", *shared]
    worker = [*dask, "worker", "--nthreads", "1", "--no-nanny", *shared]
    quiet = subprocess.DEVNULL
    with started(scheduler, stderr=quiet) as process, started(worker, stderr=quiet):
        wait_for(file)
        yield process, json.loads(file.read_text())["address"]


# The command, with a signal for the scheduler as soon as one of ClusterSearch's methods returns.
SIGNALLING = """
import os, sys
from puzzlec.backends.cover.parallel.cluster import ClusterSearch
from puzzlec.cli import main
name, pid, number = sys.argv.pop(1), int(sys.argv.pop(1)), int(sys.argv.pop(1))
method = getattr(ClusterSearch, name)
def signalling(*arguments):
    result = method(*arguments)
    os.kill(pid, number)
    return result
setattr(ClusterSearch, name, signalling)
main()
"""


def count_with_a_signal(folder, n, method, number):
    with dask_cluster(folder) as (scheduler, address):
        command = [sys.executable, "-c", SIGNALLING, method, str(scheduler.pid), str(int(number))]
        command += ["count", "queens", "-D", f"n={n}", "--cluster", address]
        return subprocess.run(command, capture_output=True, text=True, timeout=100)


@pytest.mark.parametrize("method", ["__init__", "_submit"])
def test_a_scheduler_that_dies_in_the_search(tmp_path, method):
    result = count_with_a_signal(tmp_path, 18, method, signal.SIGKILL)
    assert (result.returncode, result.stdout) == (2, "")
    assert "error: the connection to the Dask scheduler was lost\n" in result.stderr
    assert "Traceback" not in result.stderr and "distributed" not in result.stderr


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_a_scheduler_that_fails_after_the_search(tmp_path, number):
    result = count_with_a_signal(tmp_path, 8, "close", number)
    assert (result.returncode, result.stdout) == (0, "92 solutions\n")
    assert "Traceback" not in result.stderr and "distributed" not in result.stderr


@pytest.mark.parametrize("reply", [None, "silence", b"", b"HTTP/1.1 400 Bad Request\r\n\r\n"])
def test_an_address_with_no_scheduler(monkeypatch, caplog, reply):
    monkeypatch.setattr(dask_client, "_CONNECT_SECONDS", 1)

    def answer():
        with suppress(OSError):
            while True:
                with server.accept()[0] as connection:
                    connection.recv(4096)
                    connection.sendall(reply)

    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if reply is not None:
            server.listen()
        if isinstance(reply, bytes):
            threading.Thread(target=answer, daemon=True).start()
        with pytest.raises(puzzlec.PuzzleError, match="cannot reach a Dask scheduler"):
            puzzlec.load("queens").count(cluster=f"127.0.0.1:{server.getsockname()[1]}")
    assert not caplog.records
