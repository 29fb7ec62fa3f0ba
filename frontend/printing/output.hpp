#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "frontend/instrument.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// The printed program, with its `#line` directives and its table of sites.
class Output {
public:
    explicit Output(const Module& module);

    template <class... Arguments>
    void write(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        write_text(fmt::format(format, std::forward<Arguments>(arguments)...));
    }
    void write_text(std::string_view text);

    [[nodiscard]] std::size_t size() const { return source_.size(); }

    /// These leave the fingerprint as it is.
    void write_probe(ProbeId probe);
    /// A label that only ends the compiler's basic block.
    void write_break();

    /// What follows comes from `origin`. It all stays on one line, which is then the user's line.
    void move_to(Origin origin);

    /// Sites are numbered in the order of printing, which no change of layout can alter.
    plait_site new_site(Origin origin);
    plait_site new_site(Origin origin, SiteKind kind);

    /// Starts the declaration of a variable that a debugger should not list.
    [[nodiscard]] const char* hidden() const {
        return module_.for_debugger ? "__attribute__((nodebug)) " : "";
    }

    /// Comes after all code. Writes nothing unless the program tolerates some race.
    void write_tolerated_sites();

    Program finish();

private:
    const Module& module_;
    std::string source_;
    /// The source without its `#line` directives.
    std::string code_;
    SiteTable sites_ = SiteTable(1);
    /// The entries of `__plait_tolerated_sites`.
    std::string tolerated_;
    Origin position_ = 0;
};

/// A C string literal with exactly these bytes.
std::string string_literal(std::string_view bytes);

/// As much of a user's name as every C compiler accepts in an identifier.
std::string identifier(std::string_view name);

std::string function_name(const Module& module, FunctionId function);

/// The unsigned type that holds `width` bits, and its width.
const char* container(unsigned width);
unsigned container_width(unsigned width);

std::string literal(unsigned width, Bits bits);

/// `expression` reduced to `width` bits, given that it is then stored in their container.
std::string truncated(const std::string& expression, unsigned width);

}  // namespace plait::frontend
