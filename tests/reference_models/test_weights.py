import hashlib
import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from screenaudit.errors import InputError
from screenaudit.reference_models.weights import FORMAT, SHIPPED, load_weights, save_weights

ARRAYS = {"b": np.arange(6, dtype=np.float16).reshape(2, 3), "a": np.array([0.1, 0.2])}


def test_weights_come_back_with_their_types_settings_and_hash(tmp_path):
    path = save_weights(tmp_path / "new" / "w.safetensors", "judge", ARRAYS, {"base": "é", "r": 8})
    arrays, settings, sha256 = load_weights(path, "judge")
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)
    assert settings == {"base": "é", "r": 8}
    assert sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    assert list(path.parent.iterdir()) == [path]


def test_a_transposed_or_sliced_array_keeps_its_values(tmp_path):
    views = {"transposed": ARRAYS["b"].T, "sliced": ARRAYS["b"][:, ::2], "scalar": np.array(2.0)}
    arrays = load_weights(save_weights(tmp_path / "w", "judge", views, {}), "judge").arrays
    for name, view in views.items():
        np.testing.assert_array_equal(arrays[name], view, strict=True)


def test_the_same_weights_give_the_same_bytes(tmp_path):
    one = save_weights(tmp_path / "one", "judge", ARRAYS, {"r": 8})
    other = save_weights(tmp_path / "other", "judge", dict(reversed(ARRAYS.items())), {"r": 8})
    assert one.read_bytes() == other.read_bytes()


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"format": FORMAT + 1}, "Upgrade screenaudit"),
        ({"format": FORMAT, "baseline": "l3tr", "settings": {}}, "holds the weights of l3tr"),
        ({"format": FORMAT, "baseline": "judge"}, "is damaged"),
        ({"format": "one"}, "is damaged"),
        ([], "is damaged"),
        (None, "holds no baseline's weights"),
    ],
)
def test_a_file_that_is_not_this_baseline_s_is_refused(tmp_path, header, message):
    metadata = None if header is None else {"screenaudit": json.dumps(header)}
    save_file(ARRAYS, tmp_path / "w", metadata)
    with pytest.raises(InputError, match=message):
        load_weights(tmp_path / "w", "judge")


@pytest.mark.parametrize("kept", [0, 20, -4])
def test_a_file_cut_short_is_refused(tmp_path, kept):
    path = save_weights(tmp_path / "w", "judge", ARRAYS, {})
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="is damaged"):
        load_weights(path, "judge")


@pytest.mark.parametrize("name", ["absent", "."])
def test_a_missing_file_or_a_folder_gets_the_remedy(tmp_path, name):
    with pytest.raises(InputError, match=r"no file of weights.*baselines train judge"):
        load_weights(tmp_path / name, "judge")


def test_shipped_weights_have_model_cards_and_fit_in_ten_megabytes():
    files = list(SHIPPED.glob("*.safetensors"))
    assert [path.name for path in files if not path.with_suffix(".md").is_file()] == []
    assert 0 < sum(path.stat().st_size for path in files) <= 10_000_000
