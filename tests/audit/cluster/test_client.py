import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
from distributed import LocalCluster

from screenaudit.audit.cluster import client, open_cluster, remote
from screenaudit.audit.planning.spec import load_spec
from screenaudit.audit.run import run_audit
from screenaudit.errors import InputError, ScreenauditError

PARENT = """
import multiprocessing, os, sys
from screenaudit.audit.cluster import open_cluster

def look():
    return os.getpid(), multiprocessing.current_process().daemon

if __name__ == "__main__":
    with open_cluster(None, workers=1) as client:
        print(client.scheduler.address, *client.submit(look).result(), flush=True)
        sys.stdin.read()
"""


def test_local_workers_are_private_and_end_when_their_parent_is_killed(tmp_path, monkeypatch):
    (tmp_path / "parent.py").write_text(PARENT)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command, pipe = [sys.executable, tmp_path / "parent.py"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as parent:
        address, pid, daemon = parent.stdout.readline().split()
        processes = [psutil.Process(parent.pid), worker := psutil.Process(int(pid))]
        sockets = [one for process in processes for one in process.net_connections()]
        parent.kill()
    assert address.startswith("tls://127.0.0.1:") and daemon == "False"
    assert {one.laddr.ip for one in sockets} == {"127.0.0.1"}
    psutil.wait_procs([worker], timeout=10)
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    "address", ["", "127.0.0.1", "http://127.0.0.1:1", "tcp://ann:hunter22@127.0.0.1:1", ":99999"]
)
def test_a_malformed_address_is_refused_and_not_repeated(address):
    with pytest.raises(InputError, match="must look like") as caught, open_cluster(address):
        pass
    assert "hunter22" not in str(caught.value)


@pytest.mark.parametrize("scheme", ["tcp", "tls"])
def test_a_scheduler_that_is_down_is_named(monkeypatch, scheme):
    monkeypatch.setattr(client, "CONNECT_WAIT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ScreenauditError, match=f"{address} cannot be"), open_cluster(address):
            pass


@pytest.fixture
def no_workers():
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=quiet) as cluster:
        yield cluster


def audit_on(cluster, out):
    spec = load_spec(screener="reference:rubric", people=20, baselines=["none"])
    run_audit(spec, out, scheduler=cluster.scheduler_address)


def test_a_lost_scheduler_stops_the_audit(tmp_path, no_workers):
    def close_when_busy():
        while not no_workers.scheduler.tasks:
            time.sleep(0.05)
        no_workers.close()

    (closer := threading.Thread(target=close_when_busy, daemon=True)).start()
    with pytest.raises(ScreenauditError, match="was lost"):
        audit_on(no_workers, tmp_path)
    closer.join()


def test_workers_are_not_waited_for_without_end(tmp_path, no_workers, monkeypatch):
    monkeypatch.setattr(remote, "WAIT_FOR_WORKERS", 0.2)
    monkeypatch.setattr(remote, "LOOK_EVERY", 0.1)
    with pytest.raises(ScreenauditError, match="no worker"):
        audit_on(no_workers, tmp_path)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(client, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"\.\[cluster\]"), open_cluster(None):
        pass
