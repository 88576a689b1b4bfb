#include "validate/lint/config.h"

#include <string.h>

#include "support/base/glob.h"
#include "validate/lint/explain.h"

enum { SCHEMA = 1 };

#define SETTING_KEYS "role|convention|rules|max_mean|min_psnr"
enum { ROLE, CONVENTION, RULES, MAX_MEAN, MIN_PSNR, SETTING_KEY_COUNT };
#define OVERRIDE_KEYS SETTING_KEYS "|files"
#define CONFIG_KEYS SETTING_KEYS "|exclude|overrides|sources|schema|$schema"
enum { EXCLUDE = SETTING_KEY_COUNT, OVERRIDES, SOURCES };
#define MAPPING_KEYS "source_dir|output_dir"

void ftex_settings_merge(ftex_settings *settings, const ftex_settings *stronger)
{
    if (stronger->role.role)
        settings->role = stronger->role;
    if (stronger->has_convention) {
        settings->has_convention = true;
        settings->convention = stronger->convention;
    }
    if (stronger->limits.max_mean > 0)
        settings->limits.max_mean = stronger->limits.max_mean;
    if (stronger->limits.min_psnr > 0)
        settings->limits.min_psnr = stronger->limits.min_psnr;
    for (size_t i = 0; i < stronger->rule_count; i++)
        FTEX_PUSH(settings->rules, settings->rule_count, stronger->rules[i]);
}

char *ftex_settings_add_rule(ftex_settings *settings, const char *id, ftex_severity severity)
{
    /* Stored configs may name this rule, whose cases the colour space rules now report. */
    if (strcmp(id, "slot-format") == 0)
        return NULL;
    char *complaint = NULL;
    const ftex_rule *rule = ftex_find_rule(id, &complaint);
    if (rule)
        FTEX_PUSH(settings->rules, settings->rule_count, (ftex_rule_setting){rule, severity});
    return complaint;
}

/* Takes over the complaint. */
static bool refuse(ftex_fault *fault, char *complaint)
{
    fault->kind = FTEX_FAULT_INVALID;
    ftex_error_set(&fault->error, "%s", complaint);
    free(complaint);
    return false;
}

static bool find_word(const char *kind, const char *word, const char *choices, int *position,
                      ftex_fault *fault)
{
    *position = ftex_find_choice(choices, word);
    return *position >= 0 || refuse(fault, ftex_unknown_word(kind, word, choices));
}

static bool read_choice(const cJSON *member, const char *kind, const char *choices, int *position,
                        ftex_fault *fault)
{
    if (!cJSON_IsString(member))
        return refuse(fault, ftex_sprintf("\"%s\" must be one of %s", member->string, choices));
    return find_word(kind, member->valuestring, choices, position, fault);
}

static bool read_rules(const cJSON *rules, ftex_settings *settings, ftex_fault *fault)
{
    if (!cJSON_IsObject(rules))
        return refuse(fault, ftex_copy("\"rules\" must be an object, as {\"mip-drift\": \"off\"}"));
    for (const cJSON *member = rules->child; member; member = member->next) {
        int severity;
        if (!read_choice(member, "severity", FTEX_SEVERITY_CHOICES, &severity, fault))
            return false;
        char *complaint = ftex_settings_add_rule(settings, member->string, (ftex_severity)severity);
        if (complaint)
            return refuse(fault, complaint);
    }
    return true;
}

static bool read_limit(const cJSON *member, int most, double *limit, ftex_fault *fault)
{
    *limit = cJSON_GetNumberValue(member);
    return (*limit > 0 && *limit <= most) ||
           refuse(fault,
                  ftex_sprintf("\"%s\" must be a number over 0, up to %d", member->string, most));
}

static bool read_setting(const cJSON *member, int key, ftex_settings *settings, ftex_fault *fault)
{
    int choice;
    if (key == RULES)
        return read_rules(member, settings, fault);
    if (key == MAX_MEAN)
        return read_limit(member, FTEX_LARGEST_MEAN, &settings->limits.max_mean, fault);
    if (key == MIN_PSNR)
        return read_limit(member, FTEX_LARGEST_PSNR, &settings->limits.min_psnr, fault);
    if (!read_choice(member, member->string,
                     key == ROLE ? FTEX_ROLE_CHOICES : FTEX_CONVENTION_CHOICES, &choice, fault))
        return false;
    if (key == ROLE) {
        settings->role = ftex_chosen_role(choice, FTEX_FROM_CONFIG);
    } else {
        settings->has_convention = true;
        settings->convention = (ftex_convention)choice;
    }
    return true;
}

static char *copy_with_slashes(const char *path)
{
    char *copy = ftex_copy(path);
    for (char *at = copy; *at; at++)
        *at = *at == '\\' ? '/' : *at;
    return copy;
}

static bool add_glob(const cJSON *glob, const char *key, ftex_strings *globs, ftex_fault *fault)
{
    if (!cJSON_IsString(glob) || !glob->valuestring[0])
        return refuse(fault, ftex_sprintf("\"%s\" must be a glob or an array of globs", key));
    if (glob->valuestring[0] == '!')
        return refuse(fault, ftex_sprintf("\"%s\": a glob cannot be negated with !", key));
    ftex_strings_adopt(globs, copy_with_slashes(glob->valuestring));
    return true;
}

static bool read_globs(const cJSON *member, ftex_strings *globs, ftex_fault *fault)
{
    if (!cJSON_IsArray(member))
        return add_glob(member, member->string, globs, fault);
    for (const cJSON *glob = member->child; glob; glob = glob->next)
        if (!add_glob(glob, member->string, globs, fault))
            return false;
    return true;
}

static bool read_override(const cJSON *json, ftex_override *override, ftex_fault *fault)
{
    for (const cJSON *member = cJSON_IsObject(json) ? json->child : NULL; member;
         member = member->next) {
        int key;
        if (!find_word("key", member->string, OVERRIDE_KEYS, &key, fault) ||
            !(key < SETTING_KEY_COUNT ? read_setting(member, key, &override->settings, fault)
                                      : read_globs(member, &override->files, fault)))
            return false;
    }
    return override->files.count ||
           refuse(fault, ftex_copy("each of \"overrides\" must be an object with \"files\""));
}

static bool read_overrides(const cJSON *array, ftex_config *config, ftex_fault *fault)
{
    if (!cJSON_IsArray(array))
        return refuse(fault, ftex_copy("\"overrides\" must be an array"));
    for (const cJSON *item = array->child; item; item = item->next) {
        FTEX_PUSH(config->overrides, config->override_count, (ftex_override){0});
        if (!read_override(item, &config->overrides[config->override_count - 1], fault))
            return false;
    }
    return true;
}

static bool read_sources(const cJSON *array, ftex_config *config, ftex_fault *fault)
{
    static const char shape[] = "\"sources\" must be an array of objects, each with a "
                                "\"source_dir\" and an \"output_dir\"";
    if (!cJSON_IsArray(array))
        return refuse(fault, ftex_copy(shape));
    for (const cJSON *item = array->child; item; item = item->next) {
        int key;
        for (const cJSON *member = cJSON_IsObject(item) ? item->child : NULL; member;
             member = member->next)
            if (!find_word("key", member->string, MAPPING_KEYS, &key, fault))
                return false;
        const char *source = ftex_json_get_text(item, "source_dir");
        const char *output = ftex_json_get_text(item, "output_dir");
        if (!source || !output)
            return refuse(fault, ftex_copy(shape));
        FTEX_PUSH(config->mappings, config->mapping_count,
                  (ftex_mapping){copy_with_slashes(source), copy_with_slashes(output)});
    }
    return true;
}

static bool read_member(const cJSON *member, ftex_config *config, ftex_fault *fault)
{
    int key;
    if (!find_word("key", member->string, CONFIG_KEYS, &key, fault))
        return false;
    if (key < SETTING_KEY_COUNT)
        return read_setting(member, key, &config->settings, fault);
    if (key == EXCLUDE)
        return read_globs(member, &config->excludes, fault);
    if (key == SOURCES)
        return read_sources(member, config, fault);
    return key != OVERRIDES || read_overrides(member, config, fault);
}

bool ftex_parse_config(const ftex_input *input, void *result, ftex_fault *fault)
{
    cJSON *json = ftex_json_read_stored(input, SCHEMA, fault);
    bool parsed = json;
    for (const cJSON *member = json ? json->child : NULL; member && parsed; member = member->next)
        parsed = read_member(member, result, fault);
    cJSON_Delete(json);
    return parsed;
}

void ftex_config_free(ftex_config *config)
{
    ftex_strings_free(&config->excludes);
    free(config->settings.rules);
    for (size_t i = 0; i < config->override_count; i++) {
        ftex_strings_free(&config->overrides[i].files);
        free(config->overrides[i].settings.rules);
    }
    free(config->overrides);
    for (size_t i = 0; i < config->mapping_count; i++)
        ftex_mapping_free(&config->mappings[i]);
    free(config->mappings);
}

static bool any_matches(const ftex_strings *globs, const char *path)
{
    for (size_t i = 0; i < globs->count; i++)
        if (ftex_glob_matches(globs->items[i], path))
            return true;
    return false;
}

bool ftex_config_excludes(const ftex_config *config, const char *path)
{
    return any_matches(&config->excludes, path);
}

ftex_settings ftex_config_settings(const ftex_config *config, const char *path)
{
    ftex_settings settings = {0};
    ftex_settings_merge(&settings, &config->settings);
    for (size_t i = 0; i < config->override_count; i++)
        if (any_matches(&config->overrides[i].files, path))
            ftex_settings_merge(&settings, &config->overrides[i].settings);
    return settings;
}
