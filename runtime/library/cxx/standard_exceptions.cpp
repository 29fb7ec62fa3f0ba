// The standard's exception classes, and the functions by which the headers throw them.
#include <bits/cxxabi_forced.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <new>
#include <stdexcept>
#include <typeinfo>

#include "model.hpp"

namespace {

char* allocate_text(size_t size) {
    char* text = static_cast<char*>(__plait_allocate(size + 1, 1, PLAIT_NOT_FROM_MALLOC));
    text[size] = 0;
    return text;
}

}  // namespace

namespace std {

// Each copy owns its text, so that copies in different threads share nothing.
__cow_string::__cow_string(const char* text, size_t size)
    : _M_p(static_cast<char*>(memcpy(allocate_text(size), text, size))) {}

__cow_string::__cow_string(const __cow_string& other) noexcept
    : __cow_string(other._M_p, strlen(other._M_p)) {}

__cow_string& __cow_string::operator=(const __cow_string& other) noexcept {
    __cow_string copy(other);
    std::swap(_M_p, copy._M_p);
    return *this;
}

__cow_string::~__cow_string() {
    __plait_free(const_cast<char*>(_M_p), PLAIT_NOT_FROM_MALLOC);
}

#define WITH_FIXED_TEXT(name, text)           \
    name::~name() noexcept = default;         \
    const char* name::what() const noexcept { \
        return text;                          \
    }

#define THROWN_WITHOUT_TEXT(name, text) \
    WITH_FIXED_TEXT(name, text)         \
    void __throw_##name() {             \
        throw name();                   \
    }

WITH_FIXED_TEXT(exception, "std::exception")
WITH_FIXED_TEXT(bad_weak_ptr, "bad_weak_ptr")
THROWN_WITHOUT_TEXT(bad_exception, "std::bad_exception")
THROWN_WITHOUT_TEXT(bad_alloc, "std::bad_alloc")
THROWN_WITHOUT_TEXT(bad_array_new_length, "std::bad_array_new_length")
THROWN_WITHOUT_TEXT(bad_cast, "std::bad_cast")
THROWN_WITHOUT_TEXT(bad_typeid, "std::bad_typeid")
THROWN_WITHOUT_TEXT(bad_function_call, "bad_function_call")

#define THROWN_WITH_TEXT(name)              \
    name::~name() noexcept = default;       \
    void __throw_##name(const char* text) { \
        throw name(text);                   \
    }

#define HOLDING_TEXT(name)                                               \
    name::name(const string& text) : _M_msg(text.data(), text.size()) {} \
    name::name(const char* text) : _M_msg(text, strlen(text)) {}         \
    name::name(const name&) noexcept = default;                          \
    name::name(name&& other) noexcept : _M_msg(other._M_msg) {}          \
    name& name::operator=(const name&) noexcept = default;               \
    name& name::operator=(name&& other) noexcept {                       \
        return *this = other;                                            \
    }                                                                    \
    const char* name::what() const noexcept {                            \
        return _M_msg._M_p;                                              \
    }                                                                    \
    THROWN_WITH_TEXT(name)

#define DERIVED(name, base)                        \
    name::name(const string& text) : base(text) {} \
    name::name(const char* text) : base(text) {}   \
    THROWN_WITH_TEXT(name)

HOLDING_TEXT(logic_error)
HOLDING_TEXT(runtime_error)
DERIVED(domain_error, logic_error)
DERIVED(invalid_argument, logic_error)
DERIVED(length_error, logic_error)
DERIVED(out_of_range, logic_error)
DERIVED(range_error, runtime_error)
DERIVED(overflow_error, runtime_error)
DERIVED(underflow_error, runtime_error)

void __throw_out_of_range_fmt(const char* format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    throw out_of_range(text);
}

// What a check of _GLIBCXX_ASSERTIONS calls.
void __glibcxx_assert_fail(const char*, int, const char*, const char* condition) noexcept {
    __plait_violation(PLAIT_ASSERTION, condition);
}

}  // namespace std

// The headers have handlers for it, but nothing throws it.
__cxxabiv1::__forced_unwind::~__forced_unwind() noexcept = default;

extern "C" {

void __cxa_bad_cast() {
    throw std::bad_cast();
}

void __cxa_bad_typeid() {
    throw std::bad_typeid();
}

void __cxa_throw_bad_array_new_length() {
    throw std::bad_array_new_length();
}
}
