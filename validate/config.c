#include "validate/config.h"

#include "support/base/path.h"
#include "support/cli/options.h"
#include "validate/explain.h"

enum { SCHEMA = 1 };

#define POLICY_KEYS "role|convention|rules"
enum { ROLE, CONVENTION, RULES, POLICY_KEY_COUNT };
#define OVERRIDE_KEYS POLICY_KEYS "|files"
#define CONFIG_KEYS POLICY_KEYS "|exclude|overrides|schema|$schema"
enum { EXCLUDE = POLICY_KEY_COUNT, OVERRIDES };

void ftex_policy_merge(ftex_policy *policy, const ftex_policy *stronger)
{
    if (stronger->role.role)
        policy->role = stronger->role;
    if (stronger->has_convention) {
        policy->has_convention = true;
        policy->convention = stronger->convention;
    }
    for (size_t i = 0; i < stronger->rule_count; i++)
        FTEX_PUSH(policy->rules, policy->rule_count, stronger->rules[i]);
}

static ftex_severity severity_under(const ftex_policy *policy, const ftex_finding *finding)
{
    for (size_t i = policy->rule_count; i-- > 0;) {
        if (policy->rules[i].rule != finding->rule)
            continue;
        /* A rule softens a finding that it is unsure of; no setting makes it sure. */
        bool softened = finding->severity < finding->rule->severity;
        ftex_severity wanted = policy->rules[i].severity;
        return softened ? FTEX_MIN(wanted, finding->severity) : wanted;
    }
    return finding->severity;
}

void ftex_policy_apply(const ftex_policy *policy, ftex_findings *findings)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        finding->severity = severity_under(policy, finding);
        if (finding->severity == FTEX_OFF)
            ftex_finding_free(finding);
        else
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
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

static bool read_rules(const cJSON *rules, ftex_policy *policy, ftex_fault *fault)
{
    if (!cJSON_IsObject(rules))
        return refuse(fault, ftex_copy("\"rules\" must be an object, as {\"mip-drift\": \"off\"}"));
    for (const cJSON *member = rules->child; member; member = member->next) {
        char *complaint = NULL;
        const ftex_rule *rule = ftex_find_rule(member->string, &complaint);
        int severity;
        if (!rule)
            return refuse(fault, complaint);
        if (!read_choice(member, "severity", FTEX_SEVERITY_CHOICES, &severity, fault))
            return false;
        FTEX_PUSH(policy->rules, policy->rule_count,
                  (ftex_rule_setting){rule, (ftex_severity)severity});
    }
    return true;
}

static bool read_policy(const cJSON *member, int key, ftex_policy *policy, ftex_fault *fault)
{
    int choice;
    if (key == RULES)
        return read_rules(member, policy, fault);
    if (!read_choice(member, member->string,
                     key == ROLE ? FTEX_ROLE_CHOICES : FTEX_CONVENTION_CHOICES, &choice, fault))
        return false;
    if (key == ROLE) {
        policy->role = ftex_chosen_role(choice, FTEX_FROM_CONFIG);
    } else {
        policy->has_convention = true;
        policy->convention = (ftex_convention)choice;
    }
    return true;
}

static bool add_glob(const cJSON *glob, const char *key, ftex_strings *globs, ftex_fault *fault)
{
    if (!cJSON_IsString(glob) || !glob->valuestring[0])
        return refuse(fault, ftex_sprintf("\"%s\" must be a glob or an array of globs", key));
    if (glob->valuestring[0] == '!')
        return refuse(fault, ftex_sprintf("\"%s\": a glob cannot be negated with !", key));
    char *copy = ftex_copy(glob->valuestring);
    for (char *at = copy; *at; at++)
        *at = *at == '\\' ? '/' : *at;
    ftex_strings_adopt(globs, copy);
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
            !(key < POLICY_KEY_COUNT ? read_policy(member, key, &override->policy, fault)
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

static bool read_member(const cJSON *member, ftex_config *config, ftex_fault *fault)
{
    int key;
    if (!find_word("key", member->string, CONFIG_KEYS, &key, fault))
        return false;
    if (key < POLICY_KEY_COUNT)
        return read_policy(member, key, &config->policy, fault);
    if (key == EXCLUDE)
        return read_globs(member, &config->excludes, fault);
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
    free(config->policy.rules);
    for (size_t i = 0; i < config->override_count; i++) {
        ftex_strings_free(&config->overrides[i].files);
        free(config->overrides[i].policy.rules);
    }
    free(config->overrides);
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

ftex_policy ftex_config_policy(const ftex_config *config, const char *path)
{
    ftex_policy policy = {0};
    ftex_policy_merge(&policy, &config->policy);
    for (size_t i = 0; i < config->override_count; i++)
        if (any_matches(&config->overrides[i].files, path))
            ftex_policy_merge(&policy, &config->overrides[i].policy);
    return policy;
}
