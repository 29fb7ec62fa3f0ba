/// With < for the order of the run and mo for that of coherence, a reader r has some source, and
/// for stores w and x that are made:
///
///     rf(w, r)                   implies  w < r, and their values are equal
///     rf(w, r) and r writes      imply    mo(w, r), and mo(x, w) or mo(r, x)
///     rf(w, r) and x < r         imply    mo(x, w), unless r may lag behind x
///     x < w                      implies  mo(x, w), unless w may lag behind x
///
/// That is quadratic in the stores, for each reader. All that depends on happens-before is left to
/// axioms.cpp, which forbids it as models show it.
#include "encoder/sat/coherence.hpp"

#include <algorithm>

namespace plait::encoder {

CoherenceOrder::CoherenceOrder(Formula& formula)
    : formula_(formula),
      order_(formula.sat, [](Point, Point) { return false; }),
      locations_(formula.problem.locations.size()) {
    const Problem& problem = formula.problem;
    for (CellId cell = 0; cell < problem.cells.size(); ++cell) {
        if (problem.cells[cell].location != none) {
            locations_[problem.cells[cell].location].cells.push_back(cell);
        }
    }
    for_each_step(formula.problem, [this](StepRef at, const Step& step) { add_members(at, step); });
    for (std::uint32_t id = 0; id < locations_.size(); ++id) {
        Location& location = locations_[id];
        add_values(location);
        add_stores(location);
        order_stores(location);
        for (auto& [at, member] : location.members) {
            const bool is_load = problem[at].location == id && problem[at].loads();
            if (is_load || !member.before.empty()) {
                add_sources(location, member, is_load);
            }
        }
    }
}

Literal CoherenceOrder::writes(StepRef at) {
    return formula_.gates.both(formula_[at].executed,
                               formula_.blaster.literal(formula_.problem[at].footprint.writes));
}

/// The sections of a mutex that is no cell are ordered in locks_before.cpp.
void CoherenceOrder::add_members(StepRef at, const Step& step) {
    if (step.kind != StepKind::access) {
        return;
    }
    if (step.location != none) {
        locations_[step.location].members[at] = {
            .step = at, .lags = step.exposure == Exposure::lagging, .writes = writes(at)};
    }
    for (const std::uint32_t location : step.overwrites) {
        locations_[location].members[at] = {.step = at, .overwrites = true, .writes = writes(at)};
    }
}

void CoherenceOrder::add_values(Location& location) {
    for (const CellId cell : location.cells) {
        for (const CellAccess& access : formula_.cells[cell].accesses) {
            Member& member =
                location.members.try_emplace(access.step, Member{access.step}).first->second;
            if (access.reads) {
                member.before[cell] = access.before;
            }
            if (access.writes) {
                member.after[cell] = access.written;
            }
        }
    }
}

void CoherenceOrder::add_stores(Location& location) {
    std::uint32_t chain = 0;
    for (auto& [at, member] : location.members) {
        if (member.writes == never) {
            continue;
        }
        if (location.stores.empty() || location.stores.back()->step.thread != at.thread) {
            chain = order_.add_chain();
        }
        member.place = order_.add_point(chain, always);
        location.stores.push_back(&member);
        // A store to some of the cells leaves the others as it finds them.
        for (const CellId cell : location.cells) {
            if (!member.after.contains(cell)) {
                member.after[cell] =
                    member.before
                        .try_emplace(cell, formula_.fresh_bits(formula_.cells[cell].code.size()))
                        .first->second;
            }
        }
    }
}

Literal CoherenceOrder::precedes(const Member* first, const Member* second) {
    return first == nullptr    ? always
           : second == nullptr ? never
                               : order_.before(first->place, second->place);
}

void CoherenceOrder::order_stores(const Location& location) {
    for (const Member* first : location.stores) {
        for (const Member* second : location.stores) {
            if (first->step.thread == second->step.thread) {
                continue;
            }
            const Literal coheres = precedes(first, second);
            if (!second->lags || first->overwrites ||
                formula_.is_fixed(first->step, second->step)) {
                formula_.sat.add({~first->writes, ~second->writes,
                                  ~formula_.before(first->step, second->step), coheres});
            }
        }
    }
}

/// Only a load of the location may lag. Any other step looks at the latest store.
void CoherenceOrder::exclude_newer(const Location& location, const Member& reader, bool is_load,
                                   const Member* source) {
    solver::Sat& sat = formula_.sat;
    const Literal from = reader.sources.at(source);
    const Literal updates = is_load ? reader.writes : never;
    if (updates != never) {
        sat.add({~from, ~updates, precedes(source, &reader)});
    }
    for (const Member* other : location.stores) {
        if (other == source || other == &reader) {
            continue;
        }
        if (!is_load || !reader.lags || other->overwrites ||
            formula_.is_fixed(other->step, reader.step)) {
            sat.add({~from, ~other->writes, ~formula_.before(other->step, reader.step),
                     precedes(other, source)});
        }
        if (updates != never) {
            sat.add({~from, ~updates, ~other->writes, precedes(other, source),
                     precedes(&reader, other)});
        }
    }
}

void CoherenceOrder::add_sources(const Location& location, Member& reader, bool is_load) {
    solver::Sat& sat = formula_.sat;
    const Literal executed = formula_[reader.step].executed;
    std::vector<Literal> some{~executed};
    const auto add = [&](const Member* source) {
        const Literal from = reader.sources[source] = some.emplace_back(sat.fresh());
        sat.add({~from, executed});
        for (const auto& [cell, value] : reader.before) {
            formula_.equate(
                {from}, value,
                source != nullptr ? source->after.at(cell) : formula_.cells[cell].initial);
        }
        exclude_newer(location, reader, is_load, source);
        return from;
    };
    add(nullptr);
    for (const Member* store : location.stores) {
        if (const Literal is_earlier = formula_.before(store->step, reader.step);
            is_earlier != never) {
            const Literal from = add(store);
            sat.add({~from, store->writes});
            sat.add({~from, is_earlier});
        }
    }
    sat.add(some);
}

BitVector CoherenceOrder::final_value(CellId cell, Literal condition) {
    const Location& location = locations_[formula_.problem.cells[cell].location];
    const BitVector value = formula_.fresh_bits(formula_.cells[cell].code.size());
    const auto require_if_last = [&](const Member* store, const BitVector& content) {
        std::vector<Literal> is_last{condition, store != nullptr ? store->writes : always};
        for (const Member* other : location.stores) {
            if (other != store) {
                is_last.push_back(~formula_.gates.both(other->writes, precedes(store, other)));
            }
        }
        formula_.equate(std::move(is_last), value, content);
    };
    require_if_last(nullptr, formula_.cells[cell].initial);
    for (const Member* store : location.stores) {
        require_if_last(store, store->after.at(cell));
    }
    return value;
}

void CoherenceOrder::describe(std::span<Move> moves) {
    const solver::Sat& sat = formula_.sat;
    std::vector<std::vector<const Member*>> made(locations_.size());
    for (Move& move : moves) {
        const Step& step = formula_.problem[move.step];
        if (step.location == none && step.overwrites.empty()) {
            continue;
        }
        move.writes = sat.value(formula_.blaster.literal(step.footprint.writes));
        if (step.kind != StepKind::access || !step.contends() ||
            !sat.value(formula_[move.step].executed)) {
            continue;
        }
        const Member* store = &locations_[step.location].members.at(move.step);
        if (!move.writes) {
            // Several may be true. The first in the order of the stores is the same on any machine.
            const std::vector<const Member*>& stores = locations_[step.location].stores;
            const auto source =
                std::ranges::find_if(stores, [&, reader = store](const Member* each) {
                    return reader->sources.contains(each) && sat.value(reader->sources.at(each));
                });
            store = source != stores.end() ? *source : nullptr;
        }
        move.lag = static_cast<std::uint32_t>(
            std::ranges::count_if(made[step.location], [&](const Member* other) {
                return other != store && sat.value(precedes(store, other));
            }));
        if (move.writes) {
            made[step.location].push_back(store);
        }
    }
}

Literal CoherenceOrder::reads_from(std::uint32_t location, StepRef store, StepRef reader) const {
    const std::map<StepRef, Member>& members = locations_[location].members;
    return members.at(reader).sources.at(&members.at(store));
}

Literal CoherenceOrder::misses(std::uint32_t location, StepRef reader, StepRef store) {
    Member& access = locations_[location].members.at(reader);
    const Member* const missed = &locations_[location].members.at(store);
    const auto [entry, fresh] = access.missed.try_emplace(missed);
    if (!fresh) {
        return entry->second;
    }
    const Literal is_missed = entry->second = formula_.sat.fresh();
    formula_.sat.add({~access.sources.at(nullptr), is_missed});
    for (const Member* source : locations_[location].stores) {
        if (const auto from = access.sources.find(source); from != access.sources.end()) {
            formula_.sat.add({~from->second, ~precedes(source, missed), is_missed});
            formula_.sat.add({~from->second, precedes(source, missed), ~is_missed});
        }
    }
    return is_missed;
}

Literal CoherenceOrder::precedes(std::uint32_t location, StepRef first, StepRef second) {
    const std::map<StepRef, Member>& members = locations_[location].members;
    return precedes(&members.at(first), &members.at(second));
}

}  // namespace plait::encoder
