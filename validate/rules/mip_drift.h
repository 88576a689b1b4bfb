/* The check of mip-drift: how the mean moves down the chain. mips.c describes the rule. */
#ifndef FTEX_VALIDATE_RULES_MIP_DRIFT_H
#define FTEX_VALIDATE_RULES_MIP_DRIFT_H

#include "validate/rules/evidence.h"

void ftex_check_mip_drift(const ftex_evidence *evidence, ftex_findings *findings);

#endif
