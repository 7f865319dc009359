"""Whatever happens to the server, Python gets a clear exception and no process stays behind."""

import gc
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import msgpack
import pytest
from support import Maker, same

import flipstack
from flipstack import _server

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and shell scripts")


def pid_of(env: Any) -> int:
    return int(env._session._server._process._popen.pid)


def program(folder: Path, script: str) -> Path:
    path = folder / "flipstack"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_missing_binary(make: Maker, monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    with pytest.raises(flipstack.BinaryNotFoundError, match="nowhere"):
        make(binary=tmp_path / "nowhere")
    monkeypatch.delenv("FLIPSTACK_BINARY", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="go install"):
        make()


def test_binary_for_another_machine(make: Maker, tmp_path: Path) -> None:
    path = program(tmp_path, "")
    path.write_bytes(b"\0\1\2")
    with pytest.raises(flipstack.ServerError, match="can't start"):
        make(binary=path)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'unknown command' >&2; exit 2", "exited with status 2, saying 'unknown command'"),
        ("echo hello; sleep 600", "does not speak"),
        (r"printf '\301'; sleep 600", "does not speak"),
        ("cat", "does not speak"),
    ],
)
def test_wrong_program(make: Maker, tmp_path: Path, script: str, message: str) -> None:
    with pytest.raises(flipstack.ServerError, match=message):
        make(binary=program(tmp_path, script))


def test_silent_program(make: Maker, tmp_path: Path) -> None:
    with pytest.raises(flipstack.ServerError, match="no answer within"):
        make(binary=program(tmp_path, "sleep 600; true"), timeout=0.25)


def test_newer_package(make: Maker, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_server, "PROTOCOL_VERSION", 2)
    with pytest.raises(flipstack.VersionError, match="version 1 of the protocol and this package version 2"):
        make()


def test_newer_server(make: Maker, tmp_path: Path) -> None:
    reply = tmp_path / "reply"
    reply.write_bytes(msgpack.packb({"version": 2, "arrays": []}))
    with pytest.raises(flipstack.VersionError, match="version 2 of the protocol"):
        make(binary=program(tmp_path, f"cat '{reply}'"))


def test_dead_server(make: Maker) -> None:
    env = make()
    env.reset(seed=0)
    os.kill(pid_of(env), signal.SIGKILL)
    for call in (lambda: env.step(0), env.reset):
        with pytest.raises(flipstack.ServerError, match="killed by signal 9"):
            call()


def test_oversized_request(make: Maker) -> None:
    with pytest.raises(flipstack.ServerError, match="16 MiB"):
        make().restore(bytes(17 << 20))


def test_reset_goes_on_after_ctrl_c(make: Maker) -> None:
    env = make()
    start = env.reset(seed=0)
    os.kill(pid_of(env), signal.SIGSTOP)
    os.waitpid(pid_of(env), os.WUNTRACED)
    process = env._session._server._process

    def interrupt_the_step() -> None:
        while process.awaited is None:
            threading.Event().wait(0.01)
        os.kill(os.getpid(), signal.SIGUSR1)

    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Thread(target=interrupt_the_step, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        env.step(0)
    signal.signal(signal.SIGUSR1, previous)
    with pytest.raises(flipstack.ServerError, match="interrupted"):
        env.step(0)
    assert same(env.reset(seed=0), start)


def test_closing_or_dropping_ends_the_server() -> None:
    closed, dropped = flipstack.TetrisEnv(), flipstack.FlipVectorEnv(2)
    pids = [pid_of(closed), pid_of(dropped)]
    closed.close()
    del dropped
    gc.collect()
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


@pytest.mark.parametrize("ending", ["pass", "raise KeyError", "os.kill(os.getpid(), 9)"])
def test_no_server_outlives_python(tmp_path: Path, ending: str) -> None:
    # The server inherits this pipe, so reading it ends only when the server does.
    pipe = tmp_path / "alive"
    os.mkfifo(pipe)
    wrapper = program(
        tmp_path, f"exec 3>'{pipe}'; echo started >&3; exec '{_server.find_binary(None)}' serve"
    )
    script = f"import os, flipstack; env = flipstack.TetrisEnv(binary={str(wrapper)!r}); print(1); {ending}"
    environment = os.environ | {"PYTHONPATH": str(Path(flipstack.__file__).parents[1])}
    with subprocess.Popen([sys.executable, "-uc", script], env=environment, stdout=subprocess.PIPE) as python:
        assert subprocess.check_output(["cat", pipe], timeout=120) == b"started\n"
        assert python.communicate()[0] == b"1\n"


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_child_cannot_disturb_its_parent(make: Maker) -> None:
    env = make()
    env.reset(seed=0)
    if (child := os.fork()) == 0:
        try:
            env.step(0)
        except flipstack.ServerError:
            env.close()
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert env.step(0)[4]["steps"] == 1
