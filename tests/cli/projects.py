"""Small asset projects for the tests of ftex-lint."""

import io
import json
import shutil
import struct
import zipfile

from tools import CASES, ROOT, report

FIELD = ROOT / "tests/data/field"
BRICKS = CASES / "clean-project/bricks"
COLOR, NORMAL, DATA = (BRICKS / f"tex{n}.ftex" for n in range(3))
SMALL = CASES / "clean-sizes/32x32.ftex"
TRUNCATED = CASES / "truncated/in-header.ftex"
SHORT_CHAIN = CASES / "mip-chain-incomplete/stops-at-4x4.ftex"


def put(path, content):
    """Writes bytes, text, a copy of a file, or anything else as JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if hasattr(content, "read_bytes"):
        content = content.read_bytes()
    elif not isinstance(content, bytes | str):
        content = json.dumps(content, indent=2)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def copy_case(case, folder):
    return shutil.copytree(CASES / case / "bricks", folder, dirs_exist_ok=True)


def copy_sample(name, folder):
    """A project from the field, as a repository of its own."""
    shutil.copytree(FIELD / name, folder, dirs_exist_ok=True)
    (folder / ".git").mkdir()
    return folder


def sidecar(compressed_file, **compression):
    return {"compression": {"codec": "uastc", "compressed_file": compressed_file, **compression}}


def fmat(**slots):
    return {"version": 1, "materials": [{f"{name}_texture": path for name, path in slots.items()}]}


def gltf(material, *uris, textures=None):
    textures = textures or [{"source": n} for n in range(len(uris))]
    return {"images": [{"uri": u} for u in uris], "textures": textures, "materials": [material]}


def glb(model, binary=None):
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I", len(text)) + b"JSON" + text
    if binary is not None:
        chunks += struct.pack("<I", len(binary)) + b"BIN\0" + binary
    return b"glTF" + struct.pack("<2I", 2, 12 + len(chunks)) + chunks


def zstd_frame(data):
    """A valid Zstandard frame, of blocks that are stored as they are."""
    blocks = [data[at : at + 2**17] for at in range(0, len(data), 2**17)] or [b""]
    heads = (len(block) << 3 | (n == len(blocks)) for n, block in enumerate(blocks, 1))
    body = b"".join(head.to_bytes(3, "little") + b for head, b in zip(heads, blocks, strict=True))
    return struct.pack("<IBI", 0xFD2FB528, 0xA0, len(data)) + body


def bundle(files, is_packed=True, **changes):
    """A .forgepak of bytes by path. The changes go to each entry of its table."""
    pack, body, table = zstd_frame if is_packed else bytes, b"", []
    for path, data in files.items():
        sizes = {"offset": 24 + len(body), "size": len(pack(data)), "original_size": len(data)}
        table += [{"path": path, "compression": "zstd" if is_packed else "none", **sizes} | changes]
        body += pack(data)
    text = pack(json.dumps(table).encode())
    return b"FPAK" + struct.pack("<IIQI", 1, len(table), 24 + len(body), len(text)) + body + text


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return stream.getvalue()


def put_texture(folder, stem, texture=SMALL):
    """A texture with its sidecar."""
    put(folder / f"{stem}.ftex", texture)
    put(folder / f"{stem}.meta.json", sidecar(f"{stem}.ktx2"))


def lint(folder, *args):
    """Runs in a folder. Returns the exit status and the report's files by path."""
    status, result = report("lint", *args, cwd=folder)
    return status, {file["path"].removeprefix("./"): file for file in result["files"]}


def verdict(folder, *args, notes=False):
    """Returns the exit status and the sorted (path, rule) of each error and warning, or note."""
    status, files = lint(folder, *args)
    return status, sorted(
        (path, finding["rule"])
        for path, file in files.items()
        for finding in file["findings"]
        if (finding["severity"] == "note") == notes
    )


def only_finding(folder, *args):
    files = lint(folder, *args)[1].values()
    (finding,) = (f for file in files for f in file["findings"] if f["severity"] != "note")
    return finding
