// std::thread calls std::terminate for one reason only, and the report should give it.
#pragma once
#pragma GCC system_header

#include <bits/c++config.h>

namespace std {
[[noreturn]] void __joinable_thread_ends() noexcept;
}

#define __terminate __joinable_thread_ends
#include_next <bits/std_thread.h>
#undef __terminate
