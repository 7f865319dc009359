"""What the modern rules add to Tetris."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import Maker, run

import flipstack


def lowest(_: Any, info: Any) -> Any:
    return np.where(info["action_mask"], info["placements"][..., 3], 99).argmin(axis=-1)


def test_a_t_spin(make: Maker) -> None:
    env = make(rules="modern", attack={"full": [2, 9, 6]}, features="attack,holes", after=True)
    seen, info = env.reset(seed=1, options={"position": "##......../#...######/##.#######", "pieces": "TI"})
    assert [env.piece_names[seen[key]] for key in ("piece", "hold")] == ["T", ""]
    action = info["features"][:, 0].argmax()
    assert info["placements"][action].tolist() == [env.piece_names.index("T"), 2, 2, 1, 2]
    assert info["features"][action].tolist() == [9, 0]
    after = info["after"][action]
    seen, reward, _, _, info = env.step(action)
    assert (seen["board"] == after).all()
    assert (reward, info["attack"], info["lines"], seen["combo"], seen["back_to_back"]) == (9, 9, 2, 1, 1)


def test_tetrio_observes_its_counts_and_takes_changes(make: Maker) -> None:
    env = make(rules="tetrio", half_turns=False, spins="all", kicks="srs", spawn={"above": 1})
    assert set(env.observation_space) - set(make(rules="modern").observation_space) == {
        "chain",
        "garbage_rows",
        "opener",
    }
    _, info = env.reset(seed=1, options={"position": "####..####/###..#####/#########.", "pieces": "SI"})
    spin = info["placements"].tolist().index([env.piece_names.index("S"), 0, 4, 1, 2])
    seen, reward, *_ = pickle.loads(pickle.dumps(env)).step(spin)
    assert (reward, seen["chain"], seen["opener"]) == (4, 1, 13)
    rules = flipstack.evaluate(lowest, rules="tetrio-s1", half_turns=False, games=2, max_pieces=5)["rules"]
    assert (rules["name"], rules["half_turns"]) == ("tetrio-s1", False)


def test_a_policy_is_measured_and_its_loss_kept(tmp_path: Path) -> None:
    loss = tmp_path / "loss.replay"
    result = flipstack.evaluate(lowest, rules="modern", garbage=0.5, games=3, record_loss=loss)
    assert (result["games"], result["capped"], result["rules"]["garbage"]["rate"]) == (3, 0, 0.5)
    assert result["survival"]["mean"] == pytest.approx(result["pieces"] / 3)
    assert run("inspect", loss, "--json")["garbage"] > 0


@pytest.mark.parametrize(
    "options", [{"size": "10x20"}, {"actions": "keys"}, {"garbage": 9}, {"reward": "score"}]
)
def test_what_cannot_apply_is_refused(make: Maker, options: dict[str, Any]) -> None:
    with pytest.raises(flipstack.RequestError):
        make(rules="modern", **options)


def test_a_quiz_gives_the_hold_and_the_first_pieces(make: Maker) -> None:
    quiz = "v115@HhB8HeA8CeH8AeG8JeFKYYAFLDmClcJSAVDVSAVG88?AYe88A5srgCvhAAAA"  # #Q=[I](T)SZO
    env = make(rules="modern")
    seen, _ = env.reset(seed=1, options={"position": quiz})
    assert [env.piece_names[seen[key]] for key in ("piece", "hold")] == ["T", "I"]
    assert [env.piece_names[piece] for piece in seen["preview"][:3]] == ["S", "Z", "O"]


@pytest.mark.parametrize(("is_old", "attack"), [(False, 11), (True, 10)])
def test_a_pickle_keeps_its_attack_table(make: Maker, is_old: bool, attack: int) -> None:
    env = make(rules="modern", attack="jstris-combo" if is_old else "jstris", features="attack")
    env.reset(seed=1, options={"position": "######..../" * 2 + "######....", "pieces": "IIII"})
    if is_old:  # A pickle of format 1 has the old name, and no number.
        env.unwrapped._session._settings["attack"] = "jstris"
    saved = pickle.dumps(env.unwrapped)
    with pickle.loads(saved.replace(b"_pickle_format", b"_______unknown") if is_old else saved) as copy:
        assert [copy.step(7)[1] for _ in range(3)] == [0, 0, attack]
