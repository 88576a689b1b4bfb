/* Rules about a texture's place in its project. validate/project.h has their checks. */
#include "validate/rules/rule.h"

#define FALLS_BACK                                                                                 \
    "The engine loads the uncompressed image without failing: the scene looks right, at four "     \
    "times the VRAM."

static const ftex_rule rules[] = {
    {.id = "sidecar-invalid",
     .severity = FTEX_ERROR,
     .what = "The engine cannot use a .meta.json sidecar.",
     .why = FALLS_BACK,
     .detection = "It is not JSON, or its `compression` object has no `compressed_file`, or that "
                  "path is absolute, has a `..` part or has 512 characters or more.",
     .blind = "Sidecars with no `compression` object, or with the codec `astc`, are left alone.",
     .fix = "Mend the sidecar, or run the asset pipeline on its image again."},
    {.id = "sidecar-mismatch",
     .severity = FTEX_ERROR,
     .what = "A texture is not the one that its sidecar describes.",
     .why = "The texture is left over from an earlier image, or belongs to another.",
     .detection = "`output_width` and `output_height` are compared with the header. Or the sidecar "
                  "leads to another sidecar's texture, while its own lies beside it or its image "
                  "shows something else.",
     .blind = "A sidecar need not state a size.",
     .fix = "Encode the image again, or correct the sidecar."},
    {.id = "material-invalid",
     .severity = FTEX_ERROR,
     .what = "A .fmat, glTF or GLB file cannot be loaded.",
     .why = "Its materials are lost, and its textures are checked without the roles it gives.",
     .detection = "It is not JSON; or a .fmat has a version other than 1, no `materials` array, "
                  "over 256 materials, or a slot that is neither a path nor null.",
     .blind = "Of a glTF file, only the texture slots are read.",
     .fix = "Mend the file, or export it again."},
    {.id = "missing-texture",
     .severity = FTEX_ERROR,
     .what = "A sidecar's .ftex does not exist.",
     .why = FALLS_BACK,
     .detection = "`compressed_file` is followed from the sidecar's folder, with its extension "
                  "swapped for .ftex.",
     .fix = "Run forge_texture_tool on the .ktx2. The pipeline leaves that step to you."},
    {.id = "path-case",
     .severity = FTEX_ERROR,
     .what = "A path works only with other letter case or slashes.",
     .why = "It works on Windows. On Linux the engine loads the uncompressed image without "
            "failing, or finds nothing.",
     .detection = "Each part of a path in a sidecar or material is looked up in its folder's "
                  "listing, so the result is the same on every system. Accents that are composed "
                  "differently count too.",
     .fix = "Spell the path as the file is named, with forward slashes."},
    {.id = "role-conflict",
     .severity = FTEX_ERROR,
     .what = "Materials use one texture for different things, or a normal map for something else.",
     .why = "Colour needs sRGB, data needs linear values and a normal map holds vectors, so one "
            "of the uses renders wrongly.",
     .detection = "The slots that lead to it have different roles. Metallic-roughness and "
                  "occlusion are one role, slots that read only alpha have none, and a .fmat "
                  "outranks a glTF. Or a colour or data slot leads to unit vectors whose slopes "
                  "fit a surface.",
     .blind = "Materials that are not in the texture's folder or above it.",
     .fix = "Correct the slot, or give each use its own copy of the image."},
    {.id = "unused-texture",
     .severity = FTEX_ERROR,
     .what = "A material names an image whose .ftex no sidecar leads to.",
     .why = FALLS_BACK,
     .detection = "A .ftex has the stem of a .fmat slot's image, but `STEM.meta.json` is missing "
                  "or misnamed. It is only a note if the image is missing too, or if the sidecar "
                  "has no `compression` object, which is how an uncompressed texture is asked for.",
     .fix = "Commit the image's sidecar, or run the asset pipeline on the image to write it."},
    {.id = "vram-budget",
     .severity = FTEX_ERROR,
     .what = "The textures need more VRAM than --vram-budget allows.",
     .why = "Past the GPU's memory, the game stutters or fails to load.",
     .detection = "The bytes of every mip of every texture in the run are added up, over all "
                  "shards. The largest texture gets the finding.",
     .blind = "Uncompressed images, formats that are not decoded, and the driver's padding.",
     .fix = "Shrink the largest textures, which the summary lists."},
    {.id = "encoder-flags",
     .severity = FTEX_WARNING,
     .what = "A texture was encoded with the wrong basisu flags.",
     .why = "Without -normal_map, mips are filtered as sRGB and distant surfaces tilt.",
     .detection = "The .ktx2 beside a normal map is tagged sRGB or has no alpha; or, with no such "
                  "file, its sidecar says `\"normal_map\": false`. Also a sidecar that says `true` "
                  "of a colour or data texture.",
     .blind = "With neither file, only the texels can tell: see mip-drift.",
     .fix = "Encode it again with the right flags, and name the image so that the pipeline picks "
            "them."},
    {.id = "slot-format",
     .severity = FTEX_WARNING,
     .what = "A slot leads to a texture in another folder whose format does not suit it.",
     .why = "Colour looks washed out, data and normals are bent by the sRGB curve, or a channel "
            "reads as 0.",
     .detection = "A material gives roles only to textures in its own folder and below. For the "
                  "others, the header alone is checked, and the finding is the material's.",
     .blind = "A run that leaves the material out.",
     .fix = "Correct the slot, or give the texture its role in .ftex-lint.json; its own finding "
            "then has the command."},
    {.id = "unresolved-slot",
     .severity = FTEX_NOTE,
     .what = "A material's slot leads to no image or sidecar.",
     .why = "If the texture is elsewhere, it is checked without that slot's role.",
     .detection = "The path is followed from the material's folder. A program may choose another "
                  "folder, so this is one note for each file.",
     .fix = "Correct the path, or give the texture its role in .ftex-lint.json."},
    {.id = "uncompressed-image",
     .severity = FTEX_NOTE,
     .what = "A .fmat with compressed textures also names an image that was never processed.",
     .why = FALLS_BACK,
     .detection = "The slot's image exists, and has neither a sidecar nor a .ftex, as when it is "
                  "new or was renamed. That may be meant, so this is one note for each file.",
     .fix = "Run the asset pipeline on the image, and then forge_texture_tool."},
};

const ftex_rule_group ftex_project_rules = {"project", rules, FTEX_COUNT(rules)};
