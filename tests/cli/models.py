"""Builds glTF models with real meshes, and takes them apart again."""

import base64
import ctypes
import ctypes.util
import io
import json
import struct
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from PIL import Image
from projects import put
from textures import bumps
from tools import report

COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
MESHOPT = "EXT_meshopt_compression"
PLACES = ["glb", "bin", "buffer", "uri"]


def png(texels, **options):
    stream = io.BytesIO()
    Image.fromarray(texels).save(stream, "PNG", **options)
    return stream.getvalue()


def with_green_inverted(texels):
    return texels ^ np.uint8([0, 255, 0, 0])[: texels.shape[-1]]


OPENGL = png(bumps()[..., :3])
DIRECTX = png(with_green_inverted(bumps()[..., :3]))


def found(folder, *args):
    """Returns the exit status and each finding, with its path. A model's images share that."""
    status, result = report("lint", *(args or ["."]), cwd=folder)
    return status, [
        finding | {"path": file["path"].removeprefix("./")}
        for file in result["files"]
        for finding in file["findings"]
    ]


def faults(folder, *args):
    return [finding for finding in found(folder, *args)[1] if finding["severity"] != "note"]


def outcome(folder, *args):
    """Returns the exit status and the rule of each error and warning."""
    status, findings = found(folder, *args)
    return status, [finding["rule"] for finding in findings if finding["severity"] != "note"]


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def sheet(columns=4, rows=1, sign=1):
    """A flat grid that faces +Z and shows the image upright, and its triangles."""
    y, x = np.mgrid[: rows + 1, : columns + 1].reshape(2, -1).astype("f4")
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    corners = first + np.array([0, 1, columns + 2, 0, columns + 2, columns + 1])
    attributes = {
        "POSITION": np.stack([x, y, 0 * x], 1),
        "NORMAL": np.tile(np.float32([0, 0, 1]), (len(x), 1)),
        "TANGENT": np.tile(np.float32([1, 0, 0, sign]), (len(x), 1)),
        "TEXCOORD_0": np.stack([x / columns, 1 - y / rows], 1),
    }
    return attributes, corners.ravel().astype("u4")


def meshopt(function, elements, *sizes):
    """Compresses with the library whose decoder the tools use."""
    encode = getattr(ctypes.CDLL(ctypes.util.find_library("meshoptimizer")), f"meshopt_{function}")
    encode.restype = ctypes.c_size_t
    room = ctypes.create_string_buffer(2 * elements.nbytes + 4096)
    counts = map(ctypes.c_size_t, (len(elements), *sizes))
    size = encode(room, ctypes.c_size_t(len(room)), elements.tobytes(), *counts)
    return room.raw[:size]


class Model:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.binary = bytearray()

    def add(self, array, item):
        self.json.setdefault(array, []).append(item)
        return len(self.json[array]) - 1

    def uses(self, extension):
        if extension not in self.json.get("extensionsUsed", []):
            self.add("extensionsUsed", extension)

    def range(self, data):
        self.binary += bytes(-len(self.binary) % 4) + data
        return {"buffer": 0, "byteOffset": len(self.binary) - len(data), "byteLength": len(data)}

    def view(self, data, **more):
        return self.add("bufferViews", self.range(data) | more)

    def packed_view(self, values, mode="ATTRIBUTES", **more):
        stride = values[0].nbytes
        if mode == "ATTRIBUTES":
            data = meshopt("encodeVertexBuffer", values, stride)
        else:
            function = "encodeIndexBuffer" if mode == "TRIANGLES" else "encodeIndexSequence"
            data = meshopt(function, values.astype("u4"))
        packed = self.range(data) | {"byteStride": stride, "count": len(values), "mode": mode}
        self.uses(MESHOPT)
        view = {"buffer": 1, "byteLength": values.nbytes, "extensions": {MESHOPT: packed | more}}
        return self.add("bufferViews", view | ({"byteStride": stride} if values.ndim > 1 else {}))

    def accessor(self, values, view=None, **more):
        width = values.shape[1] if values.ndim > 1 else 1
        described = {
            "bufferView": self.view(values.tobytes()) if view is None else view,
            "componentType": COMPONENTS[values.dtype.str[1:]],
            "count": len(values),
            "type": TYPES[width],
        }
        return self.add("accessors", described | more)

    def mesh(self, attributes, indices=None, material=0, name=None, **more):
        """Each of the attributes, and the indices, is an array or the number of an accessor."""

        def number(values):
            return values if isinstance(values, int) else self.accessor(values)

        primitive = {"attributes": {key: number(values) for key, values in attributes.items()}}
        primitive |= {"material": material} | more
        if indices is not None:
            primitive["indices"] = number(indices)
        self.add("meshes", {"primitives": [primitive]} | ({"name": name} if name else {}))
        return primitive

    def image(self, content, kind="png", **more):
        """The content is a URI, bytes, or the number of a buffer view."""
        if isinstance(content, str):
            return self.add("images", {"uri": content} | more)
        view = content if isinstance(content, int) else self.view(content)
        return self.add("images", {"bufferView": view, "mimeType": f"image/{kind}"} | more)

    def texture(self, source=None, basis=None):
        texture = {} if source is None else {"source": source}
        if basis is not None:
            self.uses("KHR_texture_basisu")
            texture["extensions"] = {"KHR_texture_basisu": {"source": basis}}
        return {"index": self.add("textures", texture)}

    def normal_map(self, content, **slot):
        return self.add("materials", {"normalTexture": self.texture(self.image(content)) | slot})

    def write(self, folder, place="glb", stem="m"):
        """Returns the model's path. With the place "uri", each image is a data URI."""
        model, binary = json.loads(json.dumps(self.json)), bytes(self.binary)
        model["buffers"] = [{"byteLength": len(binary)}]
        if MESHOPT in model.get("extensionsUsed", []):
            size = max(view["byteLength"] for view in model["bufferViews"])
            model["buffers"].append({"byteLength": size})
        if place == "glb":
            text = json.dumps(model).encode()
            chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", binary)]
            return put(folder / f"{stem}.glb", glb_of(chunks))
        if place == "bin":
            put(folder / f"{stem}.bin", binary)
        model["buffers"][0]["uri"] = f"{stem}.bin" if place == "bin" else data_uri(binary)
        for image in model.get("images", []) if place == "uri" else []:
            data = part(model["bufferViews"][image.pop("bufferView")], [binary])
            image["uri"] = data_uri(data).replace("application/octet-stream", image["mimeType"])
        return put(folder / f"{stem}.gltf", model)


def glb_of(chunks):
    padded = [(kind, data + bytes(-len(data) % 4)) for kind, data in chunks]
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in padded)
    return b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body


def chunks_of(data):
    assert struct.unpack_from("<I", data, 8)[0] == len(data)
    at, chunks = 12, []
    while at < len(data):
        size, kind = struct.unpack_from("<I4s", data, at)
        assert size % 4 == 0 and at + 8 + size <= len(data)
        chunks.append((kind, data[at + 8 : at + 8 + size]))
        at += 8 + size
    return chunks


def part(view, buffers):
    view = view.get("extensions", {}).get(MESHOPT, view)
    start, buffer = view.get("byteOffset", 0), buffers[view["buffer"]]
    assert start % 4 == 0 and start + view["byteLength"] <= len(buffer)
    return buffer[start : start + view["byteLength"]]


def take_apart(path):
    """Returns a model's JSON, and the bytes of each of its buffer views and images."""

    def fetch(uri):
        if not uri.startswith("data:"):
            return (path.parent / unquote(uri)).read_bytes()
        header, payload = uri.split(",", 1)
        assert header.lower().endswith(";base64")
        return base64.b64decode(unquote_to_bytes(payload), validate=True)

    data = path.read_bytes()
    chunks = chunks_of(data) if data.startswith(b"glTF") else [(b"JSON", data)]
    model, buffers = json.loads(chunks[0][1]), []
    for buffer in model["buffers"]:
        held = fetch(buffer["uri"]) if "uri" in buffer else None if buffers else chunks[1][1]
        assert held is None or len(held) >= buffer["byteLength"]
        buffers.append(held and held[: buffer["byteLength"]])
    views = [part(view, buffers) for view in model["bufferViews"]]
    images = [fetch(i["uri"]) if "uri" in i else views[i["bufferView"]] for i in model["images"]]
    return model, views, images
