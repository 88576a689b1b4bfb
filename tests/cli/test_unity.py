"""ftex-lint in Unity projects."""

import shutil
import struct

import pytest
from engines import (
    CUSTOM,
    GREEN,
    HDRP_LIT,
    STANDARD,
    TEXTURE,
    URP_LIT,
    YAML,
    contents,
    image,
    told,
    unity_material,
    unity_meta,
    unity_project,
    unity_settings,
)
from projects import lint, only_finding, put
from tools import DEMO, run

ERROR, WARNING = [f"Assets/t.png error {GREEN}"], [f"Assets/t.png warning {GREEN}"]
AS_COLOR = {"textureType": 0, "sRGBTexture": 1}
OLD = {"sRGBTexture": None, "flipGreenChannel": None, "swizzle": None}
BINARY = struct.pack(">4I", 2404, 5000, 15, 4096) + bytes(64)


def srgb(severity):
    return [f"Assets/t.png {severity} srgb-linear-data"]


def material(*args, **options):
    return {"Assets/Wall.mat": unity_material(*args, **options)}


@pytest.mark.parametrize(
    ("kind", "settings", "wanted"),
    [
        ("opengl", {}, []),
        ("directx", {}, ERROR),
        ("directx", {"flipGreenChannel": 1}, []),
        ("opengl", {"flipGreenChannel": 1}, ERROR),
        ("directx", {"swizzle": 0x03020500}, []),
        ("opengl", {"swizzle": 0x03020001}, ["Assets/t.png error normal-xy-swapped"]),
        ("no-blue", {}, []),
        ("grey", {}, ["Assets/t.png error not-a-normal-map"]),
        ("grey", {"convertToNormalMap": 1}, []),
        ("directx", {"convertToNormalMap": 1, "textureType": 0}, ERROR),
        ("directx", {"flipGreenChannel": 1, "textureType": 0}, WARNING),
        ("opengl", {"textureType": 0}, []),
        ("opengl", {"sRGBTexture": 1}, []),
        ("opengl", AS_COLOR, srgb("error")),
        ("directx", AS_COLOR, ERROR + srgb("error")),
        ("picture", AS_COLOR, ["Assets/t.png error not-a-normal-map"]),
        ("opengl", OLD | {"textureType": -1}, srgb("error")),
        ("opengl", OLD | {"textureType": -1, "linearTexture": 1}, []),
        ("opengl", OLD | {"textureType": 5, "externalNormalMap": 1}, []),
        ("opengl", {"enableMipMap": 0}, ["Assets/t.png note mip-chain-incomplete"]),
    ],
)
def test_a_map_is_judged_as_the_import_leaves_it(tmp_path, kind, settings, wanted):
    assert told(unity_project(tmp_path, kind, **settings), ".") == wanted


MIRRORED = "    - _MainTex:\n        m_Texture: {fileID: 0}\n        m_Scale: {x: 1, y: -1}\n"
LISTED = "\n  m_ValidKeywords:\n  - _A\n  - %s\n  m_InvalidKeywords:\n  - %s"
LAYER = f"{YAML}--- !u!1953259897 &1\nTerrainLayer:\n  m_NormalMapTexture: {TEXTURE}\n"
SLOTS = {
    "the older layout": (material(layout=2), ERROR),
    "the oldest layout": (material(layout=1), ERROR),
    "wrapped keywords": (material(keywords="_A _B\n    _NORMALMAP"), ERROR),
    "listed keywords": (material(keywords=LISTED % ("_NORMALMAP", "_B")), ERROR),
    "an invalid keyword": (material(keywords=LISTED % ("_B", "_NORMALMAP")), []),
    "a longer keyword": (material(keywords="_NORMALMAP_TANGENT_SPACE"), []),
    "detail": (material("_DetailNormalMap"), ERROR),
    "legacy": (material(shader=STANDARD.replace("46", "4"), keywords=""), ERROR),
    "left from a legacy shader": (material(shader=STANDARD.replace("46", "7")), []),
    "URP": (material(shader=URP_LIT), ERROR),
    "HDRP": (material("_NormalMap", HDRP_LIT), ERROR),
    "left from before HDRP": (material(shader=HDRP_LIT), []),
    "HDRP in object space": (
        material("_NormalMap", HDRP_LIT, rest="    m_Floats:\n    - _NormalMapSpace: 1\n"),
        [],
    ),
    "mirrored": (material(rest=MIRRORED), [f"Assets/t.png note {GREEN}"]),
    "custom": (material("_Normals", CUSTOM), WARNING),
    "custom, for something else": (material("_Flow", CUSTOM), []),
    "terrain": ({"Assets/a.terrainlayer": LAYER}, ERROR),
    "in a package": ({"Packages/a/Wall.mat": unity_material()}, ERROR),
    "of a package that is elsewhere": (
        {"Assets/Wall.mat": unity_material().replace("0123", "9999")},
        [],
    ),
    "as Windows saves it": (
        {"Assets/Wall.MAT": "\ufeff" + unity_material().replace("\n", "\r\n")},
        ERROR,
    ),
    "binary": ({"Assets/Wall.mat": BINARY}, ["Assets/Wall.mat note not-checked"]),
}


@pytest.mark.parametrize("case", SLOTS)
def test_what_a_slot_makes_of_an_untyped_directx_map(tmp_path, case):
    files, wanted = SLOTS[case]
    assert told(unity_project(tmp_path, files=files, textureType=0), ".") == wanted


@pytest.mark.parametrize("files", [{}, material("_Anything", CUSTOM)])
def test_the_type_alone_gives_no_error(tmp_path, files):
    assert told(unity_project(tmp_path, files=files), ".") == WARNING
    assert run("lint", unity_project(tmp_path, "picture", files)).returncode == 0


@pytest.mark.parametrize(
    ("settings", "wanted"), [(unity_settings(0), []), (BINARY, srgb("warning"))], ids=["gamma", "?"]
)
def test_srgb_matters_only_in_linear_space(tmp_path, settings, wanted):
    unity_project(tmp_path, "opengl", **AS_COLOR)
    put(tmp_path / "ProjectSettings/ProjectSettings.asset", settings)
    assert told(tmp_path, ".") == wanted


def test_data_imported_as_colour_is_a_note_and_as_normals_a_warning(tmp_path):
    files = material("_OcclusionMap")
    assert told(unity_project(tmp_path, "grey", files, **AS_COLOR), ".") == srgb("note")
    assert told(unity_project(tmp_path, "grey", files), ".") == [
        "Assets/t.png warning role-conflict"
    ]


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("t.tif", image("directx", "tiff"), f"error {GREEN}"),
        ("t.psd", b"8BPS\0\1" + bytes(64), "note not-checked"),
        ("t.exr", b"v/1\1" + bytes(64), "note not-checked"),
    ],
    ids=["tiff", "psd", "exr"],
)
def test_other_kinds_of_image(tmp_path, name, content, wanted):
    assets = unity_project(tmp_path) / "Assets"
    (assets / "t.png").unlink()
    (assets / "t.png.meta").rename(assets / f"{name}.meta")
    put(assets / name, content)
    assert told(tmp_path, ".") == [f"Assets/{name} {wanted}"]


@pytest.mark.parametrize(
    "named",
    [
        "",
        "Assets/t.png",
        "Assets/t.png.meta",
        "Assets/Wall.mat",
        "ProjectSettings/ProjectSettings.asset",
    ],
)
def test_any_way_in_gives_the_same_verdict(tmp_path, named):
    (tmp_path / ".git").mkdir()
    unity_project(tmp_path / "game")
    assert told(tmp_path, f"game/{named}" if named else ".") == [f"game/{ERROR[0]}"]


def test_what_unity_does_not_import_is_left_alone(tmp_path):
    unity_project(tmp_path, "opengl")
    for folder in "Library/PackageCache", "Temp", "Assets/Samples~":
        put(tmp_path / folder / "wall_normal.dds", "?")
    for folder in "Library", "analysis", "Assets/StreamingAssets/data":
        put(tmp_path / folder / "results.mat", "MATLAB 5.0")
    put(tmp_path / "Assets/StreamingAssets/data.meta", "fileFormatVersion: 2\n")
    assert told(tmp_path, ".") == []


def test_the_hook_may_name_files_that_are_not_read(tmp_path):
    names = ["Assets/a.shader", "Assets/m.glb.meta", "Assets/gone.png.meta", "data/results.mat"]
    unity_project(tmp_path, files=dict.fromkeys(names, "guid: 1\n"))
    assert run("lint", "--allow-empty", *names, cwd=tmp_path).returncode == 0


def test_assets_without_their_project_are_still_unitys(tmp_path):
    shutil.rmtree(unity_project(tmp_path) / "ProjectSettings")
    assert told(tmp_path, ".") == ERROR


def test_a_package_beside_the_assets_is_checked_too(tmp_path):
    unity_project(tmp_path, "opengl")
    shutil.copytree(unity_project(tmp_path / "Temp") / "Assets", tmp_path / "kit")
    shutil.rmtree(tmp_path / "Temp")
    assert told(tmp_path, ".") == [f"kit/t.png error {GREEN}"]


def test_a_meta_file_with_only_a_guid_has_the_defaults(tmp_path):
    put(unity_project(tmp_path, "opengl") / "Assets/t.png.meta", unity_meta().split("Texture")[0])
    assert told(tmp_path, ".") == srgb("error")


def test_a_changed_setting_is_seen_through_the_cache(tmp_path):
    cached = "--cache-dir", tmp_path / "cache", "."
    project = unity_project(tmp_path / "game", "opengl", textureType=0)
    put(project / "Assets/t.png", image("opengl", side=512))
    assert told(project, *cached) == []
    put(project / "Assets/t.png.meta", unity_meta(**AS_COLOR))
    assert told(project, *cached) == srgb("error")


def test_another_engines_meta_files_make_no_project(tmp_path):
    put(tmp_path / "assets/wall_normal.png", image("directx"))
    put(tmp_path / "assets/wall_normal.png.meta", {"ver": "1.0.27", "uuid": "1"})
    assert told(tmp_path, ".") == []


def test_a_project_copied_into_assets_is_more_assets(tmp_path):
    unity_project(tmp_path, files={"Assets/kit/Assets/Wall.mat": unity_material()})
    put(tmp_path / "Assets/kit/ProjectSettings/ProjectSettings.asset", unity_settings(0))
    assert told(tmp_path, ".") == ERROR


@pytest.mark.parametrize(("kind", "old"), [("directx", 0), ("opengl", 1)])
def test_the_fix_changes_one_value_and_keeps_every_other_byte(tmp_path, kind, old):
    unity_project(tmp_path, kind)
    sprites = "  nameFileIdTable:\n    flipGreenChannel: 7"
    text = (unity_meta(flipGreenChannel="@") + sprites).replace("\n", "\r\n")
    settings = put(tmp_path / "Assets/t.png.meta", text.replace("@", str(old)))
    fix = only_finding(tmp_path, ".")["fix"]
    assert "Flip Green Channel" in fix
    assert f"flipGreenChannel: {1 - old}" in fix
    before = contents(tmp_path)
    assert run("lint", "--fix", "--unsafe-fixes", tmp_path).returncode == 0
    assert contents(tmp_path) == before | {settings: text.replace("@", str(1 - old)).encode()}


@pytest.mark.parametrize(
    ("settings", "words"), [(OLD, "has no flipGreenChannel"), ({"textureType": 0}, "Texture Type")]
)
def test_where_one_value_will_not_do_nothing_is_changed(tmp_path, settings, words):
    before = contents(unity_project(tmp_path, **settings))
    assert words in only_finding(tmp_path, "--fix", "--unsafe-fixes", ".")["fix"]
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("Wall.mat", "", "holds no Material"),
        ("Wall.mat", bytes(200), "not UTF-8"),
        ("Wall.mat", unity_material()[:-20], "line 11: a reference is not"),
        ("t.png.meta", "fileFormatVersion: 2\n", "no guid"),
        ("t.png.meta", unity_meta() + "<<<<<<< HEAD\n", "merge conflict"),
        ("t.png.meta", unity_meta(textureType="one"), "textureType is not"),
    ],
    ids=range(6),
)
def test_a_broken_file_is_one_clear_finding(tmp_path, name, content, words):
    put(unity_project(tmp_path, "opengl") / "Assets" / name, content)
    assert told(tmp_path, ".") == [f"Assets/{name} error material-invalid"]
    assert words in only_finding(tmp_path, ".")["message"]


def test_sound_settings_and_materials_are_no_rows_of_the_report(tmp_path):
    files = lint(unity_project(tmp_path, "opengl"), ".")[1]
    assert {path: file["target"] for path, file in files.items()} == {"Assets/t.png": "unity"}


def test_the_demo():
    assert told(DEMO / "unity", ".") == [
        f"Assets/bricks_normal.png error {GREEN}",
        "Assets/rivets_normal.png error srgb-linear-data",
    ]


def test_a_leftover_material_that_shows_a_normal_map_as_colour_is_a_warning(tmp_path):
    files = {"Assets/Wall.mat": unity_material(), "Assets/t.mat": unity_material("_MainTex")}
    assert told(unity_project(tmp_path, "opengl", files), ".") == [
        "Assets/t.png warning role-conflict"
    ]
    both = unity_material("_MainTex", rest=f"    - _BumpMap:\n        m_Texture: {TEXTURE}\n")
    put(tmp_path / "Assets/t.mat", both)
    assert told(tmp_path, ".") == ["Assets/t.png error role-conflict"]


def test_a_height_map_of_the_normal_type_is_pointed_to_create_from_grayscale(tmp_path):
    assert "convertToNormalMap: 1" in only_finding(unity_project(tmp_path, "grey"), ".")["fix"]


def test_x_in_alpha_is_a_note_where_the_image_reaches_a_trees_shader_as_it_is(tmp_path):
    files = {"Assets/Tree.mat": unity_material("_BumpSpecMap", CUSTOM)}
    unity_project(tmp_path, "x-in-alpha", files, textureType=0)
    assert told(tmp_path, ".") == ["Assets/t.png note normal-swizzled"]
    assert told(unity_project(tmp_path, "x-in-alpha"), ".") == [
        "Assets/t.png error normal-swizzled"
    ]


def test_the_import_of_a_map_that_another_shader_reads_too_is_not_changed(tmp_path):
    files = {"Assets/a.mat": unity_material(), "Assets/b.mat": unity_material("_BumpMap", CUSTOM)}
    before = contents(unity_project(tmp_path, files=files))
    assert told(tmp_path, "--fix", "--unsafe-fixes", ".") == ERROR
    assert contents(tmp_path) == before
