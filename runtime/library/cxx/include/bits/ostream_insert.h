// libstdc++ resets the width after each text, and so threads that share std::cout would race.
#pragma once
#pragma GCC system_header

#include_next <bits/ostream_insert.h>

namespace std {

template <>
ostream& __ostream_insert(ostream&, const char*, streamsize);

}  // namespace std
