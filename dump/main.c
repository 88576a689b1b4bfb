#include <ctype.h>
#include <string.h>

#include "dump/batch.h"
#include "dump/output_names.h"
#include "inspect/codec/astc.h"
#include "support/base/path.h"
#include "support/cli/process.h"

enum {
    FORMAT,
    OUT,
    SHEET,
    INVERT_GREEN,
    HTML,
    SHOW,
    VIEW,
    LIGHT,
    MIP,
    IMAGE,
    LAYER,
    FACE,
    CROP,
    MAX_SIZE,
    ROLE,
    CONVENTION,
    BLOCK,
    TEXEL,
    UPLOAD,
    EXPORT,
    AS
};

static const ftex_option options[] = {
    [FORMAT] = {"format", "text|json", "what to print (default: text)"},
    [OUT] = {"out", "FILE.png|DIR/", "write pictures"},
    [SHEET] = {"sheet", NULL, "with --out: all mips in one labelled picture"},
    [INVERT_GREEN] = {"invert-green", NULL,
                      "with --out: a new PNG of an image, with green inverted"},
    [HTML] = {"html", "FILE.html|DIR/", "write a page in which to zoom, light and measure"},
    [SHOW] = {"show", NULL, "draw in the terminal, in 24-bit colour"},
    [VIEW] = {"view", FTEX_VIEW_CHOICES,
              "what to draw (default: normal for normal maps, else raw)"},
    [LIGHT] = {"light", "AZIMUTH,ELEVATION", "for the lit view, in degrees; 90,0 is the top edge"},
    [MIP] = {"mip", "N|all", "which mip (default: the first that can be read)"},
    [IMAGE] = {"image", "N", "which image of a .gltf or .glb"},
    [LAYER] = {"layer", "N", "which layer of an array"},
    [FACE] = {"face", FTEX_FACE_CHOICES, "which face of a cube; 0 to 5 work too"},
    [CROP] = {"crop", "X,Y,W,H", "draw only these texels"},
    [MAX_SIZE] = {"max-size", "N", "shrink pictures to at most N pixels a side"},
    [ROLE] = {"role", FTEX_ROLE_CHOICES, "what every texture is for"},
    [CONVENTION] = {"convention", FTEX_CONVENTION_CHOICES,
                    "light normal maps for a shader that wants green up, or down"},
    [BLOCK] = {"block", "X,Y", "explain the block in column X, row Y of blocks"},
    [TEXEL] = {"texel", "X,Y", "print a texel's codes and vector"},
    [UPLOAD] = {"upload", FTEX_UPLOAD_CHOICES, "lay out the transfer buffer"},
    [EXPORT] = {"export", "FILE", "rewrap the blocks as .dds, .ktx2, .ktx, .astc or .ftex"},
    [AS] = {"as", "FORMAT", "with --export: change the tag, as to bc7_unorm"},
};

/* Any other ending is a slip, such as a texture that a wildcard put there. */
static const char *parse_destination(const ftex_option *option, const char *value,
                                     const char *ending, const char *other_ending)
{
    bool is_stream = !ftex_os_is_replaceable(value);
    if (!value[0] ||
        !(ftex_path_ends_with(value, ending) || ftex_path_ends_with(value, other_ending) ||
          ftex_means_folder(value) || is_stream))
        ftex_usage_error("--%s takes %s, not '%s'", option->name, option->value, value);
    return value;
}

static uint32_t parse_integer(const ftex_option *option, const char *value, uint32_t least,
                              uint32_t most)
{
    uint32_t integer;
    ftex_parse_integers(option, value, least, most, &integer, 1);
    return integer;
}

static ftex_position parse_spot(const ftex_option *option, const char *value)
{
    uint32_t place[2];
    ftex_parse_integers(option, value, 0, FTEX_MAX_SIDE - 1, place, 2);
    return (ftex_position){true, place[0], place[1]};
}

static ftex_rect parse_crop(const ftex_option *option, const char *value)
{
    uint32_t crop[4];
    ftex_parse_integers(option, value, 0, FTEX_MAX_SIDE, crop, 4);
    if (!crop[2] || !crop[3])
        ftex_usage_error("--crop needs a width and a height of 1 or more, not '%s'", value);
    return (ftex_rect){crop[0], crop[1], crop[2], crop[3]};
}

static ftex_light parse_light(const ftex_option *option, const char *value)
{
    double angles[2];
    ftex_parse_numbers(option, value, -360, 360, angles, 2);
    if (angles[1] < 0 || angles[1] > 90)
        ftex_usage_error("--light takes an elevation from 0 to 90, not '%s'", value);
    return (ftex_light){angles[0], angles[1]};
}

static uint32_t parse_face(const ftex_option *option, const char *value)
{
    if (isdigit((unsigned char)value[0]))
        return parse_integer(option, value, 0, FTEX_CUBE_FACES - 1);
    int capital = ftex_find_choice("+X|-X|+Y|-Y|+Z|-Z", value);
    return (uint32_t)(capital >= 0 ? capital : ftex_parse_choice(option, value));
}

static const ftex_format *parse_format(const char *value)
{
    const ftex_format *format = ftex_format_named(value);
    if (format)
        return format;
    static ftex_text names;
    for (size_t i = 0; i < ftex_format_count; i++)
        if (ftex_is_compressed(&ftex_formats[i]) && !ftex_is_astc(&ftex_formats[i]) &&
            (ftex_formats[i].dxgi || ftex_formats[i].vulkan))
            ftex_text_printf(&names, "%s|", ftex_formats[i].name);
    ftex_usage_error("--as takes %sastc_6x6_unorm|rgba8_srgb and the like, not '%s'", names.data,
                     value);
}

static void apply(void *settings, size_t index, const char *value)
{
    ftex_dump_request *request = settings;
    const ftex_option *option = &options[index];
    switch (index) {
    case FORMAT:
        request->json = ftex_parse_choice(option, value) == 1;
        break;
    case OUT:
        request->out = parse_destination(option, value, ".png", ".png");
        break;
    case SHEET:
        request->sheet = true;
        break;
    case INVERT_GREEN:
        request->invert_green = true;
        break;
    case HTML:
        request->html = parse_destination(option, value, ".html", ".htm");
        break;
    case SHOW:
        request->show = true;
        break;
    case VIEW:
        request->has_view = true;
        request->view = (ftex_view)ftex_parse_choice(option, value);
        break;
    case LIGHT:
        request->has_light = true;
        request->light = parse_light(option, value);
        break;
    case MIP:
        request->all_mips = strcmp(value, "all") == 0;
        request->has_mip = !request->all_mips;
        request->mip = request->has_mip ? parse_integer(option, value, 0, FTEX_MAX_MIPS - 1) : 0;
        break;
    case IMAGE:
        request->has_image = true;
        request->image = parse_integer(option, value, 0, INT32_MAX);
        break;
    case LAYER:
        request->has_layer = true;
        request->layer = parse_integer(option, value, 0, FTEX_MAX_LAYERS - 1);
        break;
    case FACE:
        request->has_face = true;
        request->face = parse_face(option, value);
        break;
    case CROP:
        request->crop = parse_crop(option, value);
        break;
    case MAX_SIZE:
        request->max_size = parse_integer(option, value, 1, FTEX_MAX_SIDE);
        break;
    case ROLE:
        request->role = ftex_chosen_role(ftex_parse_choice(option, value), FTEX_FROM_OPTION);
        break;
    case CONVENTION:
        request->convention = (ftex_convention)ftex_parse_choice(option, value);
        break;
    case BLOCK:
        request->block = parse_spot(option, value);
        break;
    case TEXEL:
        request->texel = parse_spot(option, value);
        break;
    case UPLOAD:
        request->upload = (ftex_upload_api)(FTEX_UPLOAD_D3D12 + ftex_parse_choice(option, value));
        break;
    case EXPORT:
        request->export_path = value;
        break;
    default:
        request->export_format = parse_format(value);
    }
}

/* An option that would silently do nothing is refused. */
static void check_combination(ftex_dump_request *request)
{
    bool draws = request->out || request->html || request->show;
    bool shapes_picture =
        request->has_view || request->has_light || request->crop.width || request->max_size;
    bool probes = request->block.given || request->texel.given;
    if (!request->arguments.paths.count)
        ftex_usage_error("name a texture or a folder");
    if (request->sheet && !request->out)
        ftex_usage_error("--sheet needs --out");
    if (request->invert_green && !request->out)
        ftex_usage_error("--invert-green needs --out, to name the copy");
    if (request->invert_green &&
        (shapes_picture || request->sheet || request->all_mips || request->show || request->html))
        ftex_usage_error(
            "--invert-green copies the whole image, and goes with no option that draws");
    if (request->sheet && request->has_mip)
        ftex_usage_error("--sheet shows every mip, so it takes no --mip N");
    if (!draws && shapes_picture)
        ftex_usage_error("--view, --light, --crop and --max-size need --out, --html or --show");
    if (request->has_mip && !draws && !probes)
        ftex_usage_error("--mip needs --out, --html, --show, --block or --texel");
    if (request->all_mips && probes)
        ftex_usage_error("--block and --texel look at one mip, not all");
    if (request->show && request->json)
        ftex_usage_error("--show draws in the text, so it cannot go with --format json");
    if (request->export_format && !request->export_path)
        ftex_usage_error("--as needs --export");
    if (request->export_path && (request->has_layer || request->has_face))
        ftex_usage_error("--export writes every layer and face");
    if (request->has_light && !request->has_view) {
        request->has_view = true;
        request->view = FTEX_VIEW_LIT;
    }
}

static const ftex_command command = {
    .name = "ftex-dump",
    .operands = "PATH...",
    .summary =
        "Describes and draws textures: .ftex, .dds, .ktx2, .ktx, .astc and images, also inside a\n"
        "model or an archive.",
    .options = options,
    .option_count = FTEX_COUNT(options),
    .epilogue =
        "Examples:\n"
        "  ftex-dump wall.ftex                            header, mips and statistics\n"
        "  ftex-dump wall.ftex --html wall.html           explore it in a browser\n"
        "  ftex-dump wall.ftex --show --view lit          a flipped green shows as dents\n"
        "  ftex-dump wall.ftex --sheet --out mips.png     find the one bad level\n"
        "  ftex-dump wall.png --show --view lit           light a master before it is encoded\n"
        "  ftex-dump dx.png --invert-green --out gl.png   a copy for the other convention\n"
        "  ftex-dump scene.glb --image 2 --out wall.png   an image inside a model\n"
        "  git show HEAD:wall.ftex | ftex-dump -          read standard input\n"
        "  ftex-dump assets --out previews/               a picture of every texture\n"
        "  ftex-dump wall.ftex --export wall.dds          open it in other tools\n"
        "\n"
        "Exit status: 0 done, 1 a texture is damaged, 2 could not do the job.\n",
    .apply = apply,
};

int main(int argc, char **argv)
{
    ftex_process_start(command.name, &argc, &argv);
    ftex_dump_request request = {.light = FTEX_DEFAULT_LIGHT};
    request.arguments = ftex_parse_arguments(&command, argc, argv, &request);
    check_combination(&request);
    int status = ftex_dump(&request);
    ftex_arguments_free(&request.arguments);
    return ftex_process_finish(status);
}
