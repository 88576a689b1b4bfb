/* A whole run of ftex-dump. */
#ifndef FTEX_INSPECT_DUMP_RUN_H
#define FTEX_INSPECT_DUMP_RUN_H

#include "inspect/dump/request.h"

/* Returns the exit status. */
int ftex_dump(const ftex_dump_request *request);

#endif
