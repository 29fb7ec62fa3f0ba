// In libstdc++ 12.2, atomic<shared_ptr>::load gives back its lock with a relaxed fetch_sub. Every
// program that also stores would have a race in this header, which later releases have mended.
#pragma once
#pragma GCC system_header

#include <bits/atomic_base.h>

#define fetch_sub(amount, order) fetch_sub(amount, memory_order_release)
#include_next <bits/shared_ptr_atomic.h>
#undef fetch_sub
