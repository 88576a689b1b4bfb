/* Each row of the table of remedies, in one short sentence. The results are owned. */
#ifndef FTEX_VALIDATE_REMEDIES_WORDS_H
#define FTEX_VALIDATE_REMEDIES_WORDS_H

#include "validate/remedies/case.h"

char *ftex_say_as_the_rule_does(const ftex_case *known);
char *ftex_say_use_a_copy(const ftex_case *known);
char *ftex_say_change_import(const ftex_case *known);
char *ftex_say_correct_image(const ftex_case *known);
char *ftex_say_rebuild_mips(const ftex_case *known);
char *ftex_say_encode_flipped(const ftex_case *known);
char *ftex_say_flip_source(const ftex_case *known);
char *ftex_say_choose_format(const ftex_case *known);
char *ftex_say_correct_source(const ftex_case *known);
char *ftex_say_restore_source(const ftex_case *known);
char *ftex_say_stretch_source(const ftex_case *known);
char *ftex_say_check_source(const ftex_case *known);
char *ftex_say_encode(const ftex_case *known);
char *ftex_say_check_layers(const ftex_case *known);
char *ftex_say_change_in_place(const ftex_case *known);
/* The lasting cure after vectors are turned in place; NULL for any other change. */
char *ftex_say_change_image_too(const ftex_case *known);

#endif
