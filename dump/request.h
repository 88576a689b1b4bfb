/* What the user asked ftex-dump for. */
#ifndef FTEX_DUMP_REQUEST_H
#define FTEX_DUMP_REQUEST_H

#include "inspect/preview/view.h"
#include "support/cli/options.h"

#define FTEX_FACE_CHOICES "+x|-x|+y|-y|+z|-z"
enum { FTEX_CUBE_FACES = 6 };

#define FTEX_UPLOAD_CHOICES "d3d12|vulkan"
typedef enum ftex_upload_api {
    FTEX_NO_UPLOAD,
    FTEX_UPLOAD_D3D12,
    FTEX_UPLOAD_VULKAN
} ftex_upload_api;

/* A column and a row, counted as the texture is stored. */
typedef struct ftex_position {
    bool given;
    uint32_t x, y;
} ftex_position;

/* What is zero or NULL was not asked for. */
typedef struct ftex_dump_request {
    ftex_arguments arguments;
    bool json;
    ftex_role_claim role;
    ftex_convention convention; /* that the shader wants */

    bool has_image, has_layer, has_face, has_mip, all_mips;
    uint32_t image, layer, face, mip;

    bool has_view, has_light;
    ftex_view view;
    ftex_light light;
    ftex_rect crop; /* in `mip` */
    uint32_t max_size;

    const char *out, *html, *export_path;
    const ftex_format *export_format;
    bool sheet, show, invert_green;
    ftex_position block, texel;
    ftex_upload_api upload;
} ftex_dump_request;

#endif
