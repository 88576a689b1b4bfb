#include "support/cli/completion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/base/text.h"

static bool takes_path(const ftex_option *option)
{
    const char *value = option->value;
    return value && (strstr(value, "FILE") || strstr(value, "DIR") || strstr(value, "PATH"));
}

/* The fixed values that an option takes, with spaces between them. Owned. */
static char *choices_of(const ftex_option *option)
{
    ftex_text words = {0};
    for (const char *at = option->value; at && *at; at += *at == '|') {
        size_t length = strcspn(at, "|");
        if (strcspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") >= length)
            ftex_text_printf(&words, "%s%.*s", words.length ? " " : "", (int)length, at);
        at += length;
    }
    return ftex_text_take(&words);
}

void ftex_print_bash_completion(const ftex_command *command)
{
    char *function = ftex_sprintf("_%s", command->name);
    for (char *dash = function; (dash = strchr(dash, '-'));)
        *dash = '_';
    printf("%s() {\n"
           "    local word=$2 option=$3\n"
           "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    case $option in\n",
           function);
    ftex_text all = {0};
    for (size_t i = 0; i < command->option_count; i++) {
        const ftex_option *option = &command->options[i];
        char *choices = choices_of(option);
        if (option->value && !takes_path(option))
            printf("    --%s) COMPREPLY=($(compgen -W '%s' -- \"$word\")) ;;\n", option->name,
                   choices);
        free(choices);
        ftex_text_printf(&all, "%s--%s", i ? " " : "", option->name);
    }
    printf("    *) [[ $word == -* ]] && COMPREPLY=($(compgen -W '%s' -- \"$word\")) ;;\n"
           "    esac\n}\ncomplete -o default -F %s %s\n",
           all.data, function, command->name);
    free(all.data);
    free(function);
}

static char *zsh_specification(const ftex_option *option)
{
    ftex_text text = {0};
    ftex_text_printf(&text, "*--%s%s[", option->name, option->value ? "=" : "");
    ftex_text_add_escaped(&text, option->help, "[]:\\");
    ftex_text_add(&text, "]");
    if (!option->value)
        return text.data;
    ftex_text_add(&text, ":");
    ftex_text_add_escaped(&text, option->value, ":");
    char *choices = choices_of(option);
    if (choices[0] && !takes_path(option))
        ftex_text_printf(&text, ":(%s)", choices);
    else
        ftex_text_add(&text, takes_path(option) ? ":_files" : ": ");
    free(choices);
    return text.data;
}

void ftex_print_zsh_completion(const ftex_command *command)
{
    printf("#compdef %s\n_arguments \\\n", command->name);
    for (size_t i = 0; i < command->option_count; i++) {
        char *specification = zsh_specification(&command->options[i]);
        ftex_text quoted = {0};
        ftex_text_add_escaped(&quoted, specification, "\"$`\\");
        printf("    \"%s\" \\\n", quoted.data);
        free(quoted.data);
        free(specification);
    }
    puts("    '*:path:_files'");
}

void ftex_print_fish_completion(const ftex_command *command)
{
    for (size_t i = 0; i < command->option_count; i++) {
        const ftex_option *option = &command->options[i];
        ftex_text line = {0};
        char *choices = choices_of(option);
        ftex_text_printf(&line, "complete -c %s -l %s", command->name, option->name);
        if (takes_path(option))
            ftex_text_add(&line, " -r");
        else if (option->value)
            ftex_text_printf(&line, " -x -a '%s'", choices);
        ftex_text_add(&line, " -d '");
        ftex_text_add_escaped(&line, option->help, "'\\");
        printf("%s'\n", line.data);
        free(choices);
        free(line.data);
    }
}
