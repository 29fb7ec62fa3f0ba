#include "tests/differential/rc11/strong_programs.hpp"

#include <algorithm>

namespace plait::differential::rc11 {
namespace {

bool is_atomic_access(const Statement& statement) {
    return domain_of(statement.action) == Domain::memory && statement.action != Action::fence &&
           statement.order != Order::plain;
}

bool is_try(Action action) {
    return action == Action::try_lock || action == Action::try_read_lock ||
           action == Action::try_write_lock || action == Action::try_spin_lock ||
           action == Action::try_take;
}

bool needs_fences(const Statement& statement) {
    const Domain domain = domain_of(statement.action);
    return is_atomic_access(statement) ||
           (domain != Domain::memory && domain != Domain::registers && domain != Domain::threads);
}

bool is_full_fence(const Statement& statement) {
    return statement.action == Action::fence && statement.order == Order::seq_cst;
}

void add_fences(Block& block) {
    Block fenced;
    for (Statement& statement : block) {
        add_fences(statement.body);
        add_fences(statement.otherwise);
        const bool needs = needs_fences(statement);
        const bool has_one = !fenced.empty() && is_full_fence(fenced.back());
        fenced = fenced + perhaps(needs && !has_one, fence(Order::seq_cst)) + Block{statement} +
                 perhaps(needs, fence(Order::seq_cst));
    }
    block = std::move(fenced);
}

bool is_fenced(const Block& block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
        const bool is_between_fences = i > 0 && i + 1 < block.size() &&
                                       is_full_fence(block[i - 1]) && is_full_fence(block[i + 1]);
        if ((needs_fences(block[i]) && !is_between_fences) || !is_fenced(block[i].body) ||
            !is_fenced(block[i].otherwise)) {
            return false;
        }
    }
    return true;
}

}  // namespace

void make_seq_cst(Program& program) {
    for (Function& function : program.functions) {
        for_each_statement(function.body, [](Statement& statement) {
            if (is_atomic_access(statement)) {
                statement.order = statement.failure_order = Order::seq_cst;
            }
        });
    }
}

void add_fences(Program& program) {
    for (Function& function : program.functions) {
        add_fences(function.body);
    }
}

bool is_strong(const Program& program) {
    bool tolerates = false;
    bool all_seq_cst = true;
    bool all_fenced = true;
    for (const Function& function : program.functions) {
        all_fenced &= is_fenced(function.body);
        for_each_statement(function.body, [&](const Statement& statement) {
            const Order failure_order = statement.action == Action::compare_exchange
                                            ? statement.failure_order
                                            : statement.order;
            tolerates |= statement.tolerated;
            all_seq_cst &= !is_try(statement.action) &&
                           (!is_atomic_access(statement) ||
                            std::min(statement.order, failure_order) == Order::seq_cst);
        });
    }
    return !tolerates && (all_seq_cst || all_fenced);
}

}  // namespace plait::differential::rc11
