// Replaces libstdc++'s spinning, and its table of waiters that unrelated atomics share.
#pragma once
#pragma GCC system_header

// Programs come to rely on what the replaced header includes.
#include <bits/functional_hash.h>
#include <bits/std_mutex.h>
#include <plait/waiting.h>
#include <syscall.h>
#include <unistd.h>
#include <ext/numeric_traits.h>

#include <cerrno>
#include <climits>

#ifndef __cpp_lib_atomic_wait
#define __cpp_lib_atomic_wait 201907L
#endif

namespace std {

namespace __detail {

inline void __thread_yield() noexcept {}
inline void __thread_relax() noexcept {}

template <typename _Tp>
bool __same_bytes(_Tp __left, _Tp __right) noexcept {
    if constexpr (is_integral_v<_Tp> || is_pointer_v<_Tp> || is_enum_v<_Tp>) {
        return __left == __right;
    } else {
        return __builtin_memcmp(&__left, &__right, sizeof(_Tp)) == 0;
    }
}

}  // namespace __detail

// A spurious wake-up shows nothing that a later call would not, so there is none.
template <typename _Tp, typename _Load>
void __atomic_wait_address_v(const _Tp* __object, _Tp __old, _Load __load) noexcept {
    while (__detail::__same_bytes<_Tp>(__old, __load())) {
        __plait_atomic_register(__object);
        if (!__detail::__same_bytes<_Tp>(__old, __load())) {
            __plait_atomic_withdraw(__object);
            return;
        }
        __plait_atomic_sleep(__object);
    }
}

template <typename _Tp>
void __atomic_notify_address(const _Tp* __object, bool __all) noexcept {
    if (__all) {
        __plait_atomic_notify_all(__object);
    } else {
        __plait_atomic_notify_one(__object);
    }
}

}  // namespace std
