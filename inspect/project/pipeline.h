/* pipeline.toml, which says where the masters lie and where the textures made from them go. */
#ifndef FTEX_INSPECT_PROJECT_PIPELINE_H
#define FTEX_INSPECT_PROJECT_PIPELINE_H

#include "support/os/json_reader.h"

/* What is made from SOURCE_DIR/REL/NAME goes to OUTPUT_DIR/REL/NAME. Both are owned, have '/'
 * separators, and start from the folder of the file that states them. */
typedef struct ftex_mapping {
    char *source_dir, *output_dir;
} ftex_mapping;

/* Fills in a zeroed ftex_mapping, with the pipeline's defaults for what is not stated. Free it
 * whatever the result. */
ftex_parser ftex_parse_pipeline;
void ftex_mapping_free(ftex_mapping *mapping);

#endif
