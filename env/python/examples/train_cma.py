"""Trains weights for the dt features with pycma, and prints them as a model file.

python train_cma.py [GENERATIONS] > cma.json
flipstack eval cma.json --size 10x10
"""

import json
import sys

import cma
import numpy as np
from numpy.typing import NDArray

import flipstack

CANDIDATES = 16
GAMES = 16  # for each candidate
STEPS = 400
SIZE = "10x6"  # Even good weights lose often on so low a board, which tells them apart.


def losses(envs: flipstack.TetrisVectorEnv, candidates: NDArray[np.float32], seed: int) -> list[float]:
    """Counts each candidate's lost games. All start on the same seeds, and go on after a loss."""
    weights = np.repeat(candidates, GAMES, axis=0)[:, :, np.newaxis]
    _, info = envs.reset(seed=list(range(seed, seed + GAMES)) * CANDIDATES)
    lost = np.zeros(envs.num_envs)
    for _ in range(STEPS):
        values = np.where(info["action_mask"], (info["features"] @ weights)[:, :, 0], -np.inf)
        _, _, terminated, _, info = envs.step(values.argmax(axis=1))
        lost += terminated
    return list(lost.reshape(CANDIDATES, GAMES).sum(axis=1))


def train(generations: int) -> dict[str, float]:
    envs = flipstack.TetrisVectorEnv(CANDIDATES * GAMES, size=SIZE, features="dt")
    start = np.zeros(len(envs.feature_names))
    strategy = cma.CMAEvolutionStrategy(start, 1.0, {"popsize": CANDIDATES, "seed": 1, "verbose": -9})
    for generation in range(generations):
        candidates = strategy.ask()
        costs = losses(envs, np.array(candidates, np.float32), generation * GAMES)
        strategy.tell(candidates, costs)
        print(f"generation {generation + 1}: {np.mean(costs):.0f} losses a candidate", file=sys.stderr)
    envs.close()
    return dict(zip(envs.feature_names, strategy.result.xfavorite.tolist(), strict=True))


if __name__ == "__main__":
    print(json.dumps({"weights": train(int(sys.argv[1]) if len(sys.argv) > 1 else 40)}, indent=2))
