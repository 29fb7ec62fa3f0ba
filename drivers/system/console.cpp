#include "drivers/system/console.hpp"

#include <fmt/color.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

/// Colours are added here and not by Clang, so that the user's own escapes can be told from them.
std::string coloured_diagnostic(std::string_view line) {
    using Colour = fmt::terminal_color;
    constexpr auto bold = fmt::emphasis::bold;
    // Quoted source and carets are indented, and follow a bar.
    if (line.starts_with(' ')) {
        const std::size_t marks = line.find('|') + 1;
        const bool points = line.find_first_not_of(" |^~") == line.npos;
        return points ? fmt::format("{}{}", line.substr(0, marks),
                                    fmt::styled(line.substr(marks), bold | fmt::fg(Colour::green)))
                      : std::string(line);
    }
    constexpr std::array<std::pair<std::string_view, Colour>, 4> levels{
        {{"fatal error: ", Colour::red},
         {"error: ", Colour::red},
         {"warning: ", Colour::magenta},
         {"note: ", Colour::cyan}}};
    const std::size_t colon = line.find(": ");
    for (const std::size_t start : {std::size_t{0}, colon == line.npos ? 0 : colon + 2}) {
        for (const auto& [level, colour] : levels) {
            if (line.substr(start).starts_with(level)) {
                return fmt::format("{}{}{}", fmt::styled(line.substr(0, start), bold),
                                   fmt::styled(level, bold | fmt::fg(colour)),
                                   fmt::styled(line.substr(start + level.size()), bold));
            }
        }
    }
    return std::string(line);
}

}  // namespace

bool can_redraw(std::FILE* stream) {
    return is_terminal(stream) && variable("TERM") != "dumb";
}

bool wants_colour(std::FILE* stream) {
    return can_redraw(stream) && variable("NO_COLOR").empty();
}

bool print(std::FILE* stream, std::string_view text) {
    return text.empty() || (std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                            std::fflush(stream) == 0);
}

bool print_verbatim(std::FILE* stream, std::string_view text) {
    return is_terminal(stream) ? print(stream, printable_lines(text)) : print(stream, text);
}

void print_diagnostics(std::FILE* stream, std::string_view text) {
    if (!wants_colour(stream)) {
        print(stream, printable_lines(text));
        return;
    }
    std::istringstream lines(printable_lines(text));
    for (std::string line; std::getline(lines, line);) {
        print(stream, coloured_diagnostic(line) + '\n');
    }
}

void write_result(const std::string& destination, std::string_view text) {
    std::FILE* stream = destination == "-" || destination == "/dev/stdout" ? stdout
                        : destination == "/dev/stderr"                     ? stderr
                                                                           : nullptr;
    if (stream == nullptr) {
        write_file(destination, text);
    } else if (!print_verbatim(stream, text)) {
        throw Refusal("cannot write the result: " + std::generic_category().message(errno));
    }
}

}  // namespace plait::drivers
