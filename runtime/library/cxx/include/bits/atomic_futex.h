// Replaces the futex by which <future> says that a result is ready. Its values are 0 and then 1.
#pragma once
#pragma GCC system_header

#include <plait/waiting.h>

#include <atomic>
#include <chrono>

namespace std {

template <unsigned = 0>
class __atomic_futex_unsigned {
public:
    explicit __atomic_futex_unsigned(unsigned) { __plait_gate_shut(this); }

    unsigned _M_load(memory_order) { return __plait_gate_is_open(this); }
    void _M_load_when_equal(unsigned, memory_order) { __plait_gate_wait(this); }
    void _M_store_notify_all(unsigned, memory_order) { __plait_gate_open(this); }

    // A wait that may time out at any moment either finds the result or gives up.
    template <typename _Duration>
    bool _M_load_when_equal_for(unsigned, memory_order, const _Duration&) {
        return __plait_gate_is_open(this);
    }
    template <typename _Time>
    bool _M_load_when_equal_until(unsigned, memory_order, const _Time&) {
        return __plait_gate_is_open(this);
    }

private:
    unsigned _M_room_for_keys;
};

}  // namespace std
