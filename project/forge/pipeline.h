/* pipeline.toml, which says where the masters lie and how textures are made from them. */
#ifndef FTEX_PROJECT_FORGE_PIPELINE_H
#define FTEX_PROJECT_FORGE_PIPELINE_H

#include "project/sources.h"

typedef struct ftex_pipeline {
    ftex_mapping mapping; /* with the pipeline's defaults for what is not stated */
    /* Under [texture]. If it is stated, it holds for every image, whatever its name. */
    bool states_normal_map, normal_map;
} ftex_pipeline;

/* Fills in a zeroed ftex_pipeline. Release it whatever the result. */
ftex_parser ftex_parse_pipeline;
void ftex_pipeline_release(void *pipeline);

#endif
