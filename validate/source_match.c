#include "validate/source_match.h"

#include <inttypes.h>
#include <libdeflate.h>

#include "inspect/compare/lost_alpha.h"
#include "inspect/compare/recipe.h"
#include "inspect/image/png_writer.h"
#include "support/base/text.h"

/* A texture that is larger than this many times an image was not made from it. */
enum { MOST_ENLARGEMENT = 2 };

/* A namesake shows nearly the same picture if it is this close, in dB, and this many times closer
 * than when it is turned over; two faint pictures are close either way. Repainted variants of one
 * design reach 26 dB. */
#define NEARLY_SAME_PSNR 30.0
enum { NEARLY_SAME_GAIN = 10 };

static double psnr_of(const ftex_recipe_trial *fit)
{
    return ftex_psnr(&fit->difference, 0, fit->comparison.judged);
}

static ftex_loss loss_of(const ftex_recipe_trial *fit, const ftex_image *image)
{
    ftex_loss loss = {.scale = (double)fit->comparison.width / image->width,
                      .has_angles = fit->comparison.angles};
    if (loss.has_angles) {
        loss.mean_degrees = fit->difference.mean_degrees;
        loss.p99_degrees = fit->difference.p99_degrees;
    } else {
        loss.psnr = psnr_of(fit);
    }
    return loss;
}

static void describe_holes(const ftex_recipe_trial *fit, ftex_source_match *match)
{
    match->cause = FTEX_CAUSE_HOLES;
    match->region = fit->difference.cutout.holes_box;
    ftex_error_set(&match->why, "%s texels that are opaque in the image are transparent",
                   ftex_grouped(fit->difference.cutout.holes).text);
}

/* "8x8 texels at 0,4", or "3 places (8x8 texels at 0,4; 4x4 at 96,8; and 1 more)". Owned. */
static char *name_places(const ftex_explanation *found)
{
    enum { MOST_NAMED = 4 };
    char list[MOST_NAMED * 48] = "";
    size_t length = 0;
    for (uint32_t i = 0; i < FTEX_MIN(found->edit_count, MOST_NAMED); i++) {
        const ftex_rect box = found->edits[i];
        length +=
            (size_t)snprintf(list + length, sizeof list - length,
                             "%s%" PRIu32 "x%" PRIu32 "%s at %" PRIu32 ",%" PRIu32, i ? "; " : "",
                             box.width, box.height, i ? "" : " texels", box.x, box.y);
    }
    if (found->edit_count > MOST_NAMED)
        snprintf(list + length, sizeof list - length, "; and %" PRIu32 " more",
                 found->edit_count - MOST_NAMED);
    return found->edit_count > 1 ? ftex_sprintf("%" PRIu32 " places (%s)", found->edit_count, list)
                                 : ftex_copy(list);
}

static void describe_edit(const ftex_recipe_trial *fit, ftex_source_match *match)
{
    const ftex_explanation *found = &fit->explanation;
    const bool angles = fit->comparison.angles;
    char *places = name_places(found);
    match->is_scattered = found->is_scattered;
    match->region = found->is_scattered ? found->edits[0] : found->region;
    ftex_error_set(&match->why, "%s differ, by up to %.*f %s", places, angles,
                   angles ? fit->difference.max_degrees : fit->difference.worst,
                   angles ? "degrees" : "codes");
    free(places);
}

static void describe_whole(const ftex_recipe_trial *fit, ftex_source_match *match)
{
    const char *mistake = fit->explanation.words ? fit->explanation.words : "";
    const char *joint = *mistake ? "; " : "";
    if (fit->comparison.angles)
        ftex_error_set(&match->why,
                       "%s%snormals differ by %.1f degrees on average and %.1f at most", mistake,
                       joint, fit->difference.mean_degrees, fit->difference.max_degrees);
    else
        ftex_error_set(&match->why, "%s%stexels differ by up to %" PRIu32 " codes (PSNR %.1f dB)",
                       mistake, joint, fit->difference.worst, psnr_of(fit));
}

/* Scattered differences could as well be another livery, or an encoder's. */
static bool is_unexplained(const ftex_recipe_trial *fit)
{
    return !fit->explanation.cause || fit->explanation.is_scattered;
}

static bool is_other_art(const ftex_recipe_result *result)
{
    const ftex_recipe_trial *fit = &result->best;
    bool nearly_same = psnr_of(fit) >= NEARLY_SAME_PSNR &&
                       NEARLY_SAME_GAIN * ftex_judged_error(&fit->comparison, &fit->difference) <=
                           result->largest_error;
    return is_unexplained(fit) && !nearly_same;
}

/* Only single blocks are off, by at most this many times the limit. A shipped BC1 map has 1.7. */
static bool may_be_blunders(const ftex_recipe_trial *fit)
{
    enum { MOST_LIMITS = 2 };
    ftex_noise widened = fit->explanation.noise;
    widened.excess.limit *= MOST_LIMITS;
    return is_unexplained(fit) && ftex_is_within_limits(&widened) &&
           fit->comparison.side[FTEX_NEW].noise.blunder > 0;
}

static void give_verdict(const ftex_recipe_result *result, const ftex_source *source,
                         const ftex_image *image, ftex_source_match *match)
{
    const ftex_recipe_trial *fit = &result->best;
    if (fit->explanation.is_noise) {
        match->verdict = ftex_has_holes(&fit->comparison, &fit->difference) ? FTEX_SOURCE_DIFFERS
                                                                            : FTEX_SOURCE_MATCHES;
        if (match->verdict == FTEX_SOURCE_DIFFERS)
            describe_holes(fit, match);
    } else if (fit->comparison.normals && source->may_be_height_map && result->image_is_grey &&
               result->image_is_opaque) {
        ftex_error_set(&match->why, "the image is a height map");
        return;
    } else if (!source->is_known && is_other_art(result)) {
        match->verdict = FTEX_SOURCE_OTHER_ART;
        describe_whole(fit, match);
        return;
    } else {
        match->verdict = FTEX_SOURCE_DIFFERS;
        match->cause = fit->explanation.cause;
        match->was_shrunk_with_holes =
            fit->comparison.width < image->width && !result->image_is_opaque;
        match->took_gamma_chunk = fit->explanation.is_gamma_chunk;
        match->may_be_blunders = may_be_blunders(fit);
        (match->cause == FTEX_CAUSE_LOCAL_EDIT ? describe_edit : describe_whole)(fit, match);
    }
    match->is_bottom_up = fit->recipe.bottom_up;
    match->is_premultiplied = ftex_blend_premultiplies(fit->recipe.blend);
    match->loss = loss_of(fit, image);
}

static bool is_comparable(const ftex_texture *texture, const ftex_image *image, ftex_error *why)
{
    if (ftex_chain_count(texture) > 1)
        return FTEX_FAIL(why, "the texture is a cube or an array, and the image is one picture");
    if (!texture->format || ftex_chain_count(texture) == 0 || !texture->surfaces->sound)
        return FTEX_FAIL(why, "the texture's mip 0 cannot be decoded");
    /* Padding a tiny image to a whole block may more than double it. */
    if (ftex_round_up(MOST_ENLARGEMENT * image->width, 4) < texture->width ||
        ftex_round_up(MOST_ENLARGEMENT * image->height, 4) < texture->height)
        return FTEX_FAIL(why, "the image is %" PRIu32 "x%" PRIu32 ", under half the texture's size",
                         image->width, image->height);
    return true;
}

static bool take_checksum(const ftex_input *input, uint32_t *checksum, ftex_error *error)
{
    uint8_t piece[1 << 14];
    for (uint64_t at = 0; at < input->size; at += sizeof piece) {
        size_t size = (size_t)FTEX_MIN(input->size - at, sizeof piece);
        if (!ftex_input_read(input, at, piece, size, error))
            return false;
        *checksum = libdeflate_crc32(*checksum, piece, size);
    }
    return true;
}

/* Turns a failure that is the image's fault into a verdict. */
static bool blame_image(const ftex_image *image, const ftex_error *error, ftex_source_match *match)
{
    if (!image->is_at_fault)
        return false;
    match->verdict = FTEX_SOURCE_UNREADABLE;
    match->is_lfs_pointer = image->defect == FTEX_DEFECT_LFS_POINTER;
    match->why = *error;
    return true;
}

bool ftex_compare_with_source(const ftex_texture *texture, const ftex_identity *identity,
                              const ftex_source *source, ftex_source_match *match,
                              ftex_error *error)
{
    *match = (ftex_source_match){.verdict = FTEX_SOURCE_INCOMPARABLE};
    const ftex_image *image = ftex_source_image_facts(source->picture);
    if (!ftex_source_image_describe(source->picture, error))
        return blame_image(image, error, match);
    match->width = image->width;
    match->height = image->height;
    match->has_alpha = image->has_alpha;
    match->has_gamma_chunk = image->gamma_power != 0;
    if (ftex_png_is_ours(image->input)) {
        match->verdict = FTEX_SOURCE_UNREADABLE;
        ftex_error_set(&match->why, "it is a preview that ftex-dump drew");
        return true;
    }
    if (!is_comparable(texture, image, &match->why))
        return true;
    bool has_lost_alpha = false;
    if (source->alpha_is_read && identity->role != FTEX_ROLE_NORMAL &&
        !ftex_find_lost_alpha(texture, source->picture, source->alpha_cutoff, &has_lost_alpha,
                              error))
        return blame_image(image, error, match);
    const ftex_recipe_request request = {.texture = {.texture = texture,
                                                     .layout = identity->layout,
                                                     .last_channel = identity->last_channel},
                                         .earlier_codec = source->earlier_codec,
                                         .role = identity->role,
                                         .source = source->picture,
                                         .is_namesake = !source->is_known,
                                         .is_only_input = source->is_only_input,
                                         .is_via_jpeg = source->is_via_jpeg,
                                         .without_alpha = has_lost_alpha};
    ftex_recipe_result result;
    if (!ftex_find_recipe(&request, &result, error))
        return blame_image(image, error, match);
    match->decoder_warned = image->decoder_warned;
    give_verdict(&result, source, image, match);
    if (has_lost_alpha && match->verdict == FTEX_SOURCE_MATCHES) {
        match->verdict = FTEX_SOURCE_DIFFERS;
        match->cause = FTEX_CAUSE_ALPHA_LOST;
        ftex_error_set(&match->why, "the image has transparent parts, and this is opaque");
    }
    return match->verdict != FTEX_SOURCE_DIFFERS || (match->cause && !match->is_scattered) ||
           take_checksum(image->input, &match->checksum, error);
}
