#include "inspect/classify/islands.h"

/* A colour is a fill if it is a fair part of the sample, and leaves enough that is about centred.
 */
static bool drop_fill(const ftex_reading *reading, const ftex_layout_info *layout, ftex_fill fill,
                      ftex_cloud *cloud)
{
    ftex_cloud rest = ftex_reading_statistics()->cloud(reading, layout, fill);
    enum { ISLAND_PARTS = 20, FILL_PARTS = 32 }; /* 100 and 64 texels: fewer are chance */
    bool is_fill = rest.count > reading->count / ISLAND_PARTS &&
                   rest.count < cloud->count - cloud->count / FILL_PARTS &&
                   fabs(rest.median[FTEX_X] - 127.5) < 2 * FTEX_CENTRED &&
                   fabs(rest.median[FTEX_Y] - 127.5) < 2 * FTEX_CENTRED;
    if (is_fill)
        *cloud = rest;
    return is_fill;
}

ftex_cloud ftex_find_islands(const ftex_reading *reading, const ftex_layout_info *layout)
{
    /* What an encoder that normalises makes of a black or a white background. With a Z, those are
     * grey, and left out already. */
    const ftex_fill black = {54, 54}, white = {201, 201};
    ftex_cloud cloud = ftex_reading_statistics()->cloud(reading, layout, FTEX_NO_FILL);
    if (layout->z < 0 && cloud.correlation > 0 &&
        (drop_fill(reading, layout, black, &cloud) || drop_fill(reading, layout, white, &cloud)))
        return cloud;
    /* An atlas may be filled with any other colour too. One that pulls the median off flat is the
     * median, and has nearly half of the sample. */
    const double fill_share = 0.4;
    if (!ftex_is_centred(&cloud) &&
        fmin(cloud.at_median[FTEX_X], cloud.at_median[FTEX_Y]) >= fill_share)
        drop_fill(reading, layout,
                  (ftex_fill){(uint8_t)cloud.median[FTEX_X], (uint8_t)cloud.median[FTEX_Y]},
                  &cloud);
    return cloud;
}

bool ftex_moves_together(const ftex_cloud *cloud)
{
    /* Photographs have 0.9 and more; the rims of an atlas give its X and Y up to 0.7. */
    const double picture_correlation = 0.75;
    return cloud->correlation > picture_correlation;
}

bool ftex_could_be_normals(const ftex_cloud *cloud)
{
    /* The rim of a background blurs into it, and an overdriven map clips. */
    const double most_strays = 0.15;
    double extreme =
        fmax(cloud->low[FTEX_X] + cloud->high[FTEX_X], cloud->low[FTEX_Y] + cloud->high[FTEX_Y]);
    return ftex_is_centred(cloud) && fmax(extreme, cloud->outside) < most_strays;
}

bool ftex_is_unit(const ftex_cloud *cloud)
{
    /* Random colours have 0.4; resized and hand-mended maps keep 0.8. */
    const double unit_share = 0.7;
    return cloud->unit > unit_share;
}

bool ftex_holds_z(const ftex_cloud *cloud)
{
    const double upward_share = 0.7; /* the rims of many small islands make up a fifth */
    enum { HIGH_Z = 200 };           /* 55 degrees off flat, or a much shortened vector */
    return cloud->upward > upward_share && (ftex_is_unit(cloud) || cloud->z_median > HIGH_Z);
}

int ftex_gamma_centre(const ftex_cloud *cloud)
{
    /* sRGB moves 128 to 55 or 188, and normalising afterwards to 71 or 178. The ranges take in
     * maps that centre 7 codes off flat, and powers from 2.0 to 2.4. Read as a tilt, their
     * nearer ends are 30 degrees along an exact diagonal, which no whole map has. */
    static const struct {
        int least, centre, most;
    } ranges[] = {{45, 55, 77}, {172, 188, 197}};
    enum { MOST_APART = 20 };
    double least = fmin(cloud->median[FTEX_X], cloud->median[FTEX_Y]);
    double most = fmax(cloud->median[FTEX_X], cloud->median[FTEX_Y]);
    for (size_t i = 0; i < FTEX_COUNT(ranges) && most - least <= MOST_APART &&
                       ftex_cloud_lean(cloud) > FTEX_LEANING;
         i++)
        if (least >= ranges[i].least && most <= ranges[i].most)
            return ranges[i].centre;
    return 0;
}
