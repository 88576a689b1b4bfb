/* Reads a text file of any size a line at a time, in constant memory. A byte order mark and CRLF
 * make no difference. Binary data and the markers of a merge conflict are refused. */
#ifndef FTEX_PROJECT_LINES_H
#define FTEX_PROJECT_LINES_H

#include "support/os/json_reader.h"

enum {
    FTEX_LONGEST_LINE = 1 << 16,      /* a longer one comes in pieces */
    FTEX_LARGEST_SETTINGS = 64 << 20, /* or material, or shader */
    FTEX_LARGEST_SCENE = 1 << 30,
};

typedef struct ftex_lines {
    /* The current line, without its end. The caller may change it, and it lasts until the next. */
    char *text;
    size_t length;
    uint32_t number;
    uint64_t offset; /* in the file */
    bool is_rest;    /* it is a later piece of a long line */
    bool is_cut;     /* another piece follows */

    const ftex_input *input;
    ftex_refusal *refusal;
    char *buffer;
    size_t capacity, start, end; /* what is still to come lies from `start` to `end` */
    uint64_t bytes_read;
} ftex_lines;

/* Refuses a file of more than `largest` bytes. */
ftex_lines ftex_lines_open(const ftex_input *input, uint64_t largest, ftex_refusal *refusal);

/* False at the end, and once the file is refused. */
bool ftex_next_line(ftex_lines *lines);

/* Refuses the file as invalid at the current line, unless it is refused already. Gives false. */
FTEX_PRINTF(2, 3) bool ftex_refuse_line(ftex_lines *lines, const char *format, ...);

/* False if the file was refused. */
bool ftex_lines_close(ftex_lines *lines);

/* Whether `word` is one of `words`, which are written as " a b c ". */
bool ftex_is_one_of(const char *word, const char *words);

#endif
