#pragma once

#include <map>

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// The one-bit cells that follow happens-before. Each is added to the problem at its first use.
class Ghosts {
public:
    explicit Ghosts(Problem& problem) : problem_(problem) {}

    /// `owner` is the thread, cell, round or group of suspects that it belongs to.
    CellId cell(Ghost kind, std::uint32_t owner) {
        const auto [entry, fresh] = cells_.try_emplace({kind, owner}, problem_.cells.size());
        if (fresh) {
            // Each store has its own release sequences. Only a mutex's latest is ever acquired.
            const bool is_per_store =
                kind == Ghost::carries && problem_.cells[owner].kind != CellKind::mutex;
            problem_.cells.push_back(
                {.kind = CellKind::ghost,
                 .width = 1,
                 .ghost = kind,
                 .location = is_per_store ? problem_.cells[owner].location : none});
        }
        return entry->second;
    }

    TermId read(Step& step, Ghost kind, std::uint32_t owner) {
        step.reads.push_back({cell(kind, owner), problem_.fresh_variable(1)});
        return step.reads.back().variable;
    }

    void write(Step& step, Ghost kind, std::uint32_t owner, TermId value,
               TermId condition = Terms::yes) {
        const CellId target = cell(kind, owner);
        if (condition != Terms::no) {
            step.writes.push_back({target, value, condition});
        }
    }

private:
    Problem& problem_;
    std::map<std::pair<Ghost, std::uint32_t>, CellId> cells_;
};

}  // namespace plait::encoder
