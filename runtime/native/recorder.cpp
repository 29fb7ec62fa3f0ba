#include "runtime/native/recorder.hpp"

#include <unistd.h>

#include <algorithm>

namespace plait::runtime {

void Recorder::begin_run() {
    area_.contexts.size = 1;
    area_.terms.size = 1;
    constants_.fill(0);
}

TraceTerm Recorder::term(Operator op, unsigned width, std::uint32_t first, std::uint32_t second,
                         std::uint32_t third) {
    return append(area_.terms, {op, static_cast<std::uint8_t>(width), {first, second, third}, 0});
}

TraceTerm Recorder::constant(unsigned width, Bits bits) {
    TraceTerm& cached = constants_[mix_bits(width, bits) >> 54];
    if (cached == 0 || width_of(cached) != width || area_.terms.items[cached].constant != bits) {
        cached =
            append(area_.terms, {Operator::constant, static_cast<std::uint8_t>(width), {}, bits});
    }
    return cached;
}

void Recorder::add_operand(TraceTerm term, Bits bits) {
    const std::uint32_t index = append(area_.operands, {term, bits});
    EventRecord& latest = event(last_event());
    if (latest.operand_count++ == 0) {
        latest.first_operand = index;
    }
}

void Recorder::add_step(Actor actor) {
    auto& turns = area_.turns;
    if (turns.size > 0 && turns.items[turns.size - 1].actor == actor) {
        ++turns.items[turns.size - 1].steps;
    } else {
        append(turns, {actor, 1});
    }
}

void Recorder::set_outcome(Ending ending, std::string_view message) {
    auto& text = area_.outcome.text;
    text[message.copy(text.data(), text.size() - 1)] = '\0';
    area_.outcome.ending = ending;
}

void Recorder::end_run(Ending ending, std::string_view message) {
    set_outcome(ending, message);
    _exit(0);
}

}  // namespace plait::runtime
