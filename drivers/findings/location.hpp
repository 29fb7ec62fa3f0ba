#pragma once

#include <cstddef>
#include <string>
#include <vector>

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

/// A note that may say which calls led to its location.
struct StackedNote {
    Location location;
    std::string text;
    /// `location` and then the user's calls around it; or empty.
    std::vector<Location> stack = {};
    /// How many of those lie in wrappers.
    std::size_t wrapped = 0;

    /// The line that a reader is sent to.
    const Location& shown() const { return wrapped != 0 ? stack[wrapped] : location; }
    /// The same, but unknown unless `location` is in a wrapper.
    Location caller() const { return wrapped != 0 ? stack[wrapped] : Location{}; }
};

}  // namespace plait::drivers
