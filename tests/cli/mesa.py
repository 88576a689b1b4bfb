"""Mesa's software OpenGL as an independent decoder: mesa.py GL_FORMAT WIDTH HEIGHT turns blocks on
standard input into RGBA floats on standard output."""

import ctypes
import sys

TEXTURE_2D, RGBA, UNSIGNED_BYTE, FLOAT = 0x0DE1, 0x1908, 0x1401, 0x1406


def start():
    gl = ctypes.CDLL("libOSMesa.so.8")
    gl.OSMesaCreateContext.restype = ctypes.c_void_p
    gl.window = ctypes.create_string_buffer(4)
    context = ctypes.c_void_p(gl.OSMesaCreateContext(RGBA, None))
    assert gl.OSMesaMakeCurrent(context, gl.window, UNSIGNED_BYTE, 1, 1)
    return gl


def decode(gl, number, width, height, blocks):
    """The texels as RGBA floats."""
    texels = (ctypes.c_float * (4 * width * height))()
    gl.glCompressedTexImage2D(TEXTURE_2D, 0, number, width, height, 0, len(blocks), blocks)
    gl.glGetTexImage(TEXTURE_2D, 0, RGBA, FLOAT, texels)
    assert gl.glGetError() == 0
    return texels
