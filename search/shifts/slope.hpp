#pragma once

#include <array>
#include <optional>

#include "search/compile/instruction.hpp"

namespace plait::search {

/// What becomes of a value when a counter is shifted: its low `bits` go up by `step`, and wrap.
struct Slope {
    enum class Form : std::uint8_t {
        /// No shift changes the value.
        flat,
        /// No shift changes its other bits. A cell may have got them before the count began.
        exact,
        /// Nothing is known of its other bits, so nothing may depend on them.
        loose,
        unknown,
    };

    Bits step = 0;
    Form form = Form::flat;
    std::uint8_t bits = 0;
    std::uint8_t width = 0;

    static Slope whole(Bits step, unsigned width);

    bool is_flat() const { return form == Form::flat; }
    bool is_whole() const { return form == Form::exact && bits == width; }
    /// The value as it was so many shifts ago.
    Bits before(Bits value, Bits shifts) const;
    bool operator==(const Slope&) const = default;
};

/// Of a value that may have either.
Slope join(const Slope& first, const Slope& second);

struct SlopedOperand {
    Slope slope;
    std::optional<Bits> constant;
};

using SlopedOperands = std::array<SlopedOperand, 3>;

/// The slope of a computation's result. This holds for any number of shifts.
Slope slope_of(const Instruction& instruction, const SlopedOperands& operands);

/// The same for a computation that is only right while its operands do not wrap, such as `<`.
/// It holds if `stays_in_range` does.
std::optional<Slope> slope_in_range(const Instruction& instruction, const SlopedOperands& operands);

/// Whether the computation goes as `slope_in_range` says, however often the clock was read before.
bool stays_in_range(const Instruction& instruction, std::array<Bits, 2> values,
                    std::array<Bits, 2> steps);

}  // namespace plait::search
