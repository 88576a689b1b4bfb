/* Whether a mip that fits no filter is its parent after a known mistake. */
#include "inspect/classify/mip_review.h"
#include "inspect/measure/whole_mip.h"

/* The mean squared difference in the channels that are judged. */
static double distance(const ftex_mip_review *review, const ftex_thumbnail *parent,
                       const ftex_thumbnail *child, ftex_mip_fault_kind mistake)
{
    double sum = 0;
    for (unsigned i = 0; i < review->colors.count; i++) {
        static const unsigned exchanged[] = {FTEX_BLUE, FTEX_GREEN, FTEX_RED, FTEX_ALPHA};
        const unsigned c = review->colors.items[i];
        for (uint32_t y = 0; y < child->height; y++) {
            const double *row =
                parent->cells[mistake == FTEX_MIP_RED_FOR_BLUE ? exchanged[c] : c]
                             [mistake == FTEX_MIP_UPSIDE_DOWN ? child->height - 1 - y : y];
            for (uint32_t x = 0; x < child->width; x++)
                sum += (row[x] - child->cells[c][y][x]) * (row[x] - child->cells[c][y][x]);
        }
    }
    return sum / (child->width * child->height);
}

/* Where mip 1 of the first face lies if every face's mip 0 comes first, in a container that stores
 * whole chains one after another. Any other mip stays where it is. */
static ftex_surface where_if_interleaved(const ftex_mip_review *review)
{
    const ftex_texture *texture = review->survey->texture;
    const ftex_surface *top = texture->surfaces, *mip = &review->survey->mips[review->level];
    const uint64_t top_bytes = ftex_surface_bytes(texture->format, top->width, top->height);
    ftex_surface moved = *mip;
    moved.start = top->start + texture->face_count * top_bytes;
    const bool follows_top = mip->input == top->input && mip->start == top->start + top_bytes;
    const uint64_t end = moved.start + ftex_surface_bytes(texture->format, mip->width, mip->height);
    return follows_top && end <= mip->input->size ? moved : *mip;
}

bool ftex_explain_mip(const ftex_mip_review *review, ftex_mip_fault *fault)
{
    static const ftex_mip_fault_kind mistakes[] = {FTEX_MIP_RED_FOR_BLUE, FTEX_MIP_UPSIDE_DOWN,
                                                   FTEX_MIP_FACES_INTERLEAVED};
    const ftex_texture *texture = review->survey->texture;
    const ftex_surface *mip = &review->survey->mips[review->level];
    if (!fault->kind || fault->kind == FTEX_MIP_BLACK ||
        !ftex_may_show_a_shape(ftex_review_texels(review)))
        return true;
    ftex_thumbnail parent = {.width = FTEX_MIN(mip->width, FTEX_THUMBNAIL_SIDE),
                             .height = FTEX_MIN(mip->height, FTEX_THUMBNAIL_SIDE)};
    ftex_thumbnail child = parent, moved = parent;
    const ftex_surface interleaved = where_if_interleaved(review);
    if (!ftex_take_thumbnail(texture, mip - 1, &parent, review->error) ||
        !ftex_take_thumbnail(texture, mip, &child, review->error) ||
        !ftex_take_thumbnail(texture, &interleaved, &moved, review->error))
        return false;

    /* The best mistake explains it if it leaves a third of the distance. */
    double least = distance(review, &parent, &child, FTEX_MIP_SOUND) / 9;
    for (size_t i = 0; i < FTEX_COUNT(mistakes); i++) {
        const double left =
            distance(review, &parent, mistakes[i] == FTEX_MIP_FACES_INTERLEAVED ? &moved : &child,
                     mistakes[i]);
        if (left < least)
            *fault = (ftex_mip_fault){mistakes[i], fault->level, .error = fault->error,
                                      .limit = fault->limit, .is_damage = true};
        least = fmin(least, left);
    }
    return true;
}
