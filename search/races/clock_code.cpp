#include "search/races/clock_code.hpp"

#include <optional>

namespace plait::search {

namespace {

std::optional<OwnClock> own_clock_of(const Cell& cell) {
    switch (cell.ghost) {
        case Ghost::knows: return knows_clock;
        case Ghost::released: return released_clock;
        case Ghost::collected: return collected_clock;
        default: return std::nullopt;
    }
}

class ClockCoder {
public:
    ClockCoder(const Problem& problem, const Sharing& sharing, const Step& step)
        : problem_(problem), sharing_(sharing), step_(step) {
        for (const Read& read : step.reads) {
            if (problem.cells[read.cell].kind == CellKind::ghost) {
                first_ghost_ = std::min(first_ghost_, read.variable);
            }
        }
    }

    /// An access comes after what its step acquires, and before what it releases.
    std::vector<ClockAction> run() {
        for (const Write& write : step_.writes) {
            if (const std::optional<OwnClock> own = own_clock_of(problem_.cells[write.cell])) {
                add_acquisition(*own, write);
            }
        }
        for (const Read& read : step_.reads) {
            if (is_shared_mark(read.cell)) {
                actions_.push_back({Opcode::check, read.cell});
            }
        }
        for (const Write& write : step_.writes) {
            if (is_shared_mark(write.cell) && !step_.steers) {
                actions_.push_back({Opcode::mark, write.cell});
            }
        }
        for (const Write& write : step_.writes) {
            if (is_shared_carrier(write.cell)) {
                add_release(write);
            }
        }
        return std::move(actions_);
    }

private:
    /// A ghost that makes a term 1, if the condition holds.
    struct Source {
        CellId cell;
        TermId condition;
    };

    bool is_shared_mark(CellId cell) const {
        return problem_.cells[cell].is_mark() && sharing_.owner(cell) == none;
    }

    bool is_shared_carrier(CellId cell) const {
        return problem_.cells[cell].is_carrier() && sharing_.owner(cell) == none;
    }

    CellId ghost_in(TermId variable) const {
        const auto read = std::ranges::find(step_.reads, variable, &Read::variable);
        const bool is_ghost =
            read != step_.reads.end() && problem_.cells[read->cell].kind == CellKind::ghost;
        return is_ghost ? read->cell : none;
    }

    /// A term is newer than its variables.
    bool has_ghost(TermId id) const {
        return id >= first_ghost_ &&
               (ghost_in(id) != none ||
                std::ranges::any_of(problem_.terms[id].children(),
                                    [this](TermId child) { return has_ghost(child); }));
    }

    void find_sources(TermId id, TermId condition, std::vector<Source>& sources) const {
        if (!has_ghost(id)) {
            return;
        }
        const runtime::Term& term = problem_.terms[id];
        if (term.op == Operator::variable) {
            sources.push_back({ghost_in(id), condition});
        } else if (term.op == Operator::bit_or) {
            find_sources(term.operands[0], condition, sources);
            find_sources(term.operands[1], condition, sources);
        } else if (term.op == Operator::bit_and && condition == Terms::yes) {
            for (const std::size_t side : {0, 1}) {
                if (!has_ghost(term.operands[side])) {
                    find_sources(term.operands[1 - side], term.operands[side], sources);
                }
            }
        }
    }

    /// A ghost is either given a value, or set if another one is.
    std::vector<Source> sources_of(const Write& write) const {
        std::vector<Source> sources;
        find_sources(write.value == Terms::yes ? write.condition : write.value, Terms::yes,
                     sources);
        return sources;
    }

    /// A thread's own clocks never go back, and its writes to their ghosts have no other condition.
    void add_acquisition(OwnClock own, const Write& write) {
        for (const auto& [cell, condition] : sources_of(write)) {
            const std::optional<OwnClock> other = own_clock_of(problem_.cells[cell]);
            if (is_shared_carrier(cell)) {
                actions_.push_back({Opcode::learn, cell, own, condition});
            } else if (other && other != own) {
                actions_.push_back({Opcode::recall, *other, own, condition});
            }
        }
    }

    void add_release(const Write& write) {
        std::vector<Source> sources = sources_of(write);
        std::erase_if(sources, [](const Source& source) { return source.condition != Terms::yes; });
        const TermId condition = write.value == Terms::yes ? Terms::yes : write.condition;
        if (write.value != Terms::yes &&
            std::ranges::count(sources, write.cell, &Source::cell) == 0) {
            actions_.push_back({Opcode::lose, write.cell, knows_clock, condition});
        }
        for (const Source& source : sources) {
            if (const std::optional<OwnClock> own = own_clock_of(problem_.cells[source.cell])) {
                actions_.push_back({Opcode::teach, write.cell, *own, condition});
            }
        }
    }

    const Problem& problem_;
    const Sharing& sharing_;
    const Step& step_;
    TermId first_ghost_ = none;
    std::vector<ClockAction> actions_;
};

}  // namespace

/// Under TSO, each buffered store would need a clock too. An old store has one, but no more.
bool suits_clocks(const Problem& problem) {
    std::vector<unsigned> carriers(problem.locations.size());
    for (const Cell& cell : problem.cells) {
        if (cell.is_carrier() && cell.location != none && ++carriers[cell.location] > 1) {
            return false;
        }
    }
    return !has_store_buffers(problem.settings.model) && !problem.ghosts_steer &&
           std::ranges::any_of(problem.cells, &Cell::is_mark);
}

std::vector<ClockAction> clock_actions(const Problem& problem, const Sharing& sharing,
                                       const Step& step) {
    return ClockCoder(problem, sharing, step).run();
}

}  // namespace plait::search
