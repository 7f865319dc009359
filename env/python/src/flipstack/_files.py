"""Saves replays by the rules that the flipstack program has for its outputs, and under the same locks."""

import contextlib
import errno
import hashlib
import itertools
import os
import re
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl


def _lock_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.flipstack-lock")


def _try_lock(file: IO[bytes]) -> bool:
    """Returns whether no other run holds the lock. Where the file system has no locks, none does."""
    try:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in (errno.EAGAIN, errno.EACCES)
    return True


def _is_locked(path: Path) -> bool:
    try:
        with _lock_path(path).open("rb") as file:
            return not _try_lock(file)
    except OSError:
        return False


def _is_in_locked_series(path: Path) -> bool:
    """A command that fills a folder, as match does with game-001.replay and so on, locks game-#.replay."""
    stem, numbered = re.subn(r"[0-9]+$", "#", path.stem)
    return bool(numbered) and _is_locked(path.with_stem(stem))


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = _lock_path(path)
    while True:
        with lock.open("ab") as file:
            if not _try_lock(file):
                raise FileExistsError(f"can't write {path}: another run is using it")
            # A run that has just ended may have removed the file that we locked.
            if not lock.exists() or not os.path.samestat(os.fstat(file.fileno()), lock.stat()):
                continue
            try:
                if _is_in_locked_series(path):
                    raise FileExistsError(f"can't write {path}: another run is writing files of such names")
                yield
            finally:
                if sys.platform == "win32":
                    file.close()  # Windows removes only closed files.
                with contextlib.suppress(OSError):
                    lock.unlink()
            return


def _digest(path: Path) -> bytes | None:
    """Stands for a file's content. It is None if there is no file."""
    if not os.path.lexists(path):
        return None
    if not path.is_file() or not os.access(path, os.R_OK):
        return b"unreadable"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _fill(file: IO[bytes], data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


def check_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise FileNotFoundError(f"there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"the folder {folder} is not writable")


class Output:
    """A file that was claimed before the work started."""

    def __init__(self, path: Path, is_device: bool) -> None:
        self._path, self._is_device = path, is_device
        self._claimed_digest = _digest(path)

    def save(self, data: bytes) -> None:
        """Writes the file whole or not at all. If another has taken its name meanwhile, both are kept."""
        path = self._path
        if self._is_device:
            path.write_bytes(data)
            return
        if _digest(path) not in (None, self._claimed_digest):
            spare = save_as_new(path, data)
            raise FileExistsError(f"something else has written {path} meanwhile, so the replay is in {spare}")
        # Under the lock one name will do, and the next run replaces a draft that a kill has left.
        draft = path.with_name(f".tmp-{path.name}0")
        draft.unlink(missing_ok=True)
        try:
            with draft.open("xb") as file:
                with contextlib.suppress(OSError):  # The file is new, or its file system has no permissions.
                    draft.chmod(stat.S_IMODE(path.stat().st_mode))
                _fill(file, data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextlib.contextmanager
def claim(given: str | os.PathLike[str], force: bool) -> Iterator[Output]:
    """Refuses a path that a result could not be saved to, and keeps other runs off the file."""
    path = Path(given).expanduser().absolute()
    if path.is_dir() or os.fspath(given).endswith(("/", os.sep)):
        raise IsADirectoryError(f"{given} names a folder; name a file")
    if path.exists() and not path.is_file():
        yield Output(path, is_device=True)  # A device or a pipe holds nothing to lose.
        return
    path = path.resolve()
    check_folder(path.parent)
    with _locked(path):
        if path.exists() and not force:
            raise FileExistsError(f"{given} exists; pass force=True to replace it")
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(f"{given} is not writable")
        yield Output(path, is_device=False)


def save_as_new(path: Path, data: bytes) -> Path:
    """Saves under the first free name of a.replay, a-2.replay and so on, and returns that name."""
    for copy in itertools.count(1):
        target = path.with_stem(f"{path.stem}-{copy}") if copy > 1 else path
        if os.path.lexists(target) or _is_locked(target):
            continue
        if copy == 1 and _is_in_locked_series(target):
            continue
        with contextlib.suppress(FileExistsError):
            _create(target, data)
            break
    return target


def _create(path: Path, data: bytes) -> None:
    """Makes a file that must be new. It uses no named draft, which a kill would leave behind."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # Not every file system has nameless files.
            nameless = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
            with open(nameless, "wb") as file:
                _fill(file, data)
                # Python follows the link only if it is given a descriptor, which the absolute path ignores.
                os.link(f"/proc/self/fd/{nameless}", path, src_dir_fd=nameless)
            return
    new = path.open("xb")
    try:
        with new:
            _fill(new, data)
    except BaseException:
        path.unlink()
        raise
