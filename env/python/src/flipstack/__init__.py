"""Tetris and flip puzzles as Gymnasium environments.

Importing this package registers ``flipstack/Tetris-v0`` and ``flipstack/Flip-v0``.
"""

import gymnasium

from flipstack._errors import BinaryNotFoundError, FlipstackError, RequestError, ServerError, VersionError
from flipstack._single import FlipEnv, TetrisEnv
from flipstack._vector import FlipVectorEnv, TetrisVectorEnv

__all__ = [
    "BinaryNotFoundError",
    "FlipEnv",
    "FlipVectorEnv",
    "FlipstackError",
    "RequestError",
    "ServerError",
    "TetrisEnv",
    "TetrisVectorEnv",
    "VersionError",
]

gymnasium.register(
    "flipstack/Tetris-v0", entry_point="flipstack:TetrisEnv", vector_entry_point="flipstack:TetrisVectorEnv"
)
gymnasium.register(
    "flipstack/Flip-v0", entry_point="flipstack:FlipEnv", vector_entry_point="flipstack:FlipVectorEnv"
)
