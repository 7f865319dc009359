from typing import Any

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, FlattenObservation, RecordEpisodeStatistics
from support import Maker, every_game, legal, same

import flipstack


@every_game
@pytest.mark.parametrize("mode", AutoresetMode)
def test_vector_equals_gymnasiums_own(make: Maker, game: dict[str, Any], mode: AutoresetMode) -> None:
    native = make.vector(3, **game, max_episode_steps=25, autoreset_mode=mode)
    plain = make.vector(
        3, **game, max_episode_steps=25, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}
    )
    assert isinstance(native, flipstack.TetrisVectorEnv | flipstack.FlipVectorEnv)
    assert native.metadata["autoreset_mode"] == mode
    assert native.observation_space == plain.observation_space
    assert native.action_space == plain.action_space
    assert same(native.reset(seed=5), plain.reset(seed=5))
    random, episodes = np.random.default_rng(0), 0
    for _ in range(80):
        actions = legal(native.action_masks(), random)
        step = native.step(actions)
        assert same(step, plain.step(actions))
        ended = step[2] | step[3]
        episodes += ended.sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            (seen, info), (wanted, plain_info) = (
                e.reset(options={"reset_mask": ended}) for e in (native, plain)
            )
            assert same(seen, wanted)
            assert info.keys() == plain_info.keys()
            for key in info:
                rows = slice(None) if key.startswith("_") else ended
                assert same(info[key][rows], plain_info[key][rows])
    assert episodes >= 9


@pytest.mark.parametrize("seed", [0, None])
def test_members_and_their_episodes_differ(make: Maker, seed: int | None) -> None:
    envs = make.vector(64, "Flip", size="8x8", autoreset_mode="same-step")
    boards = [envs.reset(seed=seed)[0]["board"]]
    for _ in range(3):
        observation, _, terminated, _, info = envs.step(np.full(64, -1))
        assert terminated.all()
        assert info["final_info"]["illegal"].all()
        assert same(info["final_obs"][9]["board"], boards[-1][9])
        boards.append(observation["board"])
    assert len(np.unique(np.concatenate(boards), axis=0)) == 4 * 64


def test_snapshot_covers_later_episodes(make: Maker) -> None:
    envs = make.vector(4, size="6x6", features="dt")

    def play() -> list[Any]:
        random = np.random.default_rng(0)
        return [envs.step(legal(envs.action_masks(), random)) for _ in range(40)]

    envs.reset(seed=[7, 7, None, 0])
    envs.step([-1, 0, 0, 0])  # The first member now awaits its reset.
    snapshot, future = envs.snapshot(), play()
    envs.restore(snapshot)
    assert same(play(), future)


def test_gymnasiums_wrappers_work(make: Maker) -> None:
    envs: Any = DictInfoToList(RecordEpisodeStatistics(FlattenObservation(make.vector(2, "Flip"))))
    envs.reset(seed=0)
    observations, *_, infos = envs.step(np.array([0, 16]))
    assert observations.shape == (2, 32)
    assert "episode" not in infos[0]
    assert infos[1]["episode"]["r"] == -17


def test_members_attributes_equal_gymnasiums_own(make: Maker) -> None:
    native, plain = (
        make.vector(2, features="dt", render_mode="ansi", vectorization_mode=mode)
        for mode in ("vector_entry_point", "sync")
    )
    for envs in (native, plain):
        envs.reset(seed=3)
        envs.set_attr("label", ["a", "b"])
    for name in ("action_masks", "render", "feature_names", "render_mode", "np_random_seed", "label"):
        assert same(native.call(name), plain.call(name))
    assert native.get_attr("action_space") == plain.get_attr("action_space")
    with pytest.raises(AttributeError, match="action_masks"):
        native.call("missing")
    with pytest.raises(AttributeError, match="can't be set"):
        native.set_attr("render_mode", "rgb_array")


@pytest.mark.parametrize(("max_steps", "truncated"), [(None, False), (2, True)])
def test_a_limit_of_minus_one_is_none(make: Maker, max_steps: int | None, truncated: bool) -> None:
    envs = make.vector(1, max_episode_steps=-1, max_steps=max_steps)
    envs.reset(seed=0)
    envs.step([0])
    assert envs.step([0])[3][0] == truncated


def test_what_gymnasium_refuses_raises_and_changes_nothing(make: Maker) -> None:
    with pytest.raises(ValueError, match="max_episode_steps can't be 0"):
        make.vector(2, max_episode_steps=0)
    envs = make.vector(2, autoreset_mode="disabled")
    envs.reset(seed=0)
    envs.step([-1, 0])
    with pytest.raises(ResetNeeded, match="has ended"):
        envs.step([0, 0])
    with pytest.raises(TypeError, match="boolean"):
        envs.reset(options={"reset_mask": np.array([1, 0])})
    envs.reset(options={"reset_mask": [True, False]})
    assert list(envs.step([0, 0])[4]["steps"]) == [1, 2]


def test_an_unknown_option_of_reset_gets_a_warning(make: Maker) -> None:
    with pytest.warns(UserWarning, match="'postion'") as caught:
        make.vector(2).reset(seed=0, options={"postion": ""})
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="'reset_mask'"):
        make().reset(options={"reset_mask": [True]})


def test_rendering(make: Maker) -> None:
    envs, last = (make.vector(2, "Flip", render_mode="ansi"), make("Flip", render_mode="ansi"))
    envs.reset(seed=0)
    last.reset(seed=1)
    assert envs.render()[1] == last.render() != envs.render()[0]


def test_the_largest_vector(make: Maker) -> None:
    envs = make.vector(4096, features="dt")
    envs.reset(seed=0)
    assert envs.step(np.zeros(4096, int))[4]["features"].shape == (4096, 40, 9)
    envs.restore(envs.snapshot())
    with pytest.raises(ValueError, match="4,096"):
        make.vector(4097)


def test_bad_calls_change_nothing(make: Maker) -> None:
    envs = make.vector(2)
    envs.reset(seed=0)
    before = envs.snapshot()
    with pytest.raises(ValueError, match="shape"):
        envs.step([0])
    with pytest.raises(TypeError, match="integers"):
        envs.step([0.5, 1])
    with pytest.raises(ValueError, match="3 seeds for 2"):
        envs.reset(seed=[1, 2, 3])
    with pytest.raises(ValueError, match="mask"):
        envs.reset(options={"reset_mask": [True]})
    assert envs.snapshot() == before
