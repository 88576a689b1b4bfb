/* Prints what users and their shells are told about a command, on standard output. */
#ifndef FTEX_SUPPORT_HELP_H
#define FTEX_SUPPORT_HELP_H

#include "support/cli/command.h"

void ftex_print_help(const ftex_command *command);
void ftex_print_manual_page(const ftex_command *command);

#endif
