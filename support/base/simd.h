/* The vector layer, for .simd.c files only. The Makefile compiles each of those once per
 * instruction set, so a kernel is written once. Plain loops in them are vectorised too.
 *
 * A vec is VEC_LANES lanes of 16 bytes. Shuffles, packs and interleaves stay inside a lane.
 * One-lane builds go through SIMDe, which gives SSE4.1, NEON or plain C. */
#ifndef FTEX_SUPPORT_SIMD_H
#define FTEX_SUPPORT_SIMD_H

#include "support/base/cpu.h"

#define FTEX_JOIN_NOW(name, isa) name##_##isa
#define FTEX_JOIN(name, isa) FTEX_JOIN_NOW(name, isa)
#define FTEX_PER_ISA(name) FTEX_JOIN(name, FTEX_KERNEL_ISA)

#if defined(__AVX512BW__) && !defined(SIMDE_NO_NATIVE)
#include <immintrin.h>
#define VEC_LANES 4
#define VEC_OP(name) _mm512_##name
#define VEC_BITS_OP(name) _mm512_##name##_si512
typedef __m512i vec;
#elif defined(__AVX2__) && !defined(SIMDE_NO_NATIVE)
#include <immintrin.h>
#define VEC_LANES 2
#define VEC_OP(name) _mm256_##name
#define VEC_BITS_OP(name) _mm256_##name##_si256
typedef __m256i vec;
#else
#include <simde/x86/sse4.1.h>
#define VEC_LANES 1
#define VEC_OP(name) simde_mm_##name
#define VEC_BITS_OP(name) simde_mm_##name##_si128
typedef simde__m128i vec;
#endif

enum { VEC_BYTES = 16 * VEC_LANES, VEC_MOST_BYTES = 64 };

#define vec_zero VEC_BITS_OP(setzero)
#define vec_and VEC_BITS_OP(and)
#define vec_or VEC_BITS_OP(or)
#define vec_xor VEC_BITS_OP(xor)
#define vec_unless VEC_BITS_OP(andnot) /* (mask, v): v where the mask is clear */
#define vec_set8(value) VEC_OP(set1_epi8)((char)(value))
#define vec_set16(value) VEC_OP(set1_epi16)((short)(value))
#define vec_set32(value) VEC_OP(set1_epi32)((int)(value))

#define vec_add8 VEC_OP(add_epi8)
#define vec_add16 VEC_OP(add_epi16)
#define vec_add32 VEC_OP(add_epi32)
#define vec_add64 VEC_OP(add_epi64)
#define vec_sub8 VEC_OP(sub_epi8)
#define vec_sub16 VEC_OP(sub_epi16)
#define vec_sub32 VEC_OP(sub_epi32)
#define vec_add_clamped_u8 VEC_OP(adds_epu8)
#define vec_sub_clamped_u8 VEC_OP(subs_epu8)
#define vec_sub_clamped_u16 VEC_OP(subs_epu16)
#define vec_min_u8 VEC_OP(min_epu8)
#define vec_max_u8 VEC_OP(max_epu8)
#define vec_min_u16 VEC_OP(min_epu16)
#define vec_max_u16 VEC_OP(max_epu16)
#define vec_max_u32 VEC_OP(max_epu32)
#define vec_abs8 VEC_OP(abs_epi8)
#define vec_abs16 VEC_OP(abs_epi16)
#define vec_mul16 VEC_OP(mullo_epi16)
#define vec_mul_high_u16 VEC_OP(mulhi_epu16) /* a * b >> 16 */
#define vec_mul_round16 VEC_OP(mulhrs_epi16) /* (a * b + 0x4000) >> 15 */
#define vec_dot_u8_s8 VEC_OP(maddubs_epi16)  /* pairs of bytes to 16 bits */
#define vec_dot16 VEC_OP(madd_epi16)         /* pairs of 16 bits to 32 */
#define vec_distance_sum_u8 VEC_OP(sad_epu8) /* eight bytes to 64 bits */
#define vec_shift_left16 VEC_OP(slli_epi16)
#define vec_shift_left32 VEC_OP(slli_epi32)
#define vec_shift_left64 VEC_OP(slli_epi64)
#define vec_shift_right16 VEC_OP(srli_epi16)
#define vec_shift_right_s16 VEC_OP(srai_epi16)
#define vec_shift_right32 VEC_OP(srli_epi32)
#define vec_shift_right64 VEC_OP(srli_epi64)

#define vec_lookup VEC_OP(shuffle_epi8) /* (table, indices): 0 for an index of 128 or more */
#define vec_pack_u8 VEC_OP(packus_epi16)
#define vec_pack_s8 VEC_OP(packs_epi16)
#define vec_zip_low8 VEC_OP(unpacklo_epi8)
#define vec_zip_high8 VEC_OP(unpackhi_epi8)
#define vec_zip_low16 VEC_OP(unpacklo_epi16)
#define vec_zip_high16 VEC_OP(unpackhi_epi16)
#define vec_zip_low32 VEC_OP(unpacklo_epi32)
#define vec_zip_high32 VEC_OP(unpackhi_epi32)
#define vec_zip_low64 VEC_OP(unpacklo_epi64)
#define vec_zip_high64 VEC_OP(unpackhi_epi64)

FTEX_INLINE vec vec_load(const void *from)
{
    return VEC_BITS_OP(loadu)(from);
}

FTEX_INLINE void vec_store(void *to, vec v)
{
    VEC_BITS_OP(storeu)(to, v);
}

/* What differs between widths:
 *   vec_equal*, vec_greater*    all ones where true; signed
 *   vec_load_widened            half a vector of bytes, as 16-bit words in order
 *   vec_any                     whether any bit is set
 *   vec_load_each_lane          the same 16 bytes in every lane
 *   vec_gather, vec_scatter     each lane from or to its own address
 *   vec_order32                 puts in order the words left by transposing four vectors in lanes
 *   vec_deal32                  undoes that: deals the words out to the lanes in turn
 *   vec_order64                 puts in order the bytes left by packing two vectors */
#if VEC_LANES == 4
#define vec_equal8(a, b) _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b))
#define vec_equal16(a, b) _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b))
#define vec_greater16(a, b) _mm512_movm_epi16(_mm512_cmpgt_epi16_mask(a, b))
#define vec_greater8(a, b) _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b))
#define vec_load_widened(from) _mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)(from)))
#define vec_any(v) (_mm512_test_epi64_mask(v, v) != 0)
#define vec_load_each_lane(from) _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)(from)))
#define vec_order32(v)                                                                             \
    _mm512_permutexvar_epi32(                                                                      \
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), v)
#define vec_deal32 vec_order32
#define vec_order64(v) _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), v)

FTEX_INLINE vec vec_gather(const uint8_t *const from[VEC_LANES])
{
    vec v = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from[0]));
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)from[1]), 1);
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)from[2]), 2);
    return _mm512_inserti32x4(v, _mm_loadu_si128((const void *)from[3]), 3);
}

FTEX_INLINE void vec_scatter(uint8_t *base, const size_t offsets[VEC_LANES], vec v)
{
    _mm_storeu_si128((void *)(base + offsets[0]), _mm512_castsi512_si128(v));
    _mm_storeu_si128((void *)(base + offsets[1]), _mm512_extracti32x4_epi32(v, 1));
    _mm_storeu_si128((void *)(base + offsets[2]), _mm512_extracti32x4_epi32(v, 2));
    _mm_storeu_si128((void *)(base + offsets[3]), _mm512_extracti32x4_epi32(v, 3));
}
#else
#define vec_equal8 VEC_OP(cmpeq_epi8)
#define vec_equal16 VEC_OP(cmpeq_epi16)
#define vec_greater8 VEC_OP(cmpgt_epi8)
#define vec_greater16 VEC_OP(cmpgt_epi16)
#endif

#if VEC_LANES == 2
#define vec_load_widened(from) _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(from)))
#define vec_any(v) (!_mm256_testz_si256(v, v))
#define vec_load_each_lane(from) _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(from)))
#define vec_order32(v) _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
#define vec_deal32(v) _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7))
#define vec_order64(v) _mm256_permute4x64_epi64(v, 0xD8)

FTEX_INLINE vec vec_gather(const uint8_t *const from[VEC_LANES])
{
    return _mm256_loadu2_m128i((const void *)from[1], (const void *)from[0]);
}

FTEX_INLINE void vec_scatter(uint8_t *base, const size_t offsets[VEC_LANES], vec v)
{
    _mm256_storeu2_m128i((void *)(base + offsets[1]), (void *)(base + offsets[0]), v);
}
#elif VEC_LANES == 1
#define vec_any(v) (simde_mm_movemask_epi8(vec_equal8(v, vec_zero())) != 0xFFFF)
#define vec_load_widened(from) vec_zip_low8(vec_load(from), vec_zero())
#define vec_load_each_lane vec_load
#define vec_order32(v) (v)
#define vec_deal32(v) (v)
#define vec_order64(v) (v)
#define vec_gather(from) vec_load((from)[0])
#define vec_scatter(base, offsets, v) vec_store((base) + (offsets)[0], v)
#endif

/* In this form, choosing between two constants takes two instructions. */
FTEX_INLINE vec vec_select(vec mask, vec if_set, vec if_clear)
{
    return vec_xor(if_clear, vec_and(mask, vec_xor(if_set, if_clear)));
}

FTEX_INLINE vec vec_distance_u8(vec a, vec b)
{
    return vec_or(vec_sub_clamped_u8(a, b), vec_sub_clamped_u8(b, a));
}

/* All ones in the first `count` bytes; `count` may exceed the vector. */
FTEX_INLINE vec vec_first_bytes(size_t count)
{
    static const int64_t edge[2 * VEC_MOST_BYTES / 8] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return vec_load((const uint8_t *)edge + VEC_MOST_BYTES - FTEX_MIN(count, VEC_BYTES));
}

FTEX_INLINE uint8_t vec_largest_u8(vec v)
{
    uint8_t bytes[VEC_BYTES], largest = 0;
    vec_store(bytes, v);
    for (size_t i = 0; i < VEC_BYTES; i++)
        largest = FTEX_MAX(largest, bytes[i]);
    return largest;
}

FTEX_INLINE uint64_t vec_total64(vec v)
{
    uint64_t parts[VEC_BYTES / 8], total = 0;
    vec_store(parts, v);
    for (size_t i = 0; i < FTEX_COUNT(parts); i++)
        total += parts[i];
    return total;
}

FTEX_INLINE uint64_t vec_total_u32(vec v)
{
    return vec_total64(vec_add64(vec_zip_low32(v, vec_zero()), vec_zip_high32(v, vec_zero())));
}

#endif
