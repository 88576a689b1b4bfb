#include "lint/config.h"

#include <string.h>

#include "lint/explain.h"
#include "support/base/text.h"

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
static bool refuse(ftex_refusal *refusal, char *complaint)
{
    refusal->kind = FTEX_REFUSED_INVALID;
    ftex_error_set(&refusal->error, "%s", complaint);
    free(complaint);
    return false;
}

static bool find_word(const char *kind, const char *word, const char *choices, int *position,
                      ftex_refusal *refusal)
{
    *position = ftex_find_choice(choices, word);
    return *position >= 0 || refuse(refusal, ftex_unknown_word(kind, word, choices));
}

static bool read_choice(const cJSON *member, const char *kind, const char *choices, int *position,
                        ftex_refusal *refusal)
{
    if (!cJSON_IsString(member))
        return refuse(refusal, ftex_sprintf("\"%s\" must be one of %s", member->string, choices));
    return find_word(kind, member->valuestring, choices, position, refusal);
}

static bool read_rules(const cJSON *rules, ftex_settings *settings, ftex_refusal *refusal)
{
    if (!cJSON_IsObject(rules))
        return refuse(refusal,
                      ftex_copy("\"rules\" must be an object, as {\"mip-drift\": \"off\"}"));
    for (const cJSON *member = rules->child; member; member = member->next) {
        int severity;
        if (!read_choice(member, "severity", FTEX_SEVERITY_CHOICES, &severity, refusal))
            return false;
        char *complaint = ftex_settings_add_rule(settings, member->string, (ftex_severity)severity);
        if (complaint)
            return refuse(refusal, complaint);
    }
    return true;
}

static bool read_limit(const cJSON *member, int most, double *limit, ftex_refusal *refusal)
{
    *limit = cJSON_GetNumberValue(member);
    return (*limit > 0 && *limit <= most) ||
           refuse(refusal,
                  ftex_sprintf("\"%s\" must be a number over 0, up to %d", member->string, most));
}

static bool read_setting(const cJSON *member, int key, ftex_settings *settings,
                         ftex_refusal *refusal)
{
    int choice;
    if (key == RULES)
        return read_rules(member, settings, refusal);
    if (key == MAX_MEAN)
        return read_limit(member, FTEX_LARGEST_MEAN, &settings->limits.max_mean, refusal);
    if (key == MIN_PSNR)
        return read_limit(member, FTEX_LARGEST_PSNR, &settings->limits.min_psnr, refusal);
    if (!read_choice(member, member->string,
                     key == ROLE ? FTEX_ROLE_CHOICES : FTEX_CONVENTION_CHOICES, &choice, refusal))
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

static bool add_glob(const cJSON *glob, const char *key, ftex_glob_set *globs, size_t label,
                     ftex_refusal *refusal)
{
    if (!cJSON_IsString(glob) || !glob->valuestring[0])
        return refuse(refusal, ftex_sprintf("\"%s\" must be a glob or an array of globs", key));
    if (glob->valuestring[0] == '!')
        return refuse(refusal, ftex_sprintf("\"%s\": a glob cannot be negated with !", key));
    char *pattern = copy_with_slashes(glob->valuestring);
    ftex_glob_set_add(globs, pattern, label);
    free(pattern);
    return true;
}

static bool read_globs(const cJSON *member, ftex_glob_set *globs, size_t label,
                       ftex_refusal *refusal)
{
    if (!cJSON_IsArray(member))
        return add_glob(member, member->string, globs, label, refusal);
    for (const cJSON *glob = member->child; glob; glob = glob->next)
        if (!add_glob(glob, member->string, globs, label, refusal))
            return false;
    return true;
}

static bool read_override(const cJSON *json, ftex_config *config, ftex_refusal *refusal)
{
    const size_t index = config->override_count;
    FTEX_PUSH(config->overrides, config->override_count, (ftex_settings){0});
    for (const cJSON *member = cJSON_IsObject(json) ? json->child : NULL; member;
         member = member->next) {
        int key;
        if (!find_word("key", member->string, OVERRIDE_KEYS, &key, refusal) ||
            !(key < SETTING_KEY_COUNT
                  ? read_setting(member, key, &config->overrides[index], refusal)
                  : read_globs(member, &config->overridden, index, refusal)))
            return false;
    }
    const cJSON *files = ftex_json_get(json, "files");
    return cJSON_IsString(files) || cJSON_GetArraySize(files) ||
           refuse(refusal, ftex_copy("each of \"overrides\" must be an object with \"files\""));
}

static bool read_overrides(const cJSON *array, ftex_config *config, ftex_refusal *refusal)
{
    if (!cJSON_IsArray(array))
        return refuse(refusal, ftex_copy("\"overrides\" must be an array"));
    for (const cJSON *item = array->child; item; item = item->next)
        if (!read_override(item, config, refusal))
            return false;
    return true;
}

static bool read_sources(const cJSON *array, ftex_config *config, ftex_refusal *refusal)
{
    static const char shape[] = "\"sources\" must be an array of objects, each with a "
                                "\"source_dir\" and an \"output_dir\"";
    if (!cJSON_IsArray(array))
        return refuse(refusal, ftex_copy(shape));
    for (const cJSON *item = array->child; item; item = item->next) {
        int key;
        for (const cJSON *member = cJSON_IsObject(item) ? item->child : NULL; member;
             member = member->next)
            if (!find_word("key", member->string, MAPPING_KEYS, &key, refusal))
                return false;
        const char *source = ftex_json_get_text(item, "source_dir");
        const char *output = ftex_json_get_text(item, "output_dir");
        if (!source || !output)
            return refuse(refusal, ftex_copy(shape));
        FTEX_PUSH(config->mappings, config->mapping_count,
                  (ftex_mapping){copy_with_slashes(source), copy_with_slashes(output)});
    }
    return true;
}

static bool read_member(const cJSON *member, ftex_config *config, ftex_refusal *refusal)
{
    int key;
    if (!find_word("key", member->string, CONFIG_KEYS, &key, refusal))
        return false;
    if (key < SETTING_KEY_COUNT)
        return read_setting(member, key, &config->settings, refusal);
    if (key == EXCLUDE)
        return read_globs(member, &config->excludes, 0, refusal);
    if (key == SOURCES)
        return read_sources(member, config, refusal);
    return key != OVERRIDES || read_overrides(member, config, refusal);
}

bool ftex_parse_config(const ftex_input *input, void *result, ftex_refusal *refusal)
{
    cJSON *json = ftex_json_read_stored(input, SCHEMA, refusal);
    bool parsed = json;
    for (const cJSON *member = json ? json->child : NULL; member && parsed; member = member->next)
        parsed = read_member(member, result, refusal);
    cJSON_Delete(json);
    return parsed;
}

void ftex_config_free(ftex_config *config)
{
    ftex_glob_set_free(&config->excludes);
    free(config->settings.rules);
    ftex_glob_set_free(&config->overridden);
    for (size_t i = 0; i < config->override_count; i++)
        free(config->overrides[i].rules);
    free(config->overrides);
    for (size_t i = 0; i < config->mapping_count; i++)
        ftex_mapping_free(&config->mappings[i]);
    free(config->mappings);
}

bool ftex_config_excludes(const ftex_config *config, const char *path)
{
    size_t *matches;
    const size_t count = ftex_glob_set_match(&config->excludes, path, &matches);
    free(matches);
    return count;
}

ftex_settings ftex_config_settings(const ftex_config *config, const char *path)
{
    ftex_settings settings = {0};
    ftex_settings_merge(&settings, &config->settings);
    size_t *matches;
    const size_t count = ftex_glob_set_match(&config->overridden, path, &matches);
    for (size_t i = 0; i < count; i++)
        ftex_settings_merge(&settings, &config->overrides[matches[i]]);
    free(matches);
    return settings;
}
