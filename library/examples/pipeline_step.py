"""A pipeline step: pipeline_step.py TEXTURE SOURCE_IMAGE OUTPUT

Writes the texture to OUTPUT, mended if libftex can do that safely, and fails if an error remains.
"""

import ctypes
import sys
from contextlib import ExitStack
from ctypes import POINTER, byref, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path

ftex = ctypes.CDLL("libftex-0.dll" if sys.platform == "win32" else "libftex.so.0")
REPAIR_SAFE = 1


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * 256)]


class CheckOptions(ctypes.Structure):
    _fields_ = [
        ("role", c_int),
        ("convention", c_int),
        ("target", c_int),
        ("source", c_void_p),
        ("maxMeanDegrees", c_double),
        ("minPsnr", c_double),
        ("settings", c_void_p),
        ("settingCount", c_size_t),
    ]


class Report(ctypes.Structure):  # its first members are all that this step reads
    _fields_ = [("findings", c_void_p), ("findingCount", c_size_t), ("errorCount", c_size_t)]


class Buffer(ctypes.Structure):
    _fields_ = [("bytes", c_void_p), ("size", c_size_t)]


def call(function: str, *arguments: object) -> None:
    error = Error()
    if getattr(ftex, function)(*arguments, byref(error)):
        sys.exit(f"{function}: {error.message.decode()}")


def open_bytes(stack: ExitStack, data: bytes, path: Path) -> c_void_p:
    texture = c_void_p()
    call("ftex_openBytes", byref(texture), c_char_p(data), c_size_t(len(data)), path.name.encode())
    # The texture borrows the bytes, so the callback holds on to them.
    stack.callback(lambda _: ftex.ftex_closeTexture(texture), data)
    return texture


def main(path: Path, source: Path, output: Path) -> None:
    data = path.read_bytes()
    with ExitStack() as stack:
        options = CheckOptions(source=open_bytes(stack, source.read_bytes(), source))
        mended, report = Buffer(), POINTER(Report)()
        texture = open_bytes(stack, data, path)
        call("ftex_repairTexture", texture, byref(options), REPAIR_SAFE, byref(mended))
        if mended.size:
            data = ctypes.string_at(mended.bytes, mended.size)
            ftex.ftex_freeBuffer(byref(mended))
            print(f"{path}: mended")
        call("ftex_checkTexture", open_bytes(stack, data, path), byref(options), byref(report))
        stack.callback(ftex.ftex_freeReport, report)
        if report.contents.errorCount:
            sys.exit(f"{path}: errors remain; run ftex-lint on it")
    output.write_bytes(data)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
