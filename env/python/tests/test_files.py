"""No file is lost to record, evaluate or the wrappers that record."""

import copy
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from support import Maker, episode, run

import flipstack
from flipstack._server import find_binary

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs pipes, links and permissions")

Saver = Callable[..., object]


def policy_that(act: Callable[[], object]) -> flipstack.Policy:
    """Returns a policy that calls act before its first move."""
    pending = [act]

    def policy(_: Any, info: Any) -> Any:
        if pending:
            pending.pop()()
        return info["action_mask"].argmax(axis=1)

    return policy


def record(path: Any, meanwhile: Callable[[], object] = lambda: None, force: bool = False) -> None:
    flipstack.record(policy_that(meanwhile), path, seed=1, force=force)


def record_loss(path: Any, meanwhile: Callable[[], object] = lambda: None, force: bool = False) -> None:
    flipstack.evaluate(policy_that(meanwhile), games=2, record_loss=path, force=force)


every_saver = pytest.mark.parametrize("save", [record, record_loss])


def names(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir())


@every_saver
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path: Path, save: Saver) -> None:
    old, link = tmp_path / "old", tmp_path / "link"
    old.write_text("old")
    old.chmod(0o640)
    link.symlink_to("old")
    save(link, force=True)
    assert run("inspect", old, "--json")["end"] == "lost"
    assert (old.stat().st_mode & 0o777, link.is_symlink(), names(tmp_path)) == (0o640, True, ["link", "old"])


@every_saver
@pytest.mark.parametrize("force", [False, True])
def test_a_pipe_is_written_to(tmp_path: Path, save: Saver, force: bool) -> None:
    pipe, received = tmp_path / "pipe", tmp_path / "received"
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.write_bytes(pipe.read_bytes()), daemon=True)
    reader.start()
    save(pipe, force=force)
    assert pipe.is_fifo()
    reader.join()
    assert run("inspect", received, "--json")["end"] == "lost"


@every_saver
@pytest.mark.parametrize("force", [False, True])
def test_a_file_that_appears_meanwhile_is_kept(tmp_path: Path, save: Saver, force: bool) -> None:
    path = tmp_path / "a.replay"
    with pytest.raises(FileExistsError, match=r"a-2\.replay"):
        save(path, lambda: path.write_text("theirs"), force)
    assert path.read_text() == "theirs"
    assert run("inspect", tmp_path / "a-2.replay", "--json")["end"] == "lost"


@every_saver
def test_the_policy_may_change_the_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, save: Saver
) -> None:
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inner").mkdir()
    save("a.replay", lambda: os.chdir("inner"))
    assert names(tmp_path) == ["a.replay", "inner"]


@every_saver
def test_the_program_is_kept_off_the_file(tmp_path: Path, save: Saver) -> None:
    path = tmp_path / "game-1.replay"

    def rivals() -> None:
        for line in (["record", "dt10", "--out", path], ["match", "random", "random", "--out", tmp_path]):
            words = [find_binary(None), *map(str, line), "--force"]
            assert b"another run is using it" in subprocess.run(words, capture_output=True).stderr
        with pytest.raises(FileExistsError, match="another run"):
            save(path, force=True)

    save(path, rivals)
    assert names(tmp_path) == ["game-1.replay"]


@pytest.mark.parametrize(
    "line",
    [
        "record dt20 --preview 1 --max-pieces 0 --out game-0000001.replay",
        "match random random --games 1M --workers 1 --out .",
    ],
)
def test_a_file_of_the_program_is_refused(tmp_path: Path, line: str) -> None:
    path = tmp_path / "game-0000001.replay"
    with subprocess.Popen([find_binary(None), *line.split()], cwd=tmp_path) as program:
        try:
            while not path.exists():
                assert program.poll() is None
                time.sleep(0.01)
            with pytest.raises(FileExistsError, match="another run"):
                record(path, force=True)
        finally:
            program.kill()


def test_the_wrapper_keeps_to_its_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, make: Maker
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("program").symlink_to(find_binary(None))
    env = flipstack.RecordReplays(make(size="6x6", binary="./program"), "replays")
    os.chdir("replays")
    for each in (env, copy.deepcopy(env)):
        episode(each, 1)
        each.close()
    assert names(tmp_path / "replays") == ["agent-000000-2.replay", "agent-000000.replay"]
    assert env.saved[0].stat().st_mode & 0o111 == 0


@pytest.mark.parametrize("name", ["ppo/1", "../up", "/root", "a\0", "n" * 250])
def test_the_wrappers_refuse_a_bad_name_at_once(tmp_path: Path, make: Maker, name: str) -> None:
    with pytest.raises(ValueError, match="name"):
        flipstack.RecordReplays(make(), tmp_path / "replays", name=name)
    with pytest.raises(ValueError, match="name"):
        flipstack.RecordVectorReplays(make.vector(2), tmp_path / "replays", name=name)
    assert names(tmp_path) == []


def test_a_killed_wrapper_leaves_only_whole_replays(tmp_path: Path) -> None:
    script = """
import os, signal, sys, gymnasium, flipstack
env = flipstack.RecordReplays(gymnasium.make("flipstack/Tetris-v0", max_steps=1), sys.argv[1])
for episode in range(2):
    env.step(env.reset()[1]["action_mask"].argmax())
    os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
"""
    source = str(Path(flipstack.__file__).parents[1])
    killed = subprocess.run([sys.executable, "-c", script, tmp_path], env=os.environ | {"PYTHONPATH": source})
    assert killed.returncode == -signal.SIGKILL
    assert names(tmp_path)
    for path in tmp_path.iterdir():
        assert path.name.startswith("agent-")
        assert run("inspect", path, "--json")["moves"] == 1
