#include "drivers/compile/suppressions.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <utility>

#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"

namespace plait::drivers {

std::optional<frontend::Suppression> parse_suppression(std::string_view line) {
    const auto [kind, pattern] = llvm::StringRef(line).split(':');
    if ((kind != "race" && kind != "race_top") || pattern.trim().empty() ||
        pattern.contains('\0')) {
        return std::nullopt;
    }
    return frontend::Suppression{pattern.trim().str(), kind == "race_top"};
}

void read_suppressions(const std::string& path, std::vector<frontend::Suppression>& suppressions,
                       std::vector<std::string>& notes) {
    require_readable(path);
    const std::string bytes = read_file(path);
    llvm::StringRef text = bytes;
    text.consume_front("\xef\xbb\xbf");
    if (text.contains('\0')) {
        throw Refusal(fmt::format("{} is no text file; save the suppressions as UTF-8", path));
    }
    unsigned number = 0;
    for (llvm::StringRef line : llvm::split(text, text.contains('\n') ? '\n' : '\r')) {
        ++number;
        line = line.trim();
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        const auto [kind, pattern] = line.split(':');
        if (auto suppression = parse_suppression(line)) {
            if (!llvm::is_contained(suppressions, *suppression)) {
                suppressions.push_back(std::move(*suppression));
            }
        } else if (llvm::is_contained({"deadlock", "mutex", "thread", "signal", "called_from_lib"},
                                      kind) &&
                   !pattern.empty()) {
            notes.push_back(
                fmt::format("{}:{}: `{}` does not apply, since plait suppresses only races{}", path,
                            number, line.str(),
                            kind == "deadlock" ? "; see --ignore deadlock"
                            : kind == "mutex"  ? "; see --ignore lock-misuse"
                                               : ""));
        } else {
            constexpr std::size_t most_quoted = 80;
            throw Refusal(fmt::format(
                "{}:{}: `{}` is no suppression; write `race:NAME` or `race_top:NAME`, or start a "
                "comment with #",
                path, number, line.take_front(most_quoted).str()));
        }
    }
}

}  // namespace plait::drivers
