// The virtual functions of the one facet.
#include <algorithm>
#include <cctype>
#include <ios>

namespace std {

locale::facet::~facet() = default;
ctype<char>::~ctype() = default;

char ctype<char>::do_toupper(char letter) const {
    return static_cast<char>(::toupper(letter));
}

char ctype<char>::do_tolower(char letter) const {
    return static_cast<char>(::tolower(letter));
}

const char* ctype<char>::do_toupper(char* first, const char* last) const {
    return std::transform<const char*>(first, last, first, ::toupper);
}

const char* ctype<char>::do_tolower(char* first, const char* last) const {
    return std::transform<const char*>(first, last, first, ::tolower);
}

// The tables are full from the start.
void ctype<char>::_M_widen_init() const {}
void ctype<char>::_M_narrow_init() const {}

}  // namespace std
