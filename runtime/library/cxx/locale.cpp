// The "C" locale, which is the only one. So a std::locale has no state.
#include <array>
#include <cstring>
#include <ios>
#include <string>

#include "model.hpp"

extern const void* const ctype_vtable[3] __asm__("_ZTVSt5ctypeIcE");

namespace {

using Mask = std::ctype_base::mask;

constexpr Mask classes_of(int byte) {
    using Base = std::ctype_base;
    const auto within = [byte](int first, int last) { return first <= byte && byte <= last; };
    const bool is_letter = within('A', 'Z') || within('a', 'z');
    const bool is_digit = within('0', '9');
    return within('A', 'Z') * Base::upper | within('a', 'z') * Base::lower |
           is_letter * Base::alpha | is_digit * Base::digit |
           (is_digit || within('A', 'F') || within('a', 'f')) * Base::xdigit |
           (byte == ' ' || within('\t', '\r')) * Base::space | within(' ', '~') * Base::print |
           (byte < ' ' || byte == 127) * Base::cntrl |
           (within('!', '~') && !is_letter && !is_digit) * Base::punct |
           (byte == ' ' || byte == '\t') * Base::blank;
}

template <typename Entry>
constexpr std::array<Entry, 256> tabulate(Entry (*entry)(int)) {
    std::array<Entry, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
        table[byte] = entry(byte);
    }
    return table;
}

constexpr auto classes = tabulate(classes_of);
constexpr auto bytes = tabulate(+[](int byte) { return static_cast<char>(byte); });

/// A ctype<char> that is constant, so that threads need neither build it nor share it.
constexpr struct {
    const void* const* vtable = &ctype_vtable[2];
    const void* unused[5] = {};
    const Mask* table = classes.data();
    char widen_ok = 1;
    std::array<char, 256> widened = bytes;
    std::array<char, 256> narrowed = bytes;
    char narrow_ok = 1;
} classic_ctype;

static_assert(sizeof classic_ctype == sizeof(std::ctype<char>));

constexpr void* classic_locale = nullptr;

[[noreturn]] void refuse_locale() {
    __plait_refusal(
        "of locales only \"C\" is modelled, and of facets only std::ctype<char>: "
        "leave the others out of the test");
}

}  // namespace

namespace std {

locale::locale() noexcept : _M_impl(nullptr) {}
locale::locale(const locale&) noexcept : locale() {}
locale::~locale() noexcept = default;

// The environment starts empty, so "" is "C" too.
locale::locale(const char* name) : locale() {
    if (*name != 0 && strcmp(name, "C") != 0 && strcmp(name, "POSIX") != 0) {
        refuse_locale();
    }
}

const locale& locale::operator=(const locale&) noexcept {
    return *this;
}

bool locale::operator==(const locale&) const noexcept {
    return true;
}

string locale::name() const {
    return "C";
}

locale locale::global(const locale& other) {
    return other;
}

const locale& locale::classic() {
    return reinterpret_cast<const locale&>(classic_locale);
}

// Every other facet is looked up by its id, or put into a new _Impl.
size_t locale::id::_M_id() const noexcept {
    refuse_locale();
}

locale::_Impl::_Impl(const _Impl&, size_t) {
    refuse_locale();
}

template <>
bool has_facet<ctype<char>>(const locale&) noexcept {
    return true;
}

template <>
const ctype<char>& use_facet<ctype<char>>(const locale&) {
    return reinterpret_cast<const ctype<char>&>(classic_ctype);
}

template <>
void ios::_M_cache_locale(const locale& any) {
    _M_ctype = &use_facet<std::ctype<char>>(any);
}

}  // namespace std
