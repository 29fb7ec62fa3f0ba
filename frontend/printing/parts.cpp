#include "frontend/printing/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace plait::frontend {

std::vector<std::string> parts_of(const Program& program, std::size_t most) {
    // Each part repeats the prelude, which takes as long to compile as a fifth of this.
    constexpr std::size_t shortest = std::size_t{128} << 10U;
    const std::string_view source = program.source;
    const auto& [declarations, tables, functions] = program.outline;
    const std::size_t code = functions.empty() ? 0 : source.size() - functions.front();
    const std::size_t count = std::min(most, code / shortest);
    if (count < 2) {
        return {program.source};
    }
    // The prelude's variables carry nothing from one function to another, so each part has its own.
    const std::string head = fmt::format(
        "{}#define static __attribute__((visibility(\"hidden\")))\n{}",
        source.substr(0, declarations), source.substr(declarations, tables - declarations));
    std::vector<std::string> parts;
    for (std::size_t start = tables; start != source.size();) {
        const auto next =
            std::ranges::upper_bound(functions, std::max(start, functions.front()) + code / count);
        const std::size_t end = next != functions.end() ? *next : source.size();
        parts.push_back(
            fmt::format("{}extern _u64 _global[];\n{}", head, source.substr(start, end - start)));
        start = end;
    }
    return parts;
}

}  // namespace plait::frontend
