"""Draws Godot and Unity projects. Of every 20 files, 12 are images with their settings and 4 are
materials or scenes.

The large ones have 100,000 files, one of them a scene of 100 MB. Their images are tiny, so that
what is timed is the reading of the project, and one in 60 is a normal map. The small ones have
images of a usual size, and one in six is a normal map.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/cli"))
import engines

FILES, FILES_PER_GROUP, GROUPS_PER_FOLDER, GROUPS_PER_NORMAL_MAP = 100_000, 20, 5, 10
SCENE_BYTES = 100_000_000
SMALL_GROUPS = 16
DEMO = Path(__file__).resolve().parents[2] / "demo"
SCRIPT = "# A line of a script, about as long as most are.\n" * 40

Files = dict[str, str | bytes]


def picture(index: int, has_normals: bool) -> bytes:
    image: bytes = engines.image("opengl" if has_normals and index == 0 else "picture", side=16)
    return image


def godot_group(group: int, has_normals: bool) -> Files:
    settings = (DEMO / "godot/art/bricks_color.png.import").read_text()
    files: Files = {f"s{group}_{n}.gd": SCRIPT for n in range(4)}
    for n in range(6):
        files[f"t{group}_{n}.png"] = picture(n, has_normals)
        files[f"t{group}_{n}.png.import"] = settings.replace("uid://", f"uid://{group}x{n}")
    slots = engines.NORMAL_SLOT if has_normals else ["albedo_texture = @"]
    node = '[node name="a" type="Sprite2D" parent="."]\nposition = Vector2(1, 2)\ntexture = @\n'
    for n in range(2):
        files[f"m{group}_{n}.tres"] = engines.godot_resource(
            "StandardMaterial3D", *slots, path=f"t{group}_0.png"
        )
        files[f"l{group}_{n}.tscn"] = engines.godot_scene(*[node] * 20)
    return files


def godot_scene() -> str:
    mesh = '[sub_resource type="ArrayMesh" id="a"]\ndata = PackedByteArray(' + "12, " * 25_000 + ")"
    node = '[node name="a" type="MeshInstance3D" parent="."]\n'
    node += (
        'transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 1.5, 0, 2.5)\nmesh = SubResource("a")\n'
    )
    parts = [part * (SCENE_BYTES // 2 // len(part)) for part in (mesh + "\n", node)]
    scene: str = engines.godot_scene(*parts)
    return scene


def unity_group(group: int, has_normals: bool) -> Files:
    settings = (DEMO / "unity/Assets/bricks_color.png.meta").read_text()
    guid = settings.partition("guid: ")[2][:32]
    files: Files = {f"s{group}_{n}.cs": SCRIPT for n in range(2)}
    floats = "    m_Floats:\n" + "    - _Glossiness: 0.5\n" * 60
    for n in range(2):
        material = engines.unity_material("_BumpMap" if has_normals else "_MainTex", rest=floats)
        files[f"m{group}_{n}.mat"] = material.replace(engines.GUID, f"{group:031x}0")
    files |= {f"{name}.meta": f"fileFormatVersion: 2\nguid: {engines.GUID}\n" for name in files}
    for n in range(6):
        own = settings.replace(guid, f"{group:031x}{n}")
        files[f"t{group}_{n}.png"] = picture(n, has_normals)
        files[f"t{group}_{n}.png.meta"] = (
            own.replace("textureType: 0", "textureType: 1") if has_normals and n == 0 else own
        )
    return files


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        engines.put(folder / name, content)


def draw(folder: Path) -> None:
    """Makes `folder`/godot and `folder`/unity."""
    write(folder / "godot", {"project.godot": "config_version=5\n", "world.tscn": godot_scene()})
    scene = "--- !u!4 &1\nTransform:\n  m_LocalPosition: {x: 0, y: 0, z: 0}\n"
    write(
        folder / "unity",
        {
            "ProjectSettings/ProjectSettings.asset": engines.unity_settings(1),
            "Assets/World.unity": scene * (SCENE_BYTES // len(scene)),
        },
    )
    for group in range(FILES // FILES_PER_GROUP):
        place, has_normals = str(group // GROUPS_PER_FOLDER), group % GROUPS_PER_NORMAL_MAP == 0
        write(folder / "godot" / place, godot_group(group, has_normals))
        write(folder / "unity/Assets" / place, unity_group(group, has_normals))


def draw_small(folder: Path, normal_map: Path, colour: Path) -> None:
    """Makes `folder`/godot and `folder`/unity, whose normal maps are named *_0.png."""
    write(folder / "godot", {"project.godot": "config_version=5\n"})
    write(folder / "unity", {"ProjectSettings/ProjectSettings.asset": engines.unity_settings(1)})
    for group in range(SMALL_GROUPS):
        write(folder / "godot", godot_group(group, has_normals=True))
        write(folder / "unity/Assets", unity_group(group, has_normals=True))
    for path in folder.rglob("*.png"):
        path.unlink()
        path.hardlink_to(normal_map if path.stem.endswith("_0") else colour)


if __name__ == "__main__":
    draw(Path(sys.argv[1]))
