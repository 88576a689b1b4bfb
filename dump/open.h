/* Opening what the user named, and finding what it is for. */
#ifndef FTEX_DUMP_OPEN_H
#define FTEX_DUMP_OPEN_H

#include "dump/job.h"
#include "inspect/image/budget.h"
#include "project/project.h"

/* Sets the job's texture and identity: from a texture, an image, standard input, or a model's
 * image. `asset` is the file in its project. Call ftex_job_close whatever the result. */
bool ftex_job_open(ftex_dump_job *job, const ftex_asset *asset, ftex_budget *budget,
                   ftex_error *error);
void ftex_job_close(ftex_dump_job *job, ftex_budget *budget);

#endif
