#pragma once

#include <typeinfo>

namespace plait::cxx {

/// Whether a handler takes an exception. If so, `object` becomes the address of the base that it
/// names, or for a handler of a pointer the converted pointer.
bool catches(const std::type_info& handler, const std::type_info& thrown, void*& object) noexcept;

}  // namespace plait::cxx
