/* Between the files behind readings.h: the score of one reading. Scores are natural logarithms of
 * odds, so that separate pieces of evidence add up. */
#ifndef FTEX_INSPECT_CLASSIFY_SCORING_H
#define FTEX_INSPECT_CLASSIFY_SCORING_H

#include "inspect/classify/readings.h"

typedef enum ftex_axis_state { FTEX_INTACT, FTEX_CURVED, FTEX_LOST } ftex_axis_state;

/* A reading of one sample. */
typedef struct ftex_candidate {
    const ftex_appearance *appearance;
    ftex_layout layout;
    const ftex_channel_summary *axes[2];

    /* What ftex_take_cloud sets. */
    ftex_cloud cloud;   /* of the texels as they are */
    double correlation; /* of X and Y, less what the codec adds */
    double flat;        /* the share that is exactly flat; 1 if flat is the fill colour */

    ftex_vector_kind kind; /* the mistake */
    const ftex_axis_state *states;
    double score; /* but for the relief */
} ftex_candidate;

void ftex_take_cloud(ftex_candidate *it);

/* In codes: how far off flat a part of a real map may lie, if it has so few texels. */
double ftex_chance_offset(const ftex_candidate *it, unsigned axis);

/* The three parts of a score, from the cheapest to the dearest. The first needs no cloud. */
double ftex_score_centring(const ftex_candidate *it);
double ftex_score_cloud(const ftex_candidate *it);
double ftex_score_relief(const ftex_candidate *it, const ftex_relief *relief);

/* The most that the second can add. */
#define FTEX_BEST_CLOUD (FTEX_STRONG + FTEX_WEAK)

/* And the third. */
static inline double ftex_best_relief(const ftex_candidate *it)
{
    return ftex_are_slopes(it->kind) ? FTEX_DECISIVE : FTEX_WEAK;
}

#endif
