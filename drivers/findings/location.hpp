#pragma once

#include <string>

namespace plait::drivers {

struct Location {
    /// Empty if the location is not known.
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    std::string function;

    bool known() const { return !file.empty(); }
    /// "file:line", or empty.
    std::string text() const { return known() ? file + ":" + std::to_string(line) : ""; }
    /// The same without the file's folder.
    std::string short_text() const { return text().substr(file.rfind('/') + 1); }
};

/// What happened at one location.
struct Note {
    Location location;
    std::string text;
};

}  // namespace plait::drivers
