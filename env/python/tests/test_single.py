import copy
import pickle
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import Maker, episode, every_game, legal, play_out, same

import flipstack


@every_game
@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_check_env_has_no_warning(make: Maker, game: dict[str, Any], render_mode: str) -> None:
    check_env(make(**game, render_mode=render_mode))  # pyproject.toml makes each warning an error.


@every_game
def test_seeds(make: Maker, game: dict[str, Any]) -> None:
    env, other = make(**game), make(**game)
    first, second, third = episode(env, 0), episode(env, None), episode(env, None)
    assert same(first, episode(env, 0))
    assert same(first, episode(other, 0))
    assert same(second, episode(other, None))
    assert not same(first, episode(env, 1))
    assert not same(first, second)
    assert not same(second, third)
    assert all(step[0] in env.observation_space for step in first)


def test_unseeded_environments_differ(make: Maker) -> None:
    assert not same(*(make("Flip", size="8x8").reset()[0] for _ in range(2)))


@every_game
def test_mask_is_exactly_what_step_accepts(make: Maker, game: dict[str, Any]) -> None:
    env, random = make(**game), np.random.default_rng(1)
    observation, info = env.reset(seed=1)
    terminated = False
    while not terminated:
        mask, snapshot = info["action_mask"], env.snapshot()
        assert mask.dtype == np.int8
        assert same(env.action_masks(), mask.astype(bool))
        assert mask[env.action_space.sample(mask=mask)]
        for action in range(env.action_space.n):
            seen, _, ended, _, tried = env.step(action)
            assert tried["illegal"] == (not mask[action])
            if tried["illegal"]:
                assert ended
                assert same(seen, observation)
            elif "after" in info:
                assert same(seen["board"], info["after"][action])
            env.restore(snapshot)
        observation, _, terminated, _, info = env.step(legal(mask, random))
    assert not info["action_mask"].any()
    assert not info["illegal"]


def test_mask_has_no_duplicate_placements(make: Maker) -> None:
    env, counts = make(after=True), {}
    for seed in range(50):
        observation, info = env.reset(seed=seed)
        boards = info["after"][env.action_masks()]
        assert len(np.unique(boards, axis=0)) == len(boards)
        counts[env.piece_names[observation["piece"]]] = len(boards)
    assert counts == {"O": 9, "I": 17, "S": 17, "Z": 17, "T": 34, "J": 34, "L": 34}


@every_game
def test_limit_truncates_and_loss_terminates(make: Maker, game: dict[str, Any]) -> None:
    length = len(episode(make(**game), 2)) - 1

    def endings(limit: int) -> list[tuple[bool, bool]]:
        return [step[2:4] for step in episode(make(**game, max_steps=limit), 2)[1:]]

    going = [(False, False)]
    assert endings(length + 1) == going * (length - 1) + [(True, False)]
    assert endings(length) == going * (length - 1) + [(True, True)]
    assert endings(length - 1)[:-1] == going * (length - 2) + [(False, True)]


def test_gymnasiums_own_limit() -> None:
    with gymnasium.make("flipstack:flipstack/Tetris-v0", max_episode_steps=2) as env:
        env.reset(seed=0)
        assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]


@pytest.mark.parametrize("action", [-1, 39, 40, 10**30, -(10**30), np.uint64(2**64 - 1)])
def test_tetris_action_outside_the_mask(make: Maker, action: int) -> None:
    env = make()
    env.reset(seed=0)
    _, reward, terminated, truncated, info = env.step(action)
    assert (reward, terminated, truncated, info["illegal"]) == (0, True, False, True)
    assert env.step(0)[1:3] == (0, True)


def test_flip_action_outside_the_mask(make: Maker) -> None:
    env = make("Flip", size="5x5")
    env.reset(seed=0)
    first, again = env.step(7), env.step(7)
    assert first[0]["pressed"][1, 2] == first[0]["pressed"].sum() == 1
    assert first[1:3] == (-1, False)
    assert again[1:3] == (-25, True)
    assert again[4]["illegal"]


@every_game
def test_snapshots_and_copies_have_the_same_future(make: Maker, game: dict[str, Any]) -> None:
    env, other = make(**game), make(**game)
    _, info = env.reset(seed=3)
    observation, *_, info = env.step(info["action_mask"].argmax())
    snapshot, copies = (env.snapshot(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))])
    make.made += copies
    future = play_out(env, info) + episode(env, None)
    assert same(env.restore(snapshot), (observation, info))
    other.restore(snapshot)
    for twin in (env, other, *copies):
        assert same(play_out(twin, info) + episode(twin, None), future)


def test_a_refused_snapshot_changes_nothing(make: Maker) -> None:
    env, other = make(), make(size="10x10")
    env.reset(seed=1)
    other.reset(seed=1)
    before = env.snapshot()
    with pytest.raises(flipstack.RequestError, match="10x10"):
        env.restore(other.snapshot())
    with pytest.raises(flipstack.RequestError, match="not a snapshot"):
        env.restore(before[:-1])
    assert env.snapshot() == before


def test_keys_move_the_falling_piece(make: Maker) -> None:
    env = make(rules="wide", actions="keys", gravity=2, render_mode="ansi")
    start = env.reset(seed=0)[0]["falling"]
    left, right, drop = (env.step(key)[0] for key in (0, 1, 4))
    assert same(left["falling"], np.roll(start, -1, axis=1))
    assert same(right["falling"], np.roll(start, 1, axis=0))
    assert (left["keys_left"], right["keys_left"]) == (1, 2)
    assert drop["board"][-1].any()
    assert env.render().count("@") == env.render().count("#") == 4


def test_rendering_shows_the_board(make: Maker) -> None:
    text, image = (make("Flip", render_mode="ansi"), make("Flip", render_mode="rgb_array"))
    board = text.reset(seed=4)[0]["board"]
    assert text.render().splitlines() == ["".join(".#"[cell] for cell in row) for row in board] + [
        "presses 0"
    ]
    image.reset(seed=4)
    before = image.render()
    image.step(0)
    assert before.shape == image.render().shape
    assert not same(before, image.render())


def test_arrays_are_the_callers_own(make: Maker) -> None:
    env = make()
    observation, info = env.reset(seed=0)
    env.step(0)
    assert not observation["board"].any()
    info["action_mask"][:] = 0
    env.action_masks()[:] = False
    assert env.action_masks().any()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"size": "17x20"}, ValueError, "width is 4 to 16"),
        ({"size": 10}, TypeError, "width first"),
        ({"preview": 7}, ValueError, "0 to 6"),
        ({"preview": 1.5}, TypeError, "integer"),
        ({"preview": 10**30}, ValueError, "preview"),
        ({"randomizer": "bog"}, ValueError, 'did you mean "bag"'),
        ({"features": ["dt", "hols"]}, ValueError, 'did you mean "holes"'),
        ({"actions": "keys"}, ValueError, "wide rules"),
        ({"gravity": 2}, ValueError, "can't apply"),
        ({"goal": "off"}, TypeError, "no argument 'goal'"),
        ({"game": "Flip", "size": "9x9"}, ValueError, "64 cells"),
        ({"timeout": 0}, ValueError, "positive"),
    ],
)
def test_bad_arguments(make: Maker, options: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        make(**options)


def test_calls_out_of_order(make: Maker) -> None:
    env = make()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    with pytest.raises(ValueError, match="seed"):
        env.reset(seed=2**64)
    env.reset(seed=2**64 - 1)
    with pytest.raises(TypeError):
        env.step(0.5)
    env.close()
    with pytest.raises(flipstack.ServerError, match="closed"):
        env.step(0)
