/* Naming another format in a DDS header, in the way in which it names the present one. */
#ifndef FTEX_INSPECT_CONTAINER_DDS_TAG_H
#define FTEX_INSPECT_CONTAINER_DDS_TAG_H

#include "inspect/container/container.h"

/* A legacy header stays one, or this fails. The exception is BC7, which few loaders take from a
 * legacy header: then the DX10 fields are put in. */
bool ftex_dds_retag(const ftex_texture *texture, const ftex_format *format, ftex_draft *header,
                    ftex_error *error);

#endif
