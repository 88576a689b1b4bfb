/* What can be wrong with how Unity imports an image, given the slots that it is in. */
#ifndef FTEX_PROJECT_UNITY_CHECKS_H
#define FTEX_PROJECT_UNITY_CHECKS_H

#include "project/unity/meta.h"
#include "validate/rules/evidence.h"

void ftex_unity_check_import(const ftex_evidence *evidence, const ftex_unity_meta *meta,
                             ftex_unity_color_space space, ftex_findings *findings);

/* The `green_cure` of an ftex_import whose settings are in the file at `path`. Owned. */
char *ftex_unity_green_cure(const ftex_unity_meta *meta, const char *path);

#endif
