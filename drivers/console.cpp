#include "drivers/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "drivers/files.hpp"
#include "drivers/refusal.hpp"
#include "drivers/text.hpp"

namespace plait::drivers {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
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
