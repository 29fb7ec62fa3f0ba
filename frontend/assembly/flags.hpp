// The status flags: what arithmetic leaves in them, and the conditions that test them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "frontend/assembly/word.hpp"

namespace plait::frontend::x86 {

enum Flag : std::uint8_t { carry, parity, adjust, zero, sign, overflow };
constexpr std::array all_flags{carry, parity, adjust, zero, sign, overflow};

/// A value for each flag, or none for one that is undefined.
using Flags = std::array<std::optional<Word>, all_flags.size()>;

/// Only zero, sign and parity.
Flags result_flags(Word result);
/// Those, with carry and overflow clear.
Flags logic_flags(Word result);
/// `result` may include a carry or a borrow, which is one bit wide.
Flags addition_flags(Word left, Word right, Word result, Word carry_in);
Flags subtraction_flags(Word left, Word right, Word result, Word borrow_in);

/// A suffix of `set`, such as `nle`.
bool is_condition(std::string_view name);
/// Reads only the flags that the condition depends on.
Word evaluate_condition(std::string_view name, const std::function<Word(Flag)>& read);

}  // namespace plait::frontend::x86
