/* Which cause explains which symptom. */
#ifndef FTEX_VALIDATE_SYMPTOMS_H
#define FTEX_VALIDATE_SYMPTOMS_H

#include "validate/finding.h"

/* False for the rules of which one file can have very many findings. */
bool ftex_has_symptoms(const ftex_rule *rule);

/* Whether mending one finding would take the other with it. Nothing explains itself, even through
 * others. */
bool ftex_explains(const ftex_finding *cause, const ftex_finding *symptom);

#endif
