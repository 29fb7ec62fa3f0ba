#include "encoder/sat/cell_history.hpp"

#include <algorithm>

namespace plait::encoder {

CellHistory::CellHistory(Formula& formula, CellId cell)
    : formula_(formula), cell_(formula.cells[cell]) {
    std::map<std::uint32_t, Writes> by_chain;
    for (CellAccess& access : cell_.accesses) {
        if (access.writes) {
            by_chain[formula.order.chain_of(access.point)].push_back(&access);
        }
    }
    for (auto& [chain, writes] : by_chain) {
        chains_.push_back(std::move(writes));
    }
}

void CellHistory::encode() {
    if (cell_.code.size() == 0) {
        return;
    }
    for (CellAccess& access : cell_.accesses) {
        if (access.reads && !access.resolved) {
            pending_.push_back(&access);
        }
    }
    while (!pending_.empty()) {
        CellAccess* access = pending_.back();
        pending_.pop_back();
        encode_before(*access);
    }
}

Literal CellHistory::before(const CellAccess& first, const CellAccess& second) {
    if (first.point == second.point) {
        return first.step < second.step ? always : never;
    }
    return formula_.order.before(first.point, second.point);
}

BitVector CellHistory::after(CellAccess& write) {
    if (write.happens == always) {
        return write.written;
    }
    if (write.before.empty()) {
        write.before = formula_.fresh_bits(cell_.code.size());
        pending_.push_back(&write);
    }
    return select(formula_.gates, write.happens, write.written, write.before);
}

void CellHistory::encode_before(CellAccess& access) {
    const solver::Order& order = formula_.order;
    Writes own;
    Writes buffered;
    Writes others;
    std::size_t other_chains = 0;
    for (const Writes& chain : chains_) {
        const auto end = std::ranges::partition_point(chain, [&](const CellAccess* write) {
            return write->step.thread == access.step.thread
                       ? write->step < access.step
                       : !formula_.is_fixed(access.point, write->point);
        });
        const bool same_chain = order.chain_of(chain[0]->point) == order.chain_of(access.point);
        Writes& group = same_chain ? own : others;
        group.insert(group.end(), chain.begin(), end);
        other_chains += !same_chain && end != chain.begin();
        if (!same_chain && chain[0]->step.thread == access.step.thread) {
            buffered.assign(chain.begin(), end);
        }
    }
    if (formula_.reductions.pass_through && other_chains <= 1 && buffered.empty()) {
        pass_through(access, own.empty() ? nullptr : own.back(), others);
        return;
    }
    others.insert(others.end(), own.begin(), own.end());
    const Literal from_memory =
        formula_.gates.both(order.reached(access.point), ~forward(access, buffered));
    read_from(&access, from_memory, access.before, others);
}

BitVector CellHistory::final_value(Literal condition) {
    BitVector value = cell_.initial;
    if (value.empty()) {
        return value;
    }
    Writes all;
    for (const Writes& chain : chains_) {
        all.insert(all.end(), chain.begin(), chain.end());
    }
    if (chains_.size() > 1) {
        value = formula_.fresh_bits(value.size());
        read_from(nullptr, condition, value, all);
        return value;
    }
    for (const CellAccess* write : all) {
        value = select(formula_.gates, write->committed, write->written, value);
    }
    return value;
}

void encode_memory(Formula& formula) {
    for (CellId cell = 0; cell < formula.cells.size(); ++cell) {
        if (formula.problem.cells[cell].location == none) {
            CellHistory(formula, cell).encode();
        }
    }
}

}  // namespace plait::encoder
