/* How much a finding matters. An error is something that the owner would mend on seeing it, and a
 * warning is probably worth mending. */
#ifndef FTEX_VALIDATE_SEVERITY_H
#define FTEX_VALIDATE_SEVERITY_H

#define FTEX_SEVERITY_CHOICES "off|note|warning|error"
typedef enum ftex_severity { FTEX_OFF, FTEX_NOTE, FTEX_WARNING, FTEX_ERROR } ftex_severity;

static inline const char *ftex_severity_name(ftex_severity severity)
{
    static const char *const names[] = {"off", "note", "warning", "error"};
    return names[severity];
}

#endif
