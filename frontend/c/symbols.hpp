#pragma once

#include <string>
#include <vector>

#include "frontend/instrument.hpp"

namespace plait::frontend {

/// What a linker would see of a file's object code.
struct ObjectSymbols {
    std::vector<std::string> strong = {};
    std::vector<std::string> weak = {};
    /// Tentative definitions, under `-fcommon`.
    std::vector<std::string> common = {};
    /// Without weak references, for which no library is searched.
    std::vector<std::string> undefined = {};
};

/// For each of the input's files. Throws CompileError.
std::vector<ObjectSymbols> object_symbols(const Input& input);

}  // namespace plait::frontend
