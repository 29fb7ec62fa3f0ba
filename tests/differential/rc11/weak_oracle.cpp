#include "tests/differential/rc11/weak_oracle.hpp"

#include <algorithm>

#include "tests/differential/rc11/enumerator.hpp"
#include "tests/differential/rc11/strong_programs.hpp"

namespace plait::differential::rc11 {
namespace {

std::optional<Truth> as_under_sc(const Program& program, bool races, std::size_t limit) {
    std::optional<Truth> truth = differential::enumerate(program, Model::sc, true, limit);
    if (!truth || truth->arguable.contains("data-race") ||
        (!races && truth->violations.contains("data-race"))) {
        return std::nullopt;
    }
    return truth;
}

/// All that this finds is real. It is taken to be everything if the second lap adds nothing to the
/// first, and SC with no bound adds nothing but a livelock.
std::optional<Truth> within_two_laps(const Program& program, bool races, std::size_t limit) {
    const std::optional<Truth> one = enumerate(program, races, {limit, 1});
    std::optional<Truth> two = one ? enumerate(program, races, {limit, 2}) : std::nullopt;
    if (!two || one->outcomes != two->outcomes || one->violations != two->violations) {
        return std::nullopt;
    }
    const std::optional<Truth> sc = differential::enumerate(program, Model::sc, races, limit);
    if (sc && sc->violations.contains("livelock")) {
        two->violations.insert("livelock");
    }
    if (!sc || !std::ranges::includes(two->outcomes, sc->outcomes) ||
        !std::ranges::includes(two->violations, sc->violations)) {
        return std::nullopt;
    }
    two->arguable.insert(sc->arguable.begin(), sc->arguable.end());
    two->endless = sc->endless;
    // Old stores can prolong a loop that would end at once under SC.
    two->endless.changes = true;
    return two;
}

}  // namespace

std::optional<Truth> truth_of(const Program& program, bool races, std::size_t limit) {
    if (std::optional<Truth> truth = enumerate(program, races, {limit})) {
        return truth;
    }
    return is_strong(program) ? as_under_sc(program, races, limit)
                              : within_two_laps(program, races, limit);
}

}  // namespace plait::differential::rc11
