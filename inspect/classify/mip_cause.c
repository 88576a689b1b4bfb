/* Whether a mip that fits no filter is its parent after a known mistake. */
#include "inspect/classify/mip_review.h"
#include "inspect/measure/whole_mip.h"

/* The mean squared difference in the channels that are judged. */
static double distance(const ftex_mip_review *review, const ftex_thumbnail *parent,
                       const ftex_thumbnail *child, ftex_mip_fault_kind mistake)
{
    double sum = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        bool is_exchanged = mistake == FTEX_MIP_RED_FOR_BLUE && (c == FTEX_RED || c == FTEX_BLUE);
        for (uint32_t y = 0; y < child->height && review->colors >> c & 1; y++) {
            const double *row =
                parent->cells[is_exchanged ? FTEX_BLUE - c : c]
                             [mistake == FTEX_MIP_UPSIDE_DOWN ? child->height - 1 - y : y];
            for (uint32_t x = 0; x < child->width; x++)
                sum += (row[x] - child->cells[c][y][x]) * (row[x] - child->cells[c][y][x]);
        }
    }
    return sum / (child->width * child->height);
}

/* Where mip 1 of the first face lies if every face's mip 0 comes first. False unless the container
 * stores whole chains one after another. */
static bool find_interleaved_mip(const ftex_mip_review *review, ftex_surface *mip)
{
    const ftex_texture *texture = review->survey->texture;
    const ftex_surface *top = review->survey->mips;
    if (texture->face_count == 1 || review->level != 1 || top != texture->surfaces)
        return false;
    uint64_t top_bytes = ftex_surface_bytes(texture->format, top->width, top->height);
    *mip = top[1];
    mip->start = top->start + texture->face_count * top_bytes;
    return top[1].input == top->input && top[1].start == top->start + top_bytes &&
           mip->start + ftex_surface_bytes(texture->format, mip->width, mip->height) <=
               mip->input->size;
}

bool ftex_explain_mip(const ftex_mip_review *review, ftex_mip_fault *fault)
{
    /* A mistake explains it if it leaves a third of the distance. Fewer cells fit by chance. */
    const double left_over = 1.0 / 9;
    enum { ENOUGH_CELLS = 16 };
    const ftex_texture *texture = review->survey->texture;
    const ftex_surface *mip = &review->survey->mips[review->level];
    ftex_thumbnail parent = {.width = FTEX_MIN(mip->width, FTEX_THUMBNAIL_SIDE),
                             .height = FTEX_MIN(mip->height, FTEX_THUMBNAIL_SIDE)};
    ftex_thumbnail child = parent;
    if (child.width * child.height < ENOUGH_CELLS)
        return true;
    if (!ftex_take_thumbnail(texture, mip - 1, &parent, review->error) ||
        !ftex_take_thumbnail(texture, mip, &child, review->error))
        return false;

    double limit = left_over * distance(review, &parent, &child, FTEX_MIP_SOUND);
    ftex_mip_fault_kind found = FTEX_MIP_SOUND;
    ftex_surface interleaved;
    if (distance(review, &parent, &child, FTEX_MIP_RED_FOR_BLUE) < limit) {
        found = FTEX_MIP_RED_FOR_BLUE;
    } else if (distance(review, &parent, &child, FTEX_MIP_UPSIDE_DOWN) < limit) {
        found = FTEX_MIP_UPSIDE_DOWN;
    } else if (find_interleaved_mip(review, &interleaved)) {
        if (!ftex_take_thumbnail(texture, &interleaved, &child, review->error))
            return false;
        if (distance(review, &parent, &child, FTEX_MIP_SOUND) < limit)
            found = FTEX_MIP_FACES_INTERLEAVED;
    }
    if (found)
        *fault = (ftex_mip_fault){found, fault->level, .error = fault->error, .limit = fault->limit,
                                  .is_damage = true};
    return true;
}
