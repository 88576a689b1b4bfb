/* What the reader of each kind of image provides. */
#ifndef FTEX_INSPECT_IMAGE_READER_H
#define FTEX_INSPECT_IMAGE_READER_H

#include "inspect/image/image.h"

/* A decode in progress. Each reader's own state starts with one. */
typedef struct ftex_decoding {
    ftex_image *image;
    ftex_error *error; /* of the call in progress */
    unsigned reduction;
    uint64_t position; /* of the next byte to read */
    uint32_t next_row;
    uint8_t *all_rows; /* of an image that is decoded whole, once one has been asked for */
    bool has_failed;   /* the first failure is the cause; what a library says next is its symptom */
} ftex_decoding;

enum { FTEX_IMAGE_HEAD_SIZE = 32 };

typedef struct ftex_image_reader {
    const char *kind;
    /* Whether a file that starts so is of this kind. Zeros fill up a shorter one. */
    bool (*knows_head)(const uint8_t head[FTEX_IMAGE_HEAD_SIZE]);
    const char *ending; /* the last bytes of a whole file, but for zeros; may be NULL */
    size_t state_size;  /* the state starts zeroed, but for its ftex_decoding */
    /* Reads the header into the image. */
    bool (*start)(ftex_decoding *decoding);
    /* The image says which of these two is called. Rows are packed, in its format. */
    bool (*read_rows)(ftex_decoding *decoding, uint8_t *rows, uint32_t count);
    bool (*read_whole)(ftex_decoding *decoding); /* sets `all_rows`, from malloc */
    /* Releases what the state holds, after success or failure. May be NULL. */
    void (*finish)(ftex_decoding *decoding);
} ftex_image_reader;

extern const ftex_image_reader ftex_png_reader, ftex_jpeg_reader, ftex_webp_reader,
    ftex_tiff_reader, ftex_tga_reader, ftex_bmp_reader;

/* Starts on an image that has a reader. `reduction` is 1 or, for a reducible image, 2, 4 or 8: it
 * divides both sides, rounding up. */
ftex_decoding *ftex_decoding_start(ftex_image *image, unsigned reduction, ftex_error *error);
bool ftex_decoding_read(ftex_decoding *decoding, uint8_t *rows, uint32_t count, ftex_error *error);
/* All rows at once, in place of any reading and at no reduction. Release them with free(). */
uint8_t *ftex_decoding_take_all(ftex_decoding *decoding, ftex_error *error);
void ftex_decoding_finish(ftex_decoding *decoding); /* accepts NULL */

/* The rest is for the readers. */

/* Copies the file's next bytes, up to `size`, and returns how many. None is a failure. */
size_t ftex_decoding_fetch(ftex_decoding *decoding, void *bytes, size_t size);

/* Allocates `all_rows`, and returns it. NULL is a failure. */
uint8_t *ftex_decoding_make_rows(ftex_decoding *decoding);

/* Each records a failure, unless there has been one, and returns false. */
FTEX_PRINTF(3, 4)
bool ftex_decoding_blame(ftex_decoding *decoding, ftex_defect_kind defect, const char *format, ...);
bool ftex_decoding_refuse(ftex_decoding *decoding, const char *undecodable);
bool ftex_decoding_lacks_memory(ftex_decoding *decoding);

#endif
