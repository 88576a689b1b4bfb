/* A whole run of ftex-dump. */
#ifndef FTEX_DUMP_BATCH_H
#define FTEX_DUMP_BATCH_H

#include "dump/request.h"

/* Returns the exit status. */
int ftex_dump(const ftex_dump_request *request);

#endif
