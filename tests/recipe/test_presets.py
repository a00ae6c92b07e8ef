from pathlib import Path

import pytest

from support.programs import Refusal
from support.recipes import RecipeDriver, declarations, steps_of

VERSION_1 = Path(__file__).parent / "fixtures/version-1.clfx"
SHIPPED = {
    "Green screen",
    "Ink outline",
    "Local contrast",
    "Painted",
    "Pencil sketch",
    "Relief",
    "Remove noise",
    "Seamless blur",
    "Sharpen for the web",
    "Soft skin",
}


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "profile/clfx/presets"
    path.mkdir(parents=True)
    return path


def test_released_presets_stay_and_all_parse(recipes):
    presets = recipes.ask("presets")
    assert set(presets) >= SHIPPED
    assert all(each["shipped"] and each["problem"] is None for each in presets.values())


def test_a_version_1_file_keeps_its_meaning(recipes, folder):
    (folder / "Old.clfx").write_bytes(VERSION_1.read_bytes())
    assert [list(each.values()) for each in recipes.parse("preset name=old")] == [
        ["gaussian-blur", 1, 2.5, 0.1 + 0.2, "mirror", "perceptual"],
        ["difference-edge", 0, "keep"],
        ["brightness-contrast", 1, -0.1, 1.25, "linear"],
        ["convolve", 1, [[1, -2, 0.5], [0, 3, 1e-5], [-1, 0, 0]], 4, 0.5, "zero", "linear"],
        ["convolve", 1, [[-2, -1, 0], [-1, 1, 1], [0, 1, 2]], 0, 0, "wrap", "perceptual"],
        ["sobel", 1, "vertical", 2, "clamp"],
        ["canny", 1, 2, 0.05, 0.3],
        ["replace-color", 1, [200 / 255, 30 / 255, 30 / 255], [0.1, 0.2, 0.3], "color"]
        + [0.1, 0, 0.4, "mask", [], [], 0.025],
        ["surface-blur", 1, 4, 0.2, "wrap", None],
        ["depth-refine", 1, 'Photo "é" \\ #1', 3, 0.1, 0.03, 0.02, 0.005, 2, "black"],
        ["unsharp-mask", 1, 1.5, 0.8, 0.01, "clamp", "linear"],
    ]


def test_a_version_1_file_keeps_its_defaults(recipes, folder):
    (folder / "Old.clfx").write_text("# clfx recipe 1\nunsharp-mask\npreset name=New")
    (folder / "New.clfx").write_text("unsharp-mask")
    steps = recipes.parse("preset name=Old unsharp-mask")
    assert [each["light"] for each in steps] == ["linear", "perceptual", "perceptual"]


def test_a_full_line_depends_on_no_default(recipes):
    for name, declaration in declarations().items():
        line = recipes.ask("parse", f"{name} | sobel")["full_line"]
        assert "\n" not in line and all(f" {key}=" in line for key in declaration["params"])
        assert recipes.parse(f"# clfx recipe 1\n{line}") == recipes.parse(f"{name} | sobel")


@pytest.mark.parametrize(
    ("name", "wanted"), [("Remove noise", "denoise"), ("Local contrast", "local-contrast")]
)
def test_a_preset_uses_the_filter_of_its_name(recipes, name, wanted):
    assert [each["filter"] for each in recipes.parse(f'preset name="{name}"')] == [wanted]


@pytest.mark.parametrize("name", ["Mine", "../up/50% é", ".hidden", 'a "b" #1', "%41", "7"])
def test_save_list_load_and_delete(recipes, folder, name):
    recipes.ask("save-preset", name, "sobel amount=2")
    (file,) = folder.iterdir()
    assert file.read_text() == "# clfx recipe 2\nsobel direction=both amount=2 edge=clamp\n"
    assert recipes.ask("presets")[name]["line"] == "sobel amount=2"
    assert recipes.parse(f"preset name='{name.upper()}'") == recipes.parse("sobel amount=2")
    recipes.ask("delete-preset", name)
    assert not list(folder.iterdir())


def test_a_user_s_preset_hides_a_shipped_one_until_it_is_deleted(recipes, folder):
    shipped = recipes.parse("preset name=Relief")
    recipes.ask("save-preset", "relief", "sobel")
    recipes.ask("save-preset", "RELIEF", "canny")
    assert len(list(folder.iterdir())) == 1
    assert "Relief" not in recipes.ask("presets")
    assert recipes.parse("preset name=Relief") == recipes.parse("canny")
    recipes.ask("delete-preset", "Relief")
    assert recipes.parse("preset name=Relief") == shipped
    with pytest.raises(Refusal, match="saved no preset"):
        recipes.ask("delete-preset", "Relief")


def test_a_preset_step_can_be_switched_off(recipes):
    steps = recipes.parse("sobel preset enabled=no name=Portrait canny")
    assert [each["enabled"] for each in steps] == [1, 0, 0, 0, 1]


def test_a_damaged_preset_costs_no_other(recipes, folder):
    recipes.ask("save-preset", "Good", "sobel")
    (folder / "Cut.clfx").write_text("# clfx recipe 1\nsobel amou")
    (folder / "Empty.clfx").write_text("")
    (folder / "Loop.clfx").write_text("preset name=loop")
    (folder / "Zeros.clfx").write_bytes(bytes(64))
    (folder / "Folder.clfx").mkdir()
    presets = recipes.ask("presets")
    damaged = {name for name, each in presets.items() if each["problem"]}
    assert damaged == {"Cut", "Empty", "Loop", "Zeros", "Folder"}
    assert presets["Good"]["line"] == "sobel"


@pytest.mark.parametrize(
    ("name", "recipe", "message"),
    [
        (" ", "canny", "needs a name"),
        ("x" * 300, "canny", "too long"),
        ("Good", "", "no steps"),
        ("Good", f"convolve matrix={[[1 / 3] * 255] * 255} " * 2, "2 MiB"),
    ],
    ids=lambda text: text[:12],
)
def test_a_refused_save_changes_nothing(recipes, folder, name, recipe, message):
    recipes.ask("save-preset", "Good", "sobel")
    with pytest.raises(Refusal, match=message):
        recipes.ask("save-preset", name, recipe)
    assert [file.name for file in folder.iterdir()] == ["Good.clfx"]
    assert recipes.parse("preset name=Good") == recipes.parse("sobel")


def test_a_folder_that_cannot_be_made_is_named(recipes, tmp_path):
    (tmp_path / "profile").write_text("a file")
    with pytest.raises(Refusal, match="profile/clfx/presets: .*cannot be created"):
        recipes.ask("save-preset", "Mine", "sobel")


def test_only_names_of_guides_are_saved(recipes):
    recipes.ask("save-last-used", "chain", "surface-blur guide=12 surface-blur guide=Photo")
    assert [each["guide"] for each in steps_of(recipes.ask("last-used", "chain"))] == [
        None,
        "Photo",
    ]


def test_a_step_whose_mask_cannot_be_saved_does_not_come_to_act_everywhere(recipes):
    recipes.ask("save-last-used", "chain", "sobel mask=12")
    assert steps_of(recipes.ask("last-used", "chain"))[0]["mask"] == "(not saved)"


def test_last_used_values_fall_back_to_none(recipes, tmp_path):
    assert recipes.ask("last-used", "sobel") == {}
    recipes.ask("save-last-used", "sobel", "sobel amount=3")
    assert recipes.ask("last-used", "sobel")["line"] == "sobel amount=3"
    for damage in ("sobel amount=", "canny", "sobel sobel"):
        (tmp_path / "profile/clfx/last-used/sobel.clfx").write_text(damage)
        assert recipes.ask("last-used", "sobel") == {}


@pytest.mark.parametrize(
    ("gimp", "xdg", "place"),
    [("", "", ".config/GIMP/2.10"), ("", "xdg", "xdg/GIMP/2.10"), ("mine", "xdg", "mine")],
)
def test_the_folder_is_gimp_s(tmp_path, gimp, xdg, place):
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": xdg and str(tmp_path / xdg)}
    with RecipeDriver(GIMP2_DIRECTORY=gimp, **home) as recipes:
        recipes.ask("save-preset", "Mine", "sobel")
    assert (tmp_path / place / "clfx/presets/Mine.clfx").exists()
