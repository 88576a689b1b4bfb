/* Saying which green is wanted, and why: the shader, the mesh or the import. */
#ifndef FTEX_VALIDATE_RULES_GREEN_H
#define FTEX_VALIDATE_RULES_GREEN_H

#include "validate/rules/evidence.h"

/* Adds a finding about a chain whose green, as measured, is not the one that is wanted. */
ftex_finding *ftex_report_wrong_green(const ftex_evidence *evidence, ftex_convention measured,
                                      ftex_findings *findings);

/* Adds one if the texture's uses want opposite greens, and it is seen to have one. */
void ftex_check_green_conflict(const ftex_evidence *evidence, ftex_findings *findings);

#endif
