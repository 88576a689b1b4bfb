"""A pipeline step: pipeline_step.py TEXTURE SOURCE_IMAGE OUTPUT

Writes the texture to OUTPUT, mended if libftex can do that safely. Prints the findings that
remain, and fails if one is an error.
"""

import ctypes
import sys
from contextlib import ExitStack
from ctypes import POINTER, byref, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path

ftex = ctypes.CDLL("libftex-0.dll" if sys.platform == "win32" else "libftex.so.0")
REPAIR_SAFE = 1
SEVERITIES = ["off", "note", "warning", "error"]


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


class Region(ctypes.Structure):
    _fields_ = [
        (name, ctypes.c_uint32) for name in ("mip", "layer", "face", "x", "y", "width", "height")
    ]


class Finding(ctypes.Structure):
    _fields_ = [
        ("rule", c_char_p),
        ("severity", c_int),
        ("message", c_char_p),
        ("cause", c_char_p),
        ("fix", c_char_p),
        ("repair", c_int),
        ("hasRegion", c_bool),
        ("region", Region),
    ]


class Report(ctypes.Structure):
    _fields_ = [
        ("findings", POINTER(Finding)),
        ("findingCount", c_size_t),
        ("errorCount", c_size_t),
        ("isChecked", c_bool),
        ("role", c_int),
        ("convention", c_int),
        ("meanDegrees", c_double),
        ("p99Degrees", c_double),
        ("psnr", c_double),
    ]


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


def print_findings(path: Path, report: Report) -> None:
    for finding in report.findings[: report.findingCount]:
        severity = SEVERITIES[finding.severity]
        print(f"{path}: {severity}[{finding.rule.decode()}]: {finding.message.decode()}")
        if finding.cause:
            print(f"  cause: {finding.cause.decode()}")
        print(f"  fix:   {finding.fix.decode()}")


def main(path: Path, source: Path, output: Path) -> None:
    data = path.read_bytes()
    with ExitStack() as stack:
        image = open_bytes(stack, source.read_bytes(), source)
        ftex.ftex_declareSource(image)  # so a stale texture may be encoded again from it
        options = CheckOptions(source=image)
        mended, report = Buffer(), POINTER(Report)()
        texture = open_bytes(stack, data, path)
        call("ftex_repairTexture", texture, byref(options), REPAIR_SAFE, byref(mended))
        if mended.size:
            data = ctypes.string_at(mended.bytes, mended.size)
            ftex.ftex_freeBuffer(byref(mended))
            print(f"{path}: mended")
        call("ftex_checkTexture", open_bytes(stack, data, path), byref(options), byref(report))
        stack.callback(ftex.ftex_freeReport, report)
        print_findings(path, report.contents)
        if report.contents.errorCount:
            sys.exit(1)
    output.write_bytes(data)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
