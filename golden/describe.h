/* A pair in words and in JSON. docs/ftex-diff.schema.json describes the latter. */
#ifndef FTEX_GOLDEN_DESCRIBE_H
#define FTEX_GOLDEN_DESCRIBE_H

#include <cJSON.h>

#include "golden/pair.h"
#include "support/report/report.h"

/* One owned line, without the name or the cause: what changed, and by how much. */
char *ftex_pair_evidence(const ftex_pair *pair);

/* What the terminal shows of a pair. `table` adds a row for each mip. */
char *ftex_pair_text(const ftex_pair *pair, bool table, bool color);

/* "mip 3", or "layer 1, face +z, mip 3". */
void ftex_add_mip_name(ftex_text *text, const ftex_pair *pair, const ftex_mip_result *mip);

/* For the CI formats. */
ftex_topic ftex_status_topic(ftex_status status);

cJSON *ftex_pair_json(const ftex_pair *pair);

#endif
