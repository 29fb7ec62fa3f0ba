#include <array>
#include <bit>

#include "encoder/problem/lowering.hpp"

namespace plait::encoder {

TermId Lowering::append_input(Path& path, Bits highest, TermId span) {
    const bool is_wide = highest >= runtime::most_enumerated_values;
    const TermId variable =
        problem_.fresh_variable(std::bit_width(static_cast<std::uint64_t>(highest) | 1));
    writer_.append(path, {.kind = StepKind::choice,
                          .target = is_wide ? any_value : static_cast<std::uint32_t>(highest + 1),
                          .mirrors_event = true,
                          .parameters = {variable}});
    path.values = {variable};
    if (is_wide) {
        // This gives the value a variable of its own, so that the choice can become one of classes.
        path = writer_.merge({std::move(path)}, true);
    }
    const TermId chosen = terms_.resize(std::exchange(path.values, {})[0], runtime::address_width);
    return !is_wide && terms_.is_constant(span)
               ? chosen
               : terms_.select(terms_.binary(Operator::unsigned_at_most, chosen, span), chosen,
                               span);
}

/// An iteration that takes an input is no stutter. Its thread is stuck only if every value keeps it
/// in the loop, and that is what the search asks of a cycle.
void Lowering::lower_input(Path& path) {
    iterations_.note_change(path, Terms::yes);
    const TermId span = translate_(operation().subject);
    if (terms_.is_constant(span)) {
        translate_.define(node_, {append_input(path, terms_[span].constant, span)});
        return;
    }
    // The search can take the input for as long as the span turns out to be small.
    constexpr std::array<Bits, 4> ceilings{3, 15, 255, runtime::most_enumerated_values - 1};
    std::vector<Path> ways;
    const auto add_way = [&](Path way, Bits highest) {
        const TermId value = append_input(way, highest, span);
        way.values = {value};
        ways.push_back(std::move(way));
    };
    TermId is_low = Terms::no;
    for (const auto* ceiling = ceilings.begin(); ceiling != ceilings.end() && is_low != Terms::yes;
         ++ceiling) {
        is_low = terms_.with(Operator::unsigned_at_most, span, *ceiling);
        if (is_low == Terms::yes) {
            add_way(path, *ceiling);
        } else if (is_low != Terms::no) {
            constexpr std::array<Bits, 1> holds{1};
            std::vector<Path> arms = writer_.branch(path, {.selector = is_low}, holds);
            add_way(std::move(arms[0]), *ceiling);
            path = std::move(arms[1]);
        }
    }
    if (is_low != Terms::yes) {
        add_way(path, runtime::low_bits(runtime::address_width));
    }
    path = writer_.merge(std::move(ways));
    translate_.define(node_, std::exchange(path.values, {}));
}

}  // namespace plait::encoder
