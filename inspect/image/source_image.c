#include "inspect/image/source_image.h"

#include "inspect/texture/planes.h"

struct ftex_source_image {
    const ftex_input *file;
    const char *name;
    ftex_budget *budget;
    enum { UNREAD, DESCRIBED, REFUSED } state;
    ftex_error refusal;
    ftex_image image;
    ftex_stream *streams[FTEX_MAX_REDUCTION + 1]; /* by reduction */
    const ftex_texture *whole;
    ftex_texture *own_whole;
};

ftex_source_image *ftex_source_image_open(const ftex_input *file, const char *name,
                                          ftex_budget *budget)
{
    ftex_source_image *source = ftex_alloc(sizeof *source);
    *source = (ftex_source_image){.file = file, .name = name, .budget = budget};
    return source;
}

ftex_source_image *ftex_source_image_of(const ftex_texture *decoded)
{
    /* Its file says more than its texels do. A TGA is the one kind that needs a name. */
    const char *name = decoded->container ? ".tga" : NULL;
    if (!decoded->format)
        return ftex_source_image_open(&decoded->file, name, NULL);
    ftex_source_image *source = ftex_source_image_open(&decoded->encoded, name, NULL);
    ftex_error refusal;
    ftex_image *image = &source->image;
    if (!ftex_source_image_describe(source, &refusal)) {
        if (ftex_error_is_out_of_memory(&refusal))
            return source; /* its first use reports that */
        *image = (ftex_image){.input = &decoded->file};
    }
    image->format = decoded->format;
    image->width = decoded->width;
    image->height = decoded->height;
    image->has_alpha = decoded->format->channels == FTEX_CHANNELS;
    image->reducible = false;
    image->decoder_warned = decoded->traits.decoder_warned;
    source->state = DESCRIBED;
    source->whole = decoded;
    source->streams[1] = ftex_stream_of(decoded);
    return source;
}

void ftex_source_image_close(ftex_source_image *source)
{
    if (!source)
        return;
    ftex_texture_close(source->own_whole);
    for (size_t i = 0; i < FTEX_COUNT(source->streams); i++)
        ftex_stream_close(source->streams[i]);
    free(source);
}

bool ftex_source_image_describe(ftex_source_image *source, ftex_error *error)
{
    if (source->state == UNREAD)
        source->state =
            ftex_image_describe(&source->image, source->file, source->name, &source->refusal)
                ? DESCRIBED
                : REFUSED;
    if (source->state == REFUSED)
        *error = source->refusal;
    return source->state == DESCRIBED;
}

const ftex_image *ftex_source_image_facts(const ftex_source_image *source)
{
    return &source->image;
}

ftex_stream *ftex_source_image_rows(ftex_source_image *source, unsigned reduction)
{
    if (!source->streams[reduction])
        source->streams[reduction] = ftex_stream_open(&source->image, reduction, source->budget);
    return source->streams[reduction];
}

const ftex_texture *ftex_source_image_texture(ftex_source_image *source, ftex_error *error)
{
    if (source->whole || !ftex_source_image_describe(source, error))
        return source->whole;
    const uint8_t *texels = ftex_stream_hold_all(ftex_source_image_rows(source, 1), error);
    if (!texels)
        return NULL;
    const ftex_image *image = &source->image;
    ftex_texture *whole = ftex_texture_of_texels(NULL, image->format, image->width, image->height);
    whole->file = ftex_input_borrow(texels, (size_t)whole->file.size);
    whole->encoded = ftex_input_alias(source->file);
    ftex_label_as_image(whole, image);
    return source->whole = source->own_whole = whole;
}
