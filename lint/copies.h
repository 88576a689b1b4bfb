/* Which files in archives are copies of loose files of the run, and so take no more video memory.
 */
#ifndef FTEX_LINT_COPIES_H
#define FTEX_LINT_COPIES_H

#include "lint/plan.h"

/* Sets each job's `is_second_copy`. An entry is one if it was packed from a loose file, however
 * long ago, or if it has the name and the bytes of one anywhere. */
void ftex_mark_second_copies(ftex_plan *plan);

#endif
