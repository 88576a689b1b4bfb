"""ftex-lint in Godot projects."""

import struct

import pytest
from engines import (
    COMPRESSED_MATERIAL,
    GREEN,
    NORMAL_SLOT,
    contents,
    godot_import,
    godot_mesh,
    godot_project,
    godot_resource,
    godot_scene,
    godot_surface,
    image,
    told,
)
from models import Model, sheet
from projects import glb, gltf, lint, only_finding, put
from tools import DEMO, run

ERROR, WARNING = [f"art/t.png error {GREEN}"], [f"art/t.png warning {GREEN}"]
INVERTED = "process/normal_map_invert_y=true"
HINTED = "shader_type spatial;\nuniform sampler2D bumps : filter_linear, hint_normal;\n"
SHADER_FILE = '[ext_resource type="Shader" path="res://wall.gdshader" id="2_b"]'


def material(*lines, **options):
    return {"wall.tres": godot_resource("StandardMaterial3D", *lines, **options)}


def scene(*lines, **options):
    return {"level.tscn": godot_scene(*lines, **options)}


def test_a_project_with_no_normal_map_passes(tmp_path):
    put(tmp_path / "project.godot", "config_version=5\n")
    put(tmp_path / "wall.tres", godot_resource("StandardMaterial3D", "roughness = 0.5"))
    put(tmp_path / "icon.png", image("picture"))
    assert run("lint", ".", cwd=tmp_path).returncode == 0


def shaded(code, uniform="bumps"):
    lines = 'shader = ExtResource("2_b")', f"shader_parameter/{uniform} = @"
    return {
        "wall.tres": godot_resource("ShaderMaterial", *lines, others=SHADER_FILE),
        "wall.gdshader": code,
    }


@pytest.mark.parametrize(
    ("kind", "settings", "wanted"),
    [
        ("opengl", [], []),
        ("directx", [], ERROR),
        ("directx", [INVERTED], []),
        ("opengl", [INVERTED], ERROR),
        ("directx", ["process/channel_remap/green=5"], []),
        ("directx", ["process/channel_remap/green=5", INVERTED], ERROR),
        ("opengl", ["process/channel_remap/green=9"], ["art/t.png error normal-y-constant"]),
        ("opengl", ["process/invert_color=true"], []),
        ("directx", ["process/invert_color=true"], ERROR),
        ("no-blue", [], []),
        ("picture", [], ["art/t.png error not-a-normal-map"]),
        ("opengl", ["mipmaps/generate=false"], ["art/t.png note mip-chain-incomplete"]),
        ("opengl", ["mipmaps/generate=false", "detect_3d/compress_to=1"], []),
        ("opengl", ["flags/srgb=1"], []),
    ],
)
def test_a_map_is_judged_as_the_import_leaves_it(tmp_path, kind, settings, wanted):
    assert told(godot_project(tmp_path, kind, settings), ".") == wanted


SUB_MATERIAL = '[sub_resource type="ORMMaterial3D" id="m"]'
SLOTS = {
    "in a scene": (scene(SUB_MATERIAL, *NORMAL_SLOT), ERROR),
    "turned on afterwards": (material(*reversed(NORMAL_SLOT)), ERROR),
    "turned off": (material("normal_texture = @"), []),
    "turned on in another material": (
        scene(SUB_MATERIAL, NORMAL_SLOT[0], SUB_MATERIAL, NORMAL_SLOT[1]),
        [],
    ),
    "unshaded": (material("shading_mode = 0", *NORMAL_SLOT), []),
    "detail": (material("detail_enabled = true", "detail_normal = @"), ERROR),
    "mirrored": (
        material(*NORMAL_SLOT, "uv1_scale = Vector3(1, -1, 1)"),
        [f"art/t.png note {GREEN}"],
    ),
    "turned half round": (material(*NORMAL_SLOT, "uv1_scale = Vector3(-1, -1, 1)"), ERROR),
    "generated": (material("normal_enabled = true", 'normal_texture = SubResource("1_a")'), []),
    "roughness in alpha": (
        material(*NORMAL_SLOT, "roughness_texture = @", "roughness_texture_channel = 3"),
        ERROR,
    ),
    "metal that is off": (material(*NORMAL_SLOT, "metallic_texture = @"), ERROR),
    "as colour too": (
        material(*NORMAL_SLOT, "albedo_texture = @"),
        [*ERROR, "art/t.png error role-conflict"],
    ),
    "decal": (scene('[node name="a" type="Decal"]', "texture_normal = @"), ERROR),
    "button": (scene('[node name="a" type="TextureButton"]', "texture_normal = @"), []),
    "canvas": (scene('[sub_resource type="CanvasTexture" id="c"]', "normal_texture = @"), ERROR),
    "Godot 3": (
        scene('[sub_resource type="SpatialMaterial" id=1]', *NORMAL_SLOT, version=3),
        ERROR,
    ),
    "Godot 3 groups": (
        scene('[node name="a" type="Decal" groups=[', '"b",', "]]", "texture_normal = @"),
        ERROR,
    ),
    "Godot 3 sprite": (scene('[node name="a" type="Sprite"]', "normal_map = @", version=3), []),
    "Godot 3 tile": (
        scene('[sub_resource type="TileSet" id=1]', "7/normal_map = @", version=3),
        [],
    ),
    "hinted uniform": (shaded(HINTED), WARNING),
    "hint in a comment": (shaded("uniform sampler2D bumps; // : hint_normal", "b"), []),
    "hint of another uniform": (shaded(HINTED + "uniform sampler2D b;", "b"), []),
    "uniform named like one": (shaded("uniform sampler2D road_normals;", "road_normals"), WARNING),
    "shader in the scene": (
        scene(
            '[sub_resource type="Shader" id="s"]',
            'code = "// \\"\nuniform highp sampler2D b\n: hint_normal;\n"',
            '[sub_resource type="ShaderMaterial" id="m"]',
            'shader = SubResource("s")',
            "shader_param/b = @",
        ),
        WARNING,
    ),
    "visual shader": (
        scene(
            '[sub_resource type="VisualShaderNodeTexture" id="n"]',
            "texture = @",
            "texture_type = 2",
        ),
        WARNING,
    ),
    "class of an add-on": (scene('[node name="a" type="Land"]', "normal_texture = @"), WARNING),
    "inside a string": (
        scene(
            '[node name="a" type="Decal"]',
            'text = "\\"',
            "texture_normal = ExtResource(1)",
            '"',
            version=3,
        ),
        [],
    ),
    "by uid, after a move": (material(*NORMAL_SLOT, path="res://old/t.png"), ERROR),
    "by path, with a lost uid": (material(*NORMAL_SLOT, uid="uid://lost"), ERROR),
    "by a relative path": (material(*NORMAL_SLOT, uid="", path="art/../art/t.png"), ERROR),
    "missing": (
        material(*NORMAL_SLOT, uid="", path="res://gone.png"),
        ["wall.tres error missing-texture"],
    ),
    "a texture that is a resource": (material(*NORMAL_SLOT, uid="", path="res://noise.tres"), []),
}


@pytest.mark.parametrize("case", SLOTS)
def test_what_a_slot_makes_of_a_directx_map(tmp_path, case):
    files, wanted = SLOTS[case]
    assert told(godot_project(tmp_path, files=files), ".") == wanted


@pytest.mark.parametrize("form", ["4.0", "4.2", "4.3", "compressed"])
@pytest.mark.parametrize(
    ("sign", "right", "wrong"), [(1, "opengl", "directx"), (-1, "directx", "opengl")]
)
def test_the_tangents_of_a_mesh_in_the_scene_decide_green(tmp_path, form, sign, right, wrong):
    files = scene(*godot_mesh(godot_surface(sign, form)))
    assert told(godot_project(tmp_path, right, files=files), ".") == []
    assert told(godot_project(tmp_path, wrong, files=files), ".") == ERROR


def test_a_scene_of_many_small_surfaces_is_read_whole(tmp_path):
    files = scene(*godot_mesh(*[godot_surface(-1)] * 4000))
    assert told(godot_project(tmp_path, files=files), ".") == []


@pytest.mark.parametrize(
    ("key", "wanted"),
    [
        ("surface_material_override/0", ERROR),
        ("surface_material_override/1", []),
        ("material_override", WARNING),
    ],
)
def test_a_node_may_put_the_material_on_the_mesh(tmp_path, key, wanted):
    mesh = godot_mesh(godot_surface(1, material=None), godot_surface(-1, material=None))
    node = '[node name="a" type="MeshInstance3D"]', 'mesh = SubResource("a")'
    files = scene(*mesh, *node, f'{key} = SubResource("m")')
    assert told(godot_project(tmp_path, files=files), ".") == wanted


@pytest.mark.parametrize(
    "other",
    ['{\n"format": 4097,\n"material": SubResource("m")\n}', godot_surface(0)],
    ids=["for shadows", "sideways"],
)
def test_a_surface_that_no_green_helps_has_no_say(tmp_path, other):
    files = scene(*godot_mesh(other, godot_surface(-1)))
    assert told(godot_project(tmp_path, files=files), ".") == []


@pytest.mark.parametrize(
    "surface",
    [
        '{\n"array_data": PoolByteArray( 0 ),\n"format": 97559,\n"material": SubResource("m"),\n}',
        godot_surface([1, 1, 1, -1, -1] * 2),
        godot_surface(1).replace('"vertex_count": 10', '"vertex_count": 11'),
    ],
    ids=["Godot 3", "mixed", "damaged"],
)
def test_on_a_mesh_that_does_not_say_green_is_a_warning_and_is_not_mended(tmp_path, surface):
    godot_project(tmp_path, files=scene(*godot_mesh(surface)))
    assert told(tmp_path, "--fix", "--unsafe-fixes", ".") == WARNING
    assert INVERTED in only_finding(tmp_path, ".")["fix"]


def test_a_material_may_be_for_a_model_with_reversed_tangents(tmp_path):
    """As an override is, in a scene that holds the model."""
    model = Model()
    model.normal_map("art/t.png")
    model.mesh(*sheet(sign=-1))
    model.write(tmp_path)
    assert told(godot_project(tmp_path), ".") == []
    assert told(godot_project(tmp_path, "opengl"), ".") == ERROR


@pytest.mark.parametrize(
    ("code", "uniform"), [(HINTED, "bumps"), ("", "bumps"), ("", "second_texture")]
)
def test_the_import_of_a_map_that_a_shader_reads_too_is_not_changed(tmp_path, code, uniform):
    files = shaded(code, uniform) | scene(SUB_MATERIAL, *NORMAL_SLOT)
    before = contents(godot_project(tmp_path, files=files))
    assert told(tmp_path, "--fix", "--unsafe-fixes", ".") == ERROR
    assert contents(tmp_path) == before


def test_a_normal_scale_of_zero_turns_the_slot_off(tmp_path):
    for scale, wanted in ("0.0", WARNING), ("-0.5", ERROR):
        files = material(*NORMAL_SLOT, f"normal_scale = {scale}")
        assert (
            told(godot_project(tmp_path, "directx", ["compress/normal_map=1"], files), ".")
            == wanted
        )


def test_a_misspelled_path_is_corrected_as_godot_writes_it(tmp_path):
    files = material(*NORMAL_SLOT, uid="uid://stale", path="res://Art/T.png")
    finding = only_finding(godot_project(tmp_path, "opengl", files=files), ".")
    assert finding["rule"] == "path-case" and 'path="res://art/t.png"' in finding["fix"]


def test_a_sprite_of_godot_3_wants_directx(tmp_path):
    files = scene('[node name="a" type="Sprite"]', "normal_map = @", version=3)
    assert told(godot_project(tmp_path, "opengl", files=files), ".") == ERROR


@pytest.mark.parametrize(("kind", "wanted"), [("directx", WARNING), ("picture", [])])
def test_the_editors_mark_only_earns_a_look(tmp_path, kind, wanted):
    assert told(godot_project(tmp_path, kind, ["compress/normal_map=1"], {}), ".") == wanted


def test_a_picture_under_a_normal_hint_is_no_error(tmp_path):
    assert run("lint", godot_project(tmp_path, "picture", files=shaded(HINTED))).returncode == 0


def test_stating_opengl_changes_nothing(tmp_path):
    assert told(godot_project(tmp_path, settings=[INVERTED]), ".", "--convention", "opengl") == []


def test_mixed_conventions_go_by_green_as_used(tmp_path):
    put(tmp_path / "floor_normal.png", image("opengl"))
    put(tmp_path / "wall_normal.png", image("directx"))
    put(tmp_path / "wall_normal.png.import", godot_import(INVERTED))
    assert "mixed-conventions" in run("lint", tmp_path).stdout
    put(tmp_path / "project.godot", "")
    assert "mixed-conventions" not in run("lint", tmp_path).stdout


@pytest.mark.parametrize(
    "named", [".", "game", "art", "art/t.png", "art/t.png.import", "wall.tres", "project.godot"]
)
def test_any_way_in_gives_the_same_verdict(tmp_path, named):
    (tmp_path / ".git").mkdir()
    godot_project(tmp_path / "game")
    path = named if named in (".", "game") else f"game/{named}"
    assert told(tmp_path, path) == [f"game/{ERROR[0]}"]


def test_naming_a_shader_lints_the_images_of_its_materials(tmp_path):
    assert told(godot_project(tmp_path, files=shaded(HINTED)), "wall.gdshader") == WARNING


def loading(kind, path, uid="uid://unknown"):
    return f'[gd_scene format=3]\n[ext_resource type="{kind}" uid="{uid}" path="{path}" id="1"]\n'


WALL_FILE = material(*NORMAL_SLOT)["wall.tres"].replace("format=3", 'format=3 uid="uid://m"')
LOADED = {
    "material": {"level.tscn": loading("Material", "res://wall.tres")},
    "moved material": {"level.tscn": loading("Material", "res://old.tres", "uid://m")},
    "scenes in a ring": {
        "level.tscn": loading("PackedScene", "res://rooms/a.tscn"),
        "rooms/a.tscn": loading("PackedScene", "res://level.tscn")
        + '[ext_resource type="Material" path="../wall.tres" id="2"]\n',
    },
    "canvas texture": {
        "level.tscn": loading("Texture2D", "res://c.tres"),
        "c.tres": godot_resource("CanvasTexture", "normal_texture = @"),
    },
    "model": {
        "level.tscn": loading("PackedScene", "res://m.gltf"),
        "m.gltf": gltf({"normalTexture": {"index": 0}}, "art/t.png"),
    },
}


@pytest.mark.parametrize("case", LOADED)
def test_naming_a_scene_lints_the_images_of_all_that_it_loads(tmp_path, case):
    files = {"wall.tres": WALL_FILE, "other_normal.png": image("directx"), **LOADED[case]}
    assert told(godot_project(tmp_path, files=files), "level.tscn") == ERROR


def test_what_godot_does_not_see_is_left_alone(tmp_path):
    godot_project(tmp_path, "opengl")
    for folder in "raw/deep", ".godot/imported", ".import":
        put(tmp_path / folder / "wall_normal.png", image("directx"))
        put(tmp_path / folder / "broken.tres", "?")
    put(tmp_path / "raw/.gdignore", "")
    put(tmp_path / "skipped_normal.png", image("directx"))
    put(tmp_path / "skipped_normal.png.import", '[remap]\n\nimporter="skip"\n')
    assert told(tmp_path, ".") == []


@pytest.mark.parametrize("copy", ["a", "z"])
def test_of_copies_with_one_uid_the_path_chooses(tmp_path, copy):
    put(godot_project(tmp_path) / copy / "t.png", image("opengl"))
    put(tmp_path / copy / "t.png.import", godot_import())
    assert told(tmp_path, ".") == ERROR


def test_a_fault_that_the_import_may_have_made_names_its_file(tmp_path):
    godot_project(tmp_path, "opengl", ["process/channel_remap/green=9"])
    assert "art/t.png.import changes its channels" in only_finding(tmp_path, ".")["cause"]


def test_a_project_inside_another_has_its_own_paths_and_uids(tmp_path):
    godot_project(tmp_path, "opengl")
    godot_project(tmp_path / "addons/demo")
    assert told(tmp_path, ".") == [f"addons/demo/{ERROR[0]}"]


def test_an_image_that_is_not_imported_yet_has_the_projects_defaults(tmp_path):
    (godot_project(tmp_path) / "art/t.png.import").unlink()
    assert "commit the .import" in only_finding(tmp_path, ".")["fix"]
    defaults = '[importer_defaults]\n\ntexture={\n"process/normal_map_invert_y": true\n}\n'
    put(tmp_path / "project.godot", defaults)
    assert told(tmp_path, ".") == []


@pytest.mark.parametrize(
    ("kind", "old", "new"), [("directx", "false", "true"), ("opengl", "true", "false")]
)
def test_the_fix_changes_one_value_and_keeps_every_other_byte(tmp_path, kind, old, new):
    godot_project(tmp_path, kind)
    text = "\ufeff; process/normal_map_invert_y=false\n"
    text += godot_import("process/normal_map_invert_y = @ ; why").replace(
        "process/normal_map_invert_y=false\n", ""
    )
    text = text.replace("\n", "\r\n").rstrip()
    settings = put(tmp_path / "art/t.png.import", text.replace("@", old))
    fix = only_finding(tmp_path, ".")["fix"]
    assert "Normal Map Invert Y" in fix
    assert f"normal_map_invert_y={new}" in fix
    before = contents(tmp_path)
    assert run("lint", "--fix", tmp_path).returncode == 1
    assert contents(tmp_path) == before
    assert run("lint", "--fix", "--unsafe-fixes", tmp_path).returncode == 0
    assert contents(tmp_path) == before | {settings: text.replace("@", new).encode()}


def test_an_old_import_has_no_key_to_fix_and_says_so(tmp_path):
    put(godot_project(tmp_path) / "art/t.png.import", '[remap]\nimporter="texture"\n[params]\n')
    before = contents(tmp_path)
    result = run("lint", "--fix", "--unsafe-fixes", tmp_path)
    assert result.returncode == 1
    assert "has no process/normal_map_invert_y" in " ".join(result.stdout.split())
    assert contents(tmp_path) == before


def model_import(*lines):
    return '[remap]\n\nimporter="scene"\n\n[params]\n\n' + "\n".join([*lines, ""])


WALL = {"name": "Wall", "normalTexture": {"index": 0}}
REPLACED = '_subresources={\n"materials": {\n"%s": {\n"use_external/enabled": true\n}\n}\n}'


@pytest.mark.parametrize(
    ("settings", "model_settings", "wanted"),
    [
        ([], "", ERROR),
        ([INVERTED], "", []),
        ([], REPLACED % "Wall", []),
        ([], REPLACED % "B", ERROR),
    ],
)
def test_a_models_image_goes_through_its_import(tmp_path, settings, model_settings, wanted):
    files = {"m.gltf": gltf(WALL, "art/t.png"), "m.gltf.import": model_import(model_settings)}
    assert told(godot_project(tmp_path, settings=settings, files=files), ".") == wanted


@pytest.mark.parametrize(("enabled", "wanted"), [("true", ERROR), ("false", [])])
def test_naming_a_model_lints_the_material_that_replaces_its_own(tmp_path, enabled, wanted):
    replacing = (REPLACED % "Wall").replace("true", f'{enabled},\n"use_external/path": "uid://m"')
    files = {
        "m.gltf": gltf(WALL, "own.png"),
        "own.png": image("opengl"),
        "m.gltf.import": model_import(replacing),
        "wall.tres": WALL_FILE,
    }
    assert told(godot_project(tmp_path, files=files), "m.gltf") == wanted


@pytest.mark.parametrize(
    ("handling", "settings", "wanted"),
    [(1, [], ["m_b_1.png"]), (1, [INVERTED], []), (0, [], []), (3, [INVERTED], ["m.glb"])],
)
def test_an_extracted_image_is_judged_in_place_of_the_models(tmp_path, handling, settings, wanted):
    data = image("directx")
    data += bytes(-len(data) % 4)
    model = gltf(WALL, textures=[{"source": 1}]) | {
        "images": [{"name": name, "bufferView": 0} for name in ("b.old", "maps/b.png")],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }
    files = {
        "m.glb": glb(model, data),
        "m.glb.import": model_import(f"gltf/embedded_image_handling={handling}"),
        "m_b_1.png": data,
        "m_b_1.png.import": godot_import(*settings, uid="uid://b"),
    }
    found = told(godot_project(tmp_path, files=files), ".")
    assert [line.split()[0].partition("#")[0] for line in found] == wanted


@pytest.mark.parametrize(
    ("sign", "settings", "is_replaced", "passes"),
    [
        (-1, [], False, True),
        (-1, [INVERTED], False, False),
        (-1, [], True, True),
        (1, [], True, False),
    ],
)
def test_a_models_tangents_count_too(tmp_path, sign, settings, is_replaced, passes):
    model = Model()
    model.normal_map(image("directx"))
    model.mesh(*sheet(sign=sign))
    model.write(tmp_path)
    replacing = REPLACED % "material_0" if is_replaced else ""
    files = {
        "m.glb.import": model_import("gltf/embedded_image_handling=1", replacing),
        "m_0.png": image("directx"),
        "m_0.png.import": godot_import(*settings, uid="uid://m"),
    }
    files |= material(*NORMAL_SLOT, uid="uid://m") if is_replaced else {}
    found = told(godot_project(tmp_path, files=files), ".")
    assert found == ([] if passes else [f"m_0.png error {GREEN}"])


GOOD = godot_resource("StandardMaterial3D", *NORMAL_SLOT)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("wall.tres", "", "does not begin with"),
        ("wall.tres", GOOD[:70], "line 3: a string has no closing quote"),
        ("wall.tres", GOOD + "[sub_resource ty", "line 8: the section's heading has no closing"),
        ("wall.tres", GOOD.partition("[resource]")[0], "ends before its [resource]"),
        ("wall.tres", GOOD + "<<<<<<< HEAD\n", "line 8: a merge conflict"),
        ("wall.tres", GOOD.encode("utf-16"), "not UTF-8"),
        ("art/t.png.import", "{}", "no [remap]"),
        ("art/t.png.import", godot_import("process/normal_map_invert_y=tr"), "not true, false"),
    ],
    ids=range(8),
)
def test_a_broken_file_is_one_clear_finding(tmp_path, name, content, words):
    put(godot_project(tmp_path) / name, content)
    assert told(tmp_path, ".") == [f"{name} error material-invalid"]
    assert words in only_finding(tmp_path, ".")["message"]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (godot_project(tmp_path, "opengl") / "huge.tscn").open("wb") as scene_file:
        scene_file.truncate(2 << 30)
    (finding,) = lint(tmp_path, ".")[1]["huge.tscn"]["findings"]
    assert "larger than the limit of 1.0 GiB" in finding["message"]


def test_a_slot_is_found_after_lines_of_any_length(tmp_path):
    long_lines = [
        "data = PackedByteArray(" + "1, " * 100_000 + "1)",
        'a = "' + '\\"' * 99_999 + '"',
    ]
    files = scene('[sub_resource type="ArrayMesh" id="a"]', *long_lines, SUB_MATERIAL, *NORMAL_SLOT)
    assert told(godot_project(tmp_path, files=files), ".") == ERROR


def binary_resource(kind):
    return b"RSRC" + struct.pack("<6I", 0, 0, 4, 2, 5, len(kind) + 1) + kind + bytes(64)


def test_binary_materials_are_not_checked_and_other_binaries_not_listed(tmp_path):
    files = {
        "a.res": binary_resource(b"StandardMaterial3D"),
        "b.material": COMPRESSED_MATERIAL,
        "mesh.res": binary_resource(b"ArrayMesh"),
        "windows.res": bytes(32),
    }
    found = told(godot_project(tmp_path, files=files), ".")
    assert found == ["a.res note not-checked", "b.material note not-checked"]


def test_the_demo():
    assert told(DEMO / "godot", ".") == [f"art/bricks_normal.png error {GREEN}"]
