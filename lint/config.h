/* .ftex-lint.json, and the part of the command line that says the same things. */
#ifndef FTEX_LINT_CONFIG_H
#define FTEX_LINT_CONFIG_H

#include "project/sources.h"
#include "support/base/glob.h"
#include "support/os/json_reader.h"
#include "validate/policy.h"

/* Lets `stronger` override the settings wherever it speaks. Release `rules` with free(). */
void ftex_settings_merge(ftex_settings *settings, const ftex_settings *stronger);

/* Adds a rule's severity. Gives NULL, or an owned complaint if there is no such rule. */
char *ftex_settings_add_rule(ftex_settings *settings, const char *id, ftex_severity severity);

enum { FTEX_LARGEST_MEAN = 180, FTEX_LARGEST_PSNR = 1000 };

typedef struct ftex_config {
    ftex_glob_set excludes;
    ftex_settings settings;
    ftex_glob_set overridden; /* labelled with indices of the next */
    ftex_settings *overrides;
    size_t override_count;
    ftex_mapping *mappings;
    size_t mapping_count;
} ftex_config;

/* Fills in a zeroed ftex_config. Free it whatever the result. */
ftex_parser ftex_parse_config;
void ftex_config_free(ftex_config *config);

/* These take a path from the config's folder. */
bool ftex_config_excludes(const ftex_config *config, const char *path);
ftex_settings ftex_config_settings(const ftex_config *config, const char *path);

#endif
