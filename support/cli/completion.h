/* Prints a command's completions for a shell, on standard output. */
#ifndef FTEX_SUPPORT_COMPLETION_H
#define FTEX_SUPPORT_COMPLETION_H

#include "support/cli/command.h"

void ftex_print_bash_completion(const ftex_command *command);
void ftex_print_zsh_completion(const ftex_command *command);
void ftex_print_fish_completion(const ftex_command *command);

#endif
