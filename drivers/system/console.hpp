#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace plait::drivers {

/// On a terminal that is not dumb.
bool can_redraw(std::FILE* stream);
/// There, unless NO_COLOR is set to something.
bool wants_colour(std::FILE* stream);

/// Returns whether all of it was written.
bool print(std::FILE* stream, std::string_view text);

/// Prints the user's text as it is, except that a terminal gets no control characters.
bool print_verbatim(std::FILE* stream, std::string_view text);

/// Prints what a compiler said, in Clang's colours if `stream` wants colour.
void print_diagnostics(std::FILE* stream, std::string_view text);

/// Writes a file, or for "-" standard output. Refuses if it cannot.
void write_result(const std::string& destination, std::string_view text);

}  // namespace plait::drivers
