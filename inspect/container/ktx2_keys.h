/* The keys of a KTX2 file that change how it is read: the swizzle and the orientation. */
#ifndef FTEX_INSPECT_CONTAINER_KTX2_KEYS_H
#define FTEX_INSPECT_CONTAINER_KTX2_KEYS_H

#include "inspect/container/ktx.h"

/* Sets the traits, after the format is known. */
ftex_key_reader ftex_ktx2_read_key;

#endif
