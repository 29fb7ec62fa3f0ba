#pragma once

#include <string_view>

namespace plait::frontend {

/// Starts every printed program. The wrappers take scalars, because unoptimised code that passes
/// `plait_value`s and 128-bit integers is slow to compile and needs large frames. A wrapper leaves
/// its result's term in `_t`, which is read before another thread can run.
inline constexpr std::string_view prelude = R"(#include "plait/hooks.h"

typedef unsigned _u32;
typedef plait_u64 _u64;
typedef plait_bits _u128;
typedef int _s32;
typedef long long _s64;
__extension__ typedef __int128 _s128;

static plait_term _t;
static plait_value _result;

#define _pair(bits, term) ((plait_value){bits, term})
#define _address _u64 at, plait_term at_term
#define _at _pair(at, at_term)

static inline plait_term _resize(plait_term term, unsigned width, int is_signed) {
    return term ? __plait_resize(term, width, is_signed) : 0;
}
static inline int _branch(plait_site site, int taken, plait_term term, unsigned exits) {
    if (term) __plait_branch(site, taken, term, exits);
    return taken;
}
static inline void _call(plait_site site, int recursive, plait_function* callee, unsigned count,
                         const plait_value* arguments) {
    __plait_call_enter(site, recursive);
    plait_value result = callee(count, arguments);
    __plait_call_leave();
    _result = result;
}
static inline void _call_indirect(plait_site site, _address, unsigned count,
                                  const plait_value* arguments) {
    plait_value result = __plait_call_indirect(site, _at)(count, arguments);
    __plait_call_leave();
    _result = result;
}
static inline void _call_native(plait_site site, plait_native* callee, unsigned count,
                                const plait_value* arguments) {
    plait_value result = callee(site, count, arguments);
    _result = result;
}
static inline void _copy(plait_site site, _address, _u64 source, plait_term source_term, _u64 size,
                         plait_term size_term) {
    __plait_copy(site, _at, _pair(source, source_term), _pair(size, size_term));
}
static inline void _fill(plait_site site, _address, _u32 byte, plait_term byte_term, _u64 size,
                         plait_term size_term) {
    __plait_fill(site, _at, _pair(byte, byte_term), _pair(size, size_term));
}
static inline _u64 _begin(plait_site site, _u64 size, plait_term size_term, _u64 alignment) {
    plait_value result = __plait_local_begin(site, _pair(size, size_term), alignment);
    return _t = result.term, result.bits;
}
static inline void _end(plait_site site, _address) { __plait_local_end(site, _at); }

#define _wrappers(T, S)                                                                          \
    static inline void _put##S(plait_value* slot, T bits, plait_term term) {                     \
        slot->bits = bits, slot->term = term;                                                    \
    }                                                                                            \
    static inline T _get##S(const plait_value* slot, unsigned width) {                           \
        return _t = _resize(slot->term, width, 0), slot->bits;                                   \
    }                                                                                            \
    static inline plait_term _binary##S(unsigned op, unsigned width, T a, plait_term a_term,     \
                                        T b, plait_term b_term) {                                \
        return a_term | b_term ? __plait_binary(op, width, a_term, b_term, a, b) : 0;            \
    }                                                                                            \
    static inline plait_term _phi##S(unsigned width, T bits, plait_term term) {                  \
        return __plait_phi(width, bits, term);                                                   \
    }                                                                                            \
    static inline void _carry##S(unsigned width, T a, plait_term a_term, T b,                    \
                                 plait_term b_term) {                                            \
        if (a_term | b_term) __plait_loop_carry(width, _pair(a, a_term), _pair(b, b_term));      \
    }                                                                                            \
    static inline T _load##S(plait_site site, unsigned size, unsigned order, _address) {         \
        plait_value result = __plait_load(site, size, order, _at);                               \
        return _t = result.term, result.bits;                                                    \
    }                                                                                            \
    static inline void _store##S(plait_site site, unsigned size, unsigned order, _address,       \
                                 T bits, plait_term term) {                                      \
        __plait_store(site, size, order, _at, _pair(bits, term));                                \
    }                                                                                            \
    static inline T _update##S(plait_site site, unsigned size, unsigned order, unsigned update,  \
                               _address, T bits, plait_term term) {                              \
        plait_value result = __plait_update(site, size, order, update, _at, _pair(bits, term));  \
        return _t = result.term, result.bits;                                                    \
    }                                                                                            \
    static inline _u32 _cas##S(plait_site site, unsigned size, unsigned order,                   \
                               unsigned failure_order, int weak, _address, T a,                  \
                               plait_term a_term, T b, plait_term b_term) {                      \
        plait_value found;                                                                       \
        plait_value result = __plait_compare_exchange(site, size, order, failure_order, weak,    \
                                                      _at, _pair(a, a_term), _pair(b, b_term),   \
                                                      &found);                                   \
        return _result = found, _t = result.term, result.bits;                                   \
    }                                                                                            \
    static inline T _load_bits##S(plait_site site, unsigned size, _address, T mask) {            \
        plait_value result = __plait_load_bits(site, size, _at, mask);                           \
        return _t = result.term, result.bits;                                                    \
    }                                                                                            \
    static inline void _store_bits##S(plait_site site, unsigned size, _address, T bits,          \
                                      plait_term term, T mask) {                                 \
        __plait_store_bits(site, size, _at, _pair(bits, term), mask);                            \
    }
_wrappers(_u64, )
_wrappers(_u128, _wide)

)";

}  // namespace plait::frontend
