#include "inspect/compare/recipe.h"

#include <math.h>
#include <string.h>

#include "inspect/compare/codec_limits.h"

/* A gate cannot know the encoder or its settings, so it allows a block this many codes more than a
 * golden test does, and whatever a hasty encoder of that codec may miss it by. */
#define UNKNOWN_ENCODER_MARGIN 4.0

/* A copy saved as JPEG, at quality 75, misses the worst block of real art by up to 22 codes more.
 */
#define JPEG_COPY_MARGIN 24.0

/* The decoder's own shrinking is a box filter, so it leaves this much to a better one. */
enum { LEAST_SHRINK_AFTER_DECODING = 2 };

/* A blend that changes the squared error by less than this part is not what made the difference.
 * On a small picture, trying it costs too little to ask. */
#define LEAST_TELLING_CHANGE 0.1
enum { SMALL_PICTURE = 256 * 256 };

typedef struct recipe_search {
    const ftex_recipe_request *request;
    const ftex_image *image;
    ftex_recipe_result *result;
    ftex_recipe streaming; /* what the streams were opened for */
    ftex_stream *decoded, *resized;
} recipe_search;

/* The resized stream stays open from one recipe to the next, since it may hold its rows. */
static ftex_stream *stream_for(recipe_search *work, const ftex_recipe *recipe)
{
    const ftex_recipe_request *request = work->request;
    work->decoded = ftex_source_image_rows(request->source, recipe->reduction);
    if (recipe->reduction != work->streaming.reduction || recipe->blend != work->streaming.blend) {
        ftex_stream_close(work->resized);
        work->resized = NULL;
    }
    work->streaming = *recipe;
    if (recipe->resized && !work->resized) {
        ftex_resampling how = {.width = request->texture.texture->width,
                               .height = request->texture.texture->height,
                               .source_width = (double)work->image->width / recipe->reduction,
                               .source_height = (double)work->image->height / recipe->reduction,
                               .blend = recipe->blend};
        work->resized = ftex_stream_resized(work->decoded, &how);
    }
    return recipe->resized ? work->resized : work->decoded;
}

static bool sizes_differ(const recipe_search *work)
{
    const ftex_texture *texture = work->request->texture.texture;
    return work->image->width != texture->width || work->image->height != texture->height;
}

/* A JPEG that is not known to be the source may have been saved from the real one, and the
 * texture may itself be such a copy. */
static bool has_jpeg_noise(const recipe_search *work)
{
    const ftex_recipe_request *request = work->request;
    return request->is_via_jpeg || request->texture.texture->traits.is_lossy_image ||
           (request->is_namesake && work->image->is_lossy);
}

static void add_noise(ftex_noise_model *noise, const ftex_noise_model *earlier)
{
    noise->flat_error = ftex_sum_of_errors(noise->flat_error, earlier->flat_error);
    noise->blunder = FTEX_MAX(noise->blunder, earlier->blunder);
    noise->fits_one_line |= earlier->fits_one_line;
    noise->one_hue |= earlier->one_hue;
}

static ftex_comparison comparison_for(recipe_search *work, const ftex_recipe *recipe)
{
    const ftex_recipe_request *request = work->request;
    const ftex_format *format = request->texture.texture->format;
    ftex_stream *stream = stream_for(work, recipe);
    ftex_comparand image = {
        .texture = ftex_stream_shape(stream), .layout = recipe->layout, .is_image = true};
    ftex_comparand texture = request->texture;
    texture.layout = recipe->stored_layout;
    ftex_comparison comparison =
        ftex_comparison_of((ftex_comparand[]){image, texture}, request->role);
    ftex_side *side = &comparison.side[FTEX_GOLDEN];
    if (request->earlier_codec)
        add_noise(&comparison.side[FTEX_NEW].noise, &request->earlier_codec->noise);
    comparison.gamma_power = work->image->gamma_power;
    side->stream = stream;
    side->flip_y = recipe->bottom_up;
    side->inverted = recipe->y_inverted << FTEX_GREEN;
    if (recipe->from_alpha)
        side->channel[0] = FTEX_ALPHA;
    if (recipe->as_xxxy) {
        memset(side->channel, FTEX_RED, FTEX_ALPHA);
        side->channel[FTEX_ALPHA] = FTEX_GREEN;
        comparison.judged = FTEX_CHANNELS;
    }
    /* JPEG halves the resolution of hue. */
    comparison.resampled = (recipe->resized && sizes_differ(work)) || has_jpeg_noise(work);
    if (recipe->without_alpha) {
        comparison.channels = FTEX_MIN(comparison.channels, FTEX_ALPHA);
        comparison.judged = FTEX_MIN(comparison.judged, FTEX_ALPHA);
        comparison.spare_hidden &= !work->image->alpha_may_be_padding;
    }
    comparison.cutout =
        ftex_noise_of(format)->punch_through && comparison.channels == FTEX_CHANNELS;
    comparison.drop_hidden = comparison.spare_hidden;
    return comparison;
}

static double margin_for(const recipe_search *work, const ftex_comparison *comparison)
{
    return UNKNOWN_ENCODER_MARGIN + comparison->side[FTEX_NEW].noise.blunder +
           (has_jpeg_noise(work) ? JPEG_COPY_MARGIN : 0);
}

typedef enum closeness { UNEXPLAINED, EDITED, MISTAKEN, FITS } closeness;

static closeness closeness_of(const ftex_explanation *explanation)
{
    if (explanation->is_noise)
        return FITS;
    if (explanation->cause == FTEX_CAUSE_LOCAL_EDIT)
        return EDITED;
    return explanation->cause ? MISTAKEN : UNEXPLAINED;
}

static bool measure_trial(const recipe_search *work, ftex_recipe_trial *trial, ftex_error *error)
{
    const ftex_recipe_request *request = work->request;
    if (!ftex_measure_difference(&trial->comparison, &trial->difference, &trial->excess, error))
        return false;
    if (ftex_outline_has_moved(&trial->comparison, &trial->difference) ||
        (request->is_only_input && !work->image->has_alpha &&
         ftex_has_alpha_of_its_own(&trial->comparison, &trial->difference))) {
        trial->comparison.judged = FTEX_CHANNELS;
        if (!ftex_measure_difference(&trial->comparison, &trial->difference, &trial->excess, error))
            return false;
    }
    const double margin = margin_for(work, &trial->comparison);
    return ftex_find_cause(&trial->comparison, &trial->difference, &trial->excess, margin,
                           &trial->explanation, error) &&
           ftex_allow_for_codec(&trial->comparison, &trial->difference, margin, &trial->explanation,
                                error);
}

/* Where each way up has a recipe, a mistake that leads from one to another says nothing. */
static bool is_another_recipe(const ftex_recipe_request *request, const ftex_recipe_trial *trial)
{
    return request->is_namesake && (trial->explanation.cause == FTEX_CAUSE_UPSIDE_DOWN ||
                                    (trial->explanation.cause == FTEX_CAUSE_GREEN_FLIPPED &&
                                     trial->comparison.normals && trial->recipe.bottom_up));
}

static bool is_closer(const ftex_recipe_trial *trial, const ftex_recipe_trial *other)
{
    closeness first = closeness_of(&trial->explanation), second = closeness_of(&other->explanation);
    if (first != second)
        return first > second;
    return ftex_judged_error(&trial->comparison, &trial->difference) <
           ftex_judged_error(&other->comparison, &other->difference);
}

/* Does nothing once a recipe fits. */
static bool try_recipe(recipe_search *work, ftex_recipe recipe, ftex_error *error)
{
    ftex_recipe_result *result = work->result;
    if (result->best.explanation.is_noise)
        return true;
    ftex_recipe_trial trial = {.recipe = recipe, .comparison = comparison_for(work, &recipe)};
    if (!measure_trial(work, &trial, error))
        return false;
    if (is_another_recipe(work->request, &trial) ||
        (work->request->is_namesake && trial.explanation.is_flattened))
        trial.explanation = (ftex_explanation){.noise = trial.explanation.noise};
    result->largest_error =
        FTEX_MAX(result->largest_error, ftex_judged_error(&trial.comparison, &trial.difference));
    trial.comparison.side[FTEX_GOLDEN] = (ftex_side){0}; /* the next recipe may close its stream */
    if (result->best.difference.texels == 0 || is_closer(&trial, &result->best))
        result->best = trial;
    return true;
}

static bool try_each_way_up(recipe_search *work, ftex_recipe recipe, ftex_error *error)
{
    if (!try_recipe(work, recipe, error))
        return false;
    recipe.bottom_up = true;
    if (!work->request->is_namesake)
        return true;
    if (!try_recipe(work, recipe, error))
        return false;
    recipe.y_inverted = true;
    return work->request->role != FTEX_ROLE_NORMAL || try_recipe(work, recipe, error);
}

/* Stops as soon as both answers are no. */
static bool survey_image(recipe_search *work, ftex_error *error)
{
    const ftex_texture *shape = ftex_stream_shape(work->decoded);
    const size_t step = shape->format->block_bytes;
    bool grey = true, opaque = true, has_alpha = work->image->has_alpha;
    for (uint32_t y = 0; y < shape->height && (grey || (opaque && has_alpha)); y++) {
        const uint8_t *texel = ftex_stream_rows(work->decoded, y, 1, error);
        if (!texel)
            return false;
        for (uint32_t x = 0; x < shape->width; x++, texel += step) {
            grey &= texel[FTEX_RED] == texel[FTEX_GREEN] && texel[FTEX_RED] == texel[FTEX_BLUE];
            opaque &= !has_alpha || texel[FTEX_ALPHA] == 255;
        }
    }
    work->result->image_is_grey = grey;
    work->result->image_is_opaque = opaque;
    return true;
}

/* Grey with alpha holds X and Y in either order, and where no header says which, it is a guess. */
static bool try_other_order(recipe_search *work, ftex_recipe recipe, ftex_error *error)
{
    const ftex_texture *texture = work->request->texture.texture;
    const ftex_layout guess = recipe.stored_layout;
    if ((guess != FTEX_LAYOUT_XXXY && guess != FTEX_LAYOUT_DXT5NM) || texture->traits.layout ||
        ftex_is_basis(texture))
        return true;
    recipe.stored_layout = guess == FTEX_LAYOUT_XXXY ? FTEX_LAYOUT_DXT5NM : FTEX_LAYOUT_XXXY;
    return try_each_way_up(work, recipe, error);
}

/* A faint normal map that was packed so may have been taken for a grey picture. The first rows tell
 * nearly every other texture from it. */
static bool try_as_xxxy(recipe_search *work, ftex_recipe recipe, ftex_error *error)
{
    const ftex_texture *texture = work->request->texture.texture;
    if (ftex_live_channels(texture) < FTEX_CHANNELS || texture->format->srgb ||
        ftex_noise_of(texture->format)->punch_through || work->image->has_alpha)
        return true;
    recipe.as_xxxy = true;
    const ftex_comparison comparison = comparison_for(work, &recipe);
    const double margin = margin_for(work, &comparison);
    ftex_difference first;
    if (!ftex_measure_part(&comparison, ftex_block_row(&comparison, 0), &first, NULL, error))
        return false;
    if (ftex_has_hopeless_block(&comparison, &first, margin))
        return true;
    /* Colour that was packed so has lost its blue. */
    const ftex_texture *image = ftex_source_image_texture(work->request->source, error);
    ftex_identity identity;
    return image && ftex_identify(image, "", (ftex_role_claim){0}, &identity, error) &&
           (identity.role != FTEX_ROLE_NORMAL || try_recipe(work, recipe, error));
}

static bool try_other_channels(recipe_search *work, ftex_recipe recipe, ftex_error *error)
{
    const ftex_recipe_request *request = work->request;
    if (!survey_image(work, error))
        return false;
    if (request->role != FTEX_ROLE_NORMAL) {
        if (!try_as_xxxy(work, recipe, error))
            return false;
        recipe.from_alpha = ftex_live_channels(request->texture.texture) == 1;
        recipe.without_alpha = !recipe.from_alpha && work->image->alpha_may_be_padding;
        return work->result->image_is_opaque || !(recipe.from_alpha || recipe.without_alpha) ||
               try_each_way_up(work, recipe, error);
    }
    if (!try_other_order(work, recipe, error))
        return false;
    /* An image may have been packed for the encoder already. */
    if (work->image->has_alpha && work->result->image_is_grey)
        recipe.layout = FTEX_LAYOUT_XXXY;
    else
        recipe.layout = request->texture.layout;
    const ftex_layout_info *layout = ftex_layout_of(recipe.layout);
    bool is_plain = layout->x == FTEX_RED && layout->y == FTEX_GREEN;
    bool needs_alpha = layout->x == FTEX_ALPHA || layout->y == FTEX_ALPHA;
    return is_plain || (needs_alpha && work->result->image_is_opaque) ||
           try_each_way_up(work, recipe, error);
}

static bool could_be_blended(const recipe_search *work, ftex_blend blend, bool resampled)
{
    const ftex_recipe_request *request = work->request;
    const bool normals = request->role == FTEX_ROLE_NORMAL;
    const bool has_alpha = !work->result->image_is_opaque;
    switch (blend) {
    case FTEX_BLEND_CODES:
        return work->result->best.recipe.reduction > 1; /* else it has been tried */
    case FTEX_BLEND_LIGHT:
        return resampled;
    case FTEX_BLEND_VECTORS:
        return normals;
    case FTEX_BLEND_BY_ALPHA:
        return resampled && has_alpha;
    default: /* Not every header can say so, but a pipeline that names its sources would know. */
        return has_alpha && !normals &&
               (request->texture.texture->traits.premultiplied || request->is_namesake);
    }
}

/* A band of rows with one of the worst blocks. Empty if none stands out. */
static ftex_rect worst_band(const ftex_comparison *comparison, const ftex_excess_table *excess)
{
    size_t bin = FTEX_EXCESS_BINS - 1;
    while (bin > 0 && excess->counts[bin] == 0)
        bin--;
    if (bin == 0)
        return (ftex_rect){0};
    const ftex_rect box = ftex_upright(comparison, excess->boxes[bin]);
    const ftex_rect tile = ftex_tile_at(comparison, 0, box.y, FTEX_BAND_ROWS);
    return (ftex_rect){0, tile.y, comparison->width, tile.height};
}

/* Blending all of a large image takes longer than decoding it. So a blend is passed over if one
 * band shows that it cannot fit, and that it is no nearer to an explanation either. */
static bool try_blend(recipe_search *work, ftex_recipe recipe, ftex_error *error)
{
    const ftex_recipe_trial *best = &work->result->best;
    if (best->explanation.is_noise || best->difference.texels <= SMALL_PICTURE)
        return try_recipe(work, recipe, error);
    ftex_difference before, after;
    ftex_recipe unblended = best->recipe;
    unblended.bottom_up = recipe.bottom_up;
    unblended.y_inverted = recipe.y_inverted;
    ftex_comparison comparison = comparison_for(work, &unblended);
    const ftex_rect band = worst_band(&comparison, &best->excess);
    if (band.width == 0)
        return try_recipe(work, recipe, error);
    if (!ftex_measure_part(&comparison, band, &before, NULL, error))
        return false;
    comparison = comparison_for(work, &recipe);
    if (!ftex_measure_part(&comparison, band, &after, NULL, error))
        return false;
    const double old_error = (double)ftex_judged_error(&comparison, &before);
    const double change = fabs((double)ftex_judged_error(&comparison, &after) - old_error);
    const double margin = margin_for(work, &comparison);
    return (change < LEAST_TELLING_CHANGE * old_error &&
            ftex_has_hopeless_block(&comparison, &after, margin)) ||
           try_recipe(work, recipe, error);
}

/* These leave the picture in place, so they are tried on the best recipe so far alone. They can
 * pass for a curve, but not for any other mistake. */
static bool try_other_blends(recipe_search *work, ftex_error *error)
{
    const ftex_recipe_trial *best = &work->result->best;
    const bool resampled = best->recipe.resized && sizes_differ(work);
    if (closeness_of(&best->explanation) == MISTAKEN &&
        best->explanation.cause != FTEX_CAUSE_GAMMA &&
        best->explanation.cause != FTEX_CAUSE_STRENGTH)
        return true;
    ftex_recipe recipe = best->recipe;
    recipe.resized = true;
    recipe.reduction = 1;
    for (recipe.blend = FTEX_BLEND_CODES; recipe.blend < FTEX_BLENDS; recipe.blend++)
        if (could_be_blended(work, recipe.blend, resampled) && !try_blend(work, recipe, error))
            return false;
    /* A flipped green can make the picture seem upside down, until it is normalised. */
    if (!recipe.bottom_up || !best->comparison.normals)
        return true;
    recipe.blend = FTEX_BLEND_VECTORS;
    recipe.bottom_up = recipe.y_inverted = false;
    return try_blend(work, recipe, error);
}

static unsigned affordable_reduction(const ftex_texture *texture, const ftex_image *image)
{
    unsigned reduction = image->reducible ? FTEX_MAX_REDUCTION : 1;
    while (reduction > 1 &&
           (image->width < LEAST_SHRINK_AFTER_DECODING * reduction * texture->width ||
            image->height < LEAST_SHRINK_AFTER_DECODING * reduction * texture->height))
        reduction /= 2;
    return reduction;
}

static bool try_recipes(recipe_search *work, ftex_error *error)
{
    const ftex_texture *texture = work->request->texture.texture;
    const ftex_image *image = work->image;
    const ftex_recipe plain = {.resized = sizes_differ(work),
                               .reduction = affordable_reduction(texture, image),
                               .layout = FTEX_LAYOUT_RG,
                               .stored_layout = work->request->texture.layout,
                               .without_alpha =
                                   work->request->is_via_jpeg || work->request->without_alpha};
    ftex_recipe padded = plain;
    padded.resized = false;
    bool may_be_padded = plain.resized && texture->width == ftex_round_up(image->width, 4) &&
                         texture->height == ftex_round_up(image->height, 4);
    if (!try_each_way_up(work, plain, error) ||
        (may_be_padded && !try_each_way_up(work, padded, error)))
        return false;
    return work->result->best.explanation.is_noise ||
           (try_other_channels(work, plain, error) && try_other_blends(work, error));
}

static bool place_edits(recipe_search *work, ftex_error *error)
{
    ftex_recipe_trial *best = &work->result->best;
    ftex_comparison comparison = best->comparison;
    comparison.side[FTEX_GOLDEN] = comparison_for(work, &best->recipe).side[FTEX_GOLDEN];
    return ftex_place_edits(&comparison, &best->difference, &best->excess,
                            margin_for(work, &comparison), &best->explanation, error);
}

bool ftex_find_recipe(const ftex_recipe_request *request, ftex_recipe_result *result,
                      ftex_error *error)
{
    *result = (ftex_recipe_result){0};
    recipe_search work = {
        .request = request, .image = ftex_source_image_facts(request->source), .result = result};
    const bool read = try_recipes(&work, error) && place_edits(&work, error);
    ftex_stream_close(work.resized);
    return read;
}
