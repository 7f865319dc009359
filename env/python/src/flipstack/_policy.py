"""Measures and records a policy. The server leads, and asks for a batch of actions at a time."""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from flipstack._errors import FlipstackError
from flipstack._files import claim
from flipstack._frames import Arrays
from flipstack._session import Session, warn

Policy = Callable[[Arrays, Arrays], ArrayLike]
"""Takes observations and infos, each array with a row for every game, and returns an action for each."""


def evaluate(
    policy: Policy,
    *,
    game: str = "tetris",
    method: str | None = None,
    games: int | None = None,
    max_pieces: int | None = None,
    budget: float | str | None = None,
    seed: int | None = None,
    memory: bool = False,
    record_loss: str | os.PathLike[str] | None = None,
    force: bool = False,
    name: str | None = None,
    progress: bool = True,
    **env_arguments: Any,
) -> dict[str, Any]:
    """Measures a policy as ``flipstack eval`` does a model, and returns that command's JSON for one result.

    Splitting copies games, so it suits only a policy with no memory between moves. With ``memory=True``
    whole games are played, and ``info["game"]`` names each from its first move to its last.
    """
    settings = _settings(
        method=method, games=games, max_pieces=max_pieces, budget=budget, seed=seed, record_loss=record_loss
    )
    request = {"op": "evaluate", "player": _name(policy, name), "memory": bool(memory), "settings": settings}
    with contextlib.nullcontext() if record_loss is None else claim(record_loss, force) as output:
        with _session(game, env_arguments) as session:
            reply = _follow(session, request, policy, progress)
        if "no_loss" in reply:
            warn(reply["no_loss"])
        elif output is not None:
            output.save(reply["replay"])
    return dict(json.loads(reply["result"]))


def record(
    policy: Policy,
    path: str | os.PathLike[str],
    *,
    game: str = "tetris",
    seed: int | None = None,
    max_pieces: int | None = None,
    force: bool = False,
    name: str | None = None,
    progress: bool = True,
    **env_arguments: Any,
) -> dict[str, Any]:
    """Saves one game as a replay, and returns its ``seed``, ``end``, ``moves``, ``lines`` and ``score``.

    It stops after 10,000 moves, unless ``max_pieces`` says otherwise; 0 is no cap. After Ctrl-C or an
    exception in the policy, the moves so far are saved.
    """
    settings = _settings(seed=seed, max_pieces=max_pieces)
    request = {"op": "play", "player": _name(policy, name), "settings": settings}
    with claim(path, force) as output, _session(game, env_arguments) as session:

        def keep(reply: dict[str, Any]) -> None:
            if reply.get("moves"):
                output.save(reply["replay"])

        reply = _follow(session, request, policy, progress, keep)
        output.save(reply.pop("replay"))
    return reply


def _settings(**given: object) -> dict[str, str]:
    """The server reads each value as the command line would, so 2e7 and "20M" both work."""
    return {key: str(value) for key, value in given.items() if value is not None}


def _name(policy: Policy, given: str | None) -> str:
    return given or str(getattr(policy, "__name__", type(policy).__name__)).strip("<>")


def _session(game: str, arguments: Any) -> contextlib.closing[Session]:
    if arguments.get("max_steps") is not None:
        raise TypeError("max_steps can't apply: give max_pieces to cap each game")
    if str(game).lower() not in ("tetris", "flip"):
        raise ValueError(f"unknown game {game!r}; use tetris or flip")
    return contextlib.closing(Session(game.lower(), arguments, None))


def _follow(
    session: Session,
    request: dict[str, Any],
    policy: Policy,
    show_progress: bool,
    on_stop: Callable[[dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """Answers the server's questions, and returns its last reply."""
    progress = _Progress(request["player"]) if show_progress else None
    reply: dict[str, Any] = {}
    try:
        with _Interrupts() as interrupts:
            reply = session.send(request)
            while "frame" in reply:
                if progress is not None:
                    progress.update(**reply["progress"])
                observation, _, info = session.frames.decode(reply["frame"])
                info["game"] = np.frombuffer(reply["games"], "<i8").copy()
                with interrupts.allowed():
                    actions = policy(observation, info)
                reply = session.send({"op": "act", "actions": _actions(actions, reply["count"])})
    except BaseException:
        if on_stop is not None:
            with contextlib.suppress(FlipstackError):
                on_stop(session.send({"op": "stop"}) if "frame" in reply else reply)
        raise
    finally:
        if progress is not None:
            progress.end()
    return reply


def _actions(chosen: Any, count: int) -> list[int]:
    array = np.asarray(chosen)
    if array.shape != (count,):
        raise ValueError(
            f"the policy must return an action for each game: shape ({count},), not {array.shape}"
        )
    if array.dtype.kind not in "iu":
        raise TypeError(f"the policy must return integers, not {array.dtype}")
    return list(array.astype(np.int64).tolist())


class _Interrupts:
    """Holds a first Ctrl-C back while a message is under way, so that the server can still be stopped."""

    def __init__(self) -> None:
        self._held = self._allowed = False
        self._in_charge = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )

    def __enter__(self) -> "_Interrupts":
        if self._in_charge:
            signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._in_charge:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self._held and kind is None:
            raise KeyboardInterrupt

    def _handle(self, *_: object) -> None:
        if self._allowed or self._held:
            raise KeyboardInterrupt
        self._held = True

    @contextlib.contextmanager
    def allowed(self) -> Iterator[None]:
        self._allowed = True
        try:
            if self._held:
                raise KeyboardInterrupt
            yield
        finally:
            self._allowed = False


class _Progress:
    """Rewrites one line on a terminal, and elsewhere adds one every ten seconds."""

    def __init__(self, label: str) -> None:
        self._label = "".join(c for c in label if c.isprintable())
        self._in_place = sys.stderr is not None and sys.stderr.isatty()
        self._interval = 0.25 if self._in_place else 10.0
        self._began = self._last = time.monotonic()
        self._width = 0

    def update(self, done: int, most: int, **_: object) -> None:
        now = time.monotonic()
        if now - self._last < self._interval:
            return
        self._last = now
        share = f" of at most {most:,} ({done / most:.0%})" if most else ""
        line = f"{self._label}: {done:,}{share} after {now - self._began:.0f}s"
        if self._in_place:
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = max(self._width, len(line))
        else:
            print(line, file=sys.stderr, flush=True)

    def end(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
