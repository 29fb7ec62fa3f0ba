#pragma once
#pragma GCC system_header

// Much misuse of the library touches only valid memory, so nothing else would find it.
#if !defined(_GLIBCXX_ASSERTIONS) && !defined(_GLIBCXX_NO_ASSERTIONS)
#define _GLIBCXX_ASSERTIONS 1
#endif

#include_next <bits/c++config.h>

#if !_GLIBCXX_USE_CXX11_ABI
#error "plait models only libstdc++'s C++11 ABI: leave out -D_GLIBCXX_USE_CXX11_ABI=0"
#endif

// Strings and streams are instantiated from the user's headers, since no library is linked.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

// Otherwise shared_ptr reads its two counts as one word, and C++ defines no mixed-size atomics.
#undef _GLIBCXX_TSAN
#define _GLIBCXX_TSAN 1
