// The only locale is "C", and its one facet is ctype<char>.
#pragma once
#pragma GCC system_header

#include_next <bits/locale_facets.h>

namespace std {

template <>
bool has_facet<ctype<char>>(const locale&) throw();
template <>
const ctype<char>& use_facet<ctype<char>>(const locale&);

}  // namespace std
