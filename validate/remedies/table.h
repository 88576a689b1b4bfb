/* From findings to what would mend them. One table chooses each remedy, and words it afterwards. */
#ifndef FTEX_VALIDATE_REMEDIES_TABLE_H
#define FTEX_VALIDATE_REMEDIES_TABLE_H

#include "validate/judge.h"

/* Settles the remedy and the advice of each finding of a verdict. The texture, which may be NULL,
 * and the context are those that were judged. Fails only for lack of memory. */
bool ftex_choose_remedies(const ftex_texture *texture, const ftex_context *context,
                          ftex_verdict *verdict, ftex_error *error);

/* Takes back the offer of --fix, and adds "--fix HOW: OBSTACLE" to the advice. */
void ftex_withdraw_fix(ftex_finding *finding, const char *how, const char *obstacle);

#endif
