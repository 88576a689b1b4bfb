/* How much a finding matters. An error is something that the owner would mend on seeing it, and a
 * warning is probably worth mending. */
#ifndef FTEX_VALIDATE_SEVERITY_H
#define FTEX_VALIDATE_SEVERITY_H

/* A scale: a graver one compares as greater. */
#define FTEX_SEVERITY_CHOICES "off|note|warning|error"
typedef enum ftex_severity { FTEX_OFF, FTEX_NOTE, FTEX_WARNING, FTEX_ERROR } ftex_severity;

static inline const char *ftex_severity_name(ftex_severity severity)
{
    static const char *const names[] = {"off", "note", "warning", "error"};
    return names[severity];
}

/* How sure it is that something is wrong and will show. A scale: more doubt compares as greater. */
typedef enum ftex_confidence {
    FTEX_CERTAIN,
    FTEX_LIKELY,   /* at most a warning, whatever the settings */
    FTEX_POSSIBLE, /* at most a note */
} ftex_confidence;

/* Faults that one loader takes in its stride and another does not. The target rates each. */
typedef enum ftex_leeway {
    FTEX_NO_LEEWAY,
    FTEX_LINEAR_COLOR,    /* colour that is not tagged sRGB */
    FTEX_SRGB_DATA,       /* data or a normal map that is tagged sRGB */
    FTEX_UNALIGNED,       /* level 0 is not made of whole blocks */
    FTEX_SLIGHT_DRIFT,    /* the mean moves by under 3 codes down the mips */
    FTEX_TRAILING_BYTES,  /* after the last mip */
    FTEX_WRONG_Z,         /* X and Y are sound, and blue is not the Z that goes with them */
    FTEX_OBJECT_SPACE,    /* the normals are not in tangent space */
    FTEX_MISSING_Z,       /* blue holds nothing like a Z */
    FTEX_LONG_VECTORS,    /* X and Y leave the unit disc, beside a stored Z */
    FTEX_NAMED_CHANNELS,  /* a name implies a channel that the format lacks */
    FTEX_ODD_MIPS,        /* a mip that a crude filter or an artist could have made */
    FTEX_BLURRED_MIPS,    /* as those of a lighting cube's face are */
    FTEX_PICTURE_MIPS,    /* a wrong mip, in what is no normal map */
    FTEX_SMALL_MIP_SPOTS, /* a wrong mip that few would notice: faint, or a part of a small one */
    FTEX_LEEWAYS,
} ftex_leeway;

#endif
