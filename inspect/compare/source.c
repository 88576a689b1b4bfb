#include "inspect/compare/source.h"

#include <inttypes.h>

#include "inspect/compare/screen.h"
#include "inspect/image/png_writer.h"
#include "inspect/image/resample.h"
#include "support/base/text.h"

/* A gate cannot know the encoder or its settings, so it allows more than a golden test does. A
 * hasty BC1 to BC3 encoder fits the wrong diagonal to some blocks, and misses them by up to 30. */
static double margin_for(const ftex_texture *texture)
{
    return 4 + ftex_noise_of(texture->format)->blunder;
}

typedef struct inquiry {
    ftex_comparand subject;
    ftex_role role;
    const ftex_source *source;
    ftex_image *image;
    const ftex_texture *decoded;
    unsigned reduction;
    ftex_source_match *match;
} inquiry;

/* One guess at how the texture was made from the image, and how well it fits. */
typedef struct trial {
    ftex_texture *resampled; /* owned; NULL if the image is taken as it is */
    ftex_comparison comparison;
    ftex_difference difference;
    ftex_judgement judgement;
} trial;

typedef struct guess {
    bool resample;
    ftex_blend blend;
    ftex_layout layout; /* of the image */
    bool from_alpha;    /* the one channel of the texture is the image's alpha */
} guess;

static bool try_guess(const inquiry *asked, guess made, trial *tried, ftex_error *error)
{
    const ftex_texture *texture = asked->subject.texture;
    *tried = (trial){0};
    if (made.resample) {
        ftex_resampling how = {texture->width,
                               texture->height,
                               (double)asked->image->width / asked->reduction,
                               (double)asked->image->height / asked->reduction,
                               FTEX_FILTER_LANCZOS,
                               made.blend};
        tried->resampled = ftex_resample(asked->decoded, &how);
    }
    ftex_comparand image = {.texture = made.resample ? tried->resampled : asked->decoded,
                            .layout = made.layout,
                            .is_image = true};
    ftex_comparison *comparison = &tried->comparison;
    *comparison = ftex_comparison_of((ftex_comparand[]){image, asked->subject}, asked->role);
    comparison->angles = false;
    if (made.from_alpha)
        comparison->side[FTEX_GOLDEN].channel[0] = FTEX_ALPHA;
    comparison->resampled = made.resample && (asked->image->width != texture->width ||
                                              asked->image->height != texture->height);
    /* Resizers premultiply, whatever the alpha stands for. */
    comparison->spare_hidden |= comparison->resampled && comparison->judged == FTEX_CHANNELS;
    ftex_excess_table excess;
    return ftex_measure_difference(comparison, &tried->difference, &excess, error) &&
           ftex_judge(comparison, &tried->difference, &excess, margin_for(texture),
                      &tried->judgement, error);
}

static bool describe(const inquiry *asked, trial *tried, ftex_error *error)
{
    ftex_source_match *match = asked->match;
    ftex_comparison *comparison = &tried->comparison;
    ftex_difference *difference = &tried->difference;
    comparison->angles = comparison->normals;
    if (comparison->angles && !ftex_measure_difference(comparison, difference, NULL, error))
        return false;
    match->cause = tried->judgement.cause;
    match->verdict = FTEX_SOURCE_DIFFERS;
    ftex_text words = {0};
    if (match->cause == FTEX_CAUSE_LOCAL_EDIT) {
        ftex_rect box = match->region = tried->judgement.region;
        ftex_text_printf(&words, "%" PRIu32 "x%" PRIu32 " texels at %" PRIu32 ",%" PRIu32 " differ",
                         box.width, box.height, box.x, box.y);
        if (comparison->angles)
            ftex_text_printf(&words, ", by up to %.1f degrees", difference->max_degrees);
        else
            ftex_text_printf(&words, ", by up to %" PRIu32 " codes", difference->worst);
    } else {
        if (match->cause)
            ftex_text_printf(&words, "%s; ", ftex_cause_words(match->cause));
        if (comparison->angles)
            ftex_text_printf(&words, "normals differ by %.1f degrees on average and %.1f at most",
                             difference->mean_degrees, difference->max_degrees);
        else
            ftex_text_printf(&words, "texels differ by up to %" PRIu32 " codes (PSNR %.1f dB)",
                             difference->worst, ftex_psnr(difference, 0, comparison->channels));
    }
    ftex_error_set(&match->why, "%s", words.data);
    free(words.data);
    return true;
}

static bool is_grey(const inquiry *asked)
{
    const ftex_input *texels = &asked->decoded->file;
    bool grey = true;
    for (size_t at = 0; grey && at < texels->size; at += 4)
        grey = texels->memory[at + FTEX_RED] == texels->memory[at + FTEX_GREEN];
    return grey;
}

static bool is_opaque(const inquiry *asked)
{
    const ftex_input *texels = &asked->decoded->file;
    bool opaque = true;
    for (size_t at = FTEX_ALPHA; asked->image->has_alpha && opaque && at < texels->size; at += 4)
        opaque = texels->memory[at] == 255;
    return opaque;
}

static bool is_padded(const ftex_texture *texture, const ftex_image *image)
{
    return texture->width == ftex_round_up(image->width, 4) &&
           texture->height == ftex_round_up(image->height, 4);
}

/* The likeliest first: a mismatch is described by that one. */
static size_t list_guesses(const inquiry *asked, guess *guesses)
{
    const ftex_texture *texture = asked->subject.texture;
    const ftex_image *image = asked->image;
    bool resized = image->width != texture->width || image->height != texture->height;
    size_t count = 0;
    guesses[count++] = (guess){resized, FTEX_BLEND_CODES, .layout = FTEX_LAYOUT_RG};
    if (resized && is_padded(texture, image))
        guesses[count++] = (guess){false, FTEX_BLEND_CODES, .layout = FTEX_LAYOUT_RG};
    if (resized)
        guesses[count++] = (guess){true, FTEX_BLEND_LIGHT, .layout = FTEX_LAYOUT_RG};
    if (ftex_live_channels(texture) == 1 && !is_opaque(asked))
        guesses[count++] =
            (guess){resized, FTEX_BLEND_CODES, .layout = FTEX_LAYOUT_RG, .from_alpha = true};
    if (asked->role != FTEX_ROLE_NORMAL)
        return count;
    guesses[count++] = (guess){true, FTEX_BLEND_VECTORS, .layout = FTEX_LAYOUT_RG};
    /* An image may hold X in grey and Y in alpha already, ready for the encoder. */
    if (image->has_alpha && is_grey(asked))
        guesses[count++] = (guess){resized, FTEX_BLEND_CODES, .layout = FTEX_LAYOUT_XXXY};
    else if (ftex_layout_of(asked->subject.layout)->x != FTEX_RED)
        guesses[count++] = (guess){resized, FTEX_BLEND_CODES, .layout = asked->subject.layout};
    return count;
}

/* BC1 to BC3 encoders now and then ruin one block, with black or transparent texels. */
static bool is_noise(const inquiry *asked, const ftex_judgement *judgement)
{
    bool one_block = judgement->cause == FTEX_CAUSE_LOCAL_EDIT && judgement->region.width <= 4 &&
                     judgement->region.height <= 4;
    return judgement->is_noise ||
           (one_block && ftex_noise_of(asked->subject.texture->format)->blunder > 0);
}

static bool may_be_height_map(const inquiry *asked)
{
    return asked->role == FTEX_ROLE_NORMAL && asked->source->may_be_height_map && is_grey(asked) &&
           is_opaque(asked);
}

static bool compare_in_full(const inquiry *asked, ftex_error *error)
{
    guess guesses[6];
    size_t count = list_guesses(asked, guesses);
    trial first, other;
    bool read = try_guess(asked, guesses[0], &first, error);
    bool fits = read && is_noise(asked, &first.judgement);
    for (size_t i = 1; read && !fits && i < count; i++) {
        read = try_guess(asked, guesses[i], &other, error);
        fits = read && is_noise(asked, &other.judgement);
        ftex_texture_close(other.resampled);
    }
    if (!fits && may_be_height_map(asked)) {
        asked->match->verdict = FTEX_SOURCE_INCOMPARABLE;
        ftex_error_set(&asked->match->why, "the image is a height map");
    } else {
        read = read && (fits || describe(asked, &first, error));
    }
    ftex_texture_close(first.resampled);
    return read;
}

/* The decoder's own shrinking is a box filter, so it leaves the last halving to a better one. */
static unsigned affordable_reduction(const ftex_texture *texture, const ftex_image *image)
{
    unsigned reduction = 1;
    while (image->reducible && reduction < FTEX_MAX_REDUCTION &&
           image->width >= 4 * reduction * texture->width &&
           image->height >= 4 * reduction * texture->height)
        reduction *= 2;
    return reduction;
}

/* NULL, with the verdict set, if the image is damaged. */
static ftex_texture *decode(const inquiry *asked, unsigned reduction)
{
    ftex_texture *decoded = ftex_image_decode(asked->image, reduction, &asked->match->why);
    if (!decoded)
        asked->match->verdict = FTEX_SOURCE_UNREADABLE;
    return decoded;
}

static bool compare_at(inquiry *asked, unsigned reduction, ftex_error *error)
{
    *asked->match = (ftex_source_match){.verdict = FTEX_SOURCE_MATCHES};
    ftex_texture *decoded = decode(asked, reduction);
    asked->decoded = decoded;
    asked->reduction = reduction;
    bool read = !decoded || compare_in_full(asked, error);
    ftex_texture_close(decoded);
    return read;
}

static bool compare(inquiry *asked, ftex_error *error)
{
    const ftex_texture *texture = asked->subject.texture;
    const ftex_image *image = asked->image;
    if (2 * image->width < texture->width || 2 * image->height < texture->height) {
        asked->match->verdict = FTEX_SOURCE_INCOMPARABLE;
        ftex_error_set(&asked->match->why,
                       "the image is %" PRIu32 "x%" PRIu32 ", under half the texture's size",
                       image->width, image->height);
        return true;
    }
    if (ftex_can_screen(texture, image)) {
        ftex_texture *eighth = decode(asked, FTEX_MAX_REDUCTION);
        bool settled = true;
        bool read =
            !eighth || ftex_screen(&asked->subject, asked->role, image, eighth, &settled, error);
        ftex_texture_close(eighth);
        if (!read || settled)
            return read;
    }
    unsigned reduction = affordable_reduction(texture, image);
    if (!compare_at(asked, reduction, error))
        return false;
    /* The decoder averages codes, which is not how every texture was shrunk. */
    return reduction == 1 || asked->match->verdict != FTEX_SOURCE_DIFFERS ||
           compare_at(asked, 1, error);
}

bool ftex_compare_with_source(const ftex_texture *texture, const ftex_identity *identity,
                              const ftex_source *source, ftex_source_match *match,
                              ftex_error *error)
{
    *match = (ftex_source_match){.verdict = FTEX_SOURCE_INCOMPARABLE};
    if (!texture->format || ftex_chain_count(texture) != 1 || !texture->surfaces->sound) {
        ftex_error_set(&match->why, "the texture is not one sound picture");
        return true;
    }
    match->verdict = FTEX_SOURCE_UNREADABLE;
    ftex_image image;
    bool readable = (!ftex_png_is_ours(source->image) ||
                     FTEX_FAIL(&match->why, "it is a preview that ftex-dump drew")) &&
                    ftex_image_describe(&image, source->image, source->name, &match->why);
    if (!readable)
        return true;
    match->verdict = FTEX_SOURCE_MATCHES;
    inquiry asked = {.subject = {texture, identity->layout, false, identity->last_channel},
                     .role = identity->role,
                     .source = source,
                     .image = &image,
                     .match = match};
    bool read = compare(&asked, error);
    match->width = image.width;
    match->height = image.height;
    match->has_alpha = image.has_alpha;
    return read;
}
