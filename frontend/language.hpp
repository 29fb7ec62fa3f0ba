#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace plait::frontend {

inline bool is_cxx_file(std::string_view path) {
    return std::ranges::any_of(std::array{".cpp", ".cc", ".cxx", ".c++", ".C"},
                               [path](std::string_view ending) { return path.ends_with(ending); });
}

inline bool is_source_file(std::string_view path) {
    return path.ends_with(".c") || is_cxx_file(path);
}

}  // namespace plait::frontend
