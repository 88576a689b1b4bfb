/* Where the fields of a DDS header lie. The names are short, so only .c files include this. */
#ifndef FTEX_INSPECT_CONTAINER_DDS_FIELDS_H
#define FTEX_INSPECT_CONTAINER_DDS_FIELDS_H

enum { SIZE_AT = 4, FLAGS_AT = 8, HEIGHT_AT = 12, WIDTH_AT = 16, PITCH_AT = 20, DEPTH_AT = 24 };
enum { MIPS_AT = 28, SIGNATURE_AT = 68, CAPS_AT = 108, CAPS2_AT = 112, LEGACY_SIZE = 128 };

/* The pixel format, which ends at the caps. */
enum { PIXEL_SIZE_AT = 76, PIXEL_FLAGS_AT = 80, FOURCC_AT = 84, BITS_AT = 88, MASKS_AT = 92 };
enum { NVTT_SRGB = 0x40000000 }; /* among its flags */

/* The DX10 extension. */
enum { DXGI_AT = 128, DIMENSION_AT = 132, MISC_AT = 136, LAYERS_AT = 140, ALPHA_MODE_AT = 144 };
enum { DX10_SIZE = 148 };
enum { DIMENSION_1D = 2, DIMENSION_2D = 3, DIMENSION_3D = 4, MISC_CUBE = 0x4 };

#endif
