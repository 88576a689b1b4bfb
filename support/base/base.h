/* Small things that every file uses. */
#ifndef FTEX_SUPPORT_BASE_H
#define FTEX_SUPPORT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FTEX_VERSION "0.3.0"

#define FTEX_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FTEX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FTEX_MAX(a, b) ((a) > (b) ? (a) : (b))

#ifdef __MINGW32__ /* where plain "printf" means Microsoft's, which we do not link */
#define FTEX_PRINTF(format_at, first) __attribute__((format(gnu_printf, format_at, first)))
#else
#define FTEX_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))
#endif

static inline uint64_t ftex_divide_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step;
}

static inline uint64_t ftex_round_up(uint64_t value, uint64_t step)
{
    return ftex_divide_up(value, step) * step;
}

static inline uint16_t ftex_load_le16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t ftex_load_le32(const uint8_t *bytes)
{
    return ftex_load_le16(bytes) | (uint32_t)ftex_load_le16(bytes + 2) << 16;
}

static inline uint64_t ftex_load_le64(const uint8_t *bytes)
{
    return ftex_load_le32(bytes) | (uint64_t)ftex_load_le32(bytes + 4) << 32;
}

static inline void ftex_store_le32(uint8_t *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

#endif
