#include "tests/differential/liveness.hpp"

#include <algorithm>
#include <bitset>

namespace plait::differential {
namespace {

using RegisterSet = std::bitset<128>;

void add_reads(const Expression& expression, RegisterSet& registers) {
    if (expression.op == Operator::read) {
        registers.set(expression.value);
    }
    for (const Expression& operand : expression.operands) {
        add_reads(operand, registers);
    }
}

RegisterSet live_before(const Statement& statement, RegisterSet live) {
    if (statement.target != no_register) {
        live.reset(statement.target);
    }
    add_reads(statement.value, live);
    add_reads(statement.lvalue.index, live);
    if (statement.lvalue.pointer != no_register) {
        live.set(statement.lvalue.pointer);
    }
    if (statement.action == Action::compare_exchange) {
        live.set(statement.other);
    }
    return live;
}

}  // namespace

std::vector<std::vector<Register>> live_registers(const FlatThread& thread,
                                                  const std::vector<Register>& observed) {
    if (thread.registers > std::ssize(RegisterSet{})) {
        throw Unusable{};
    }
    std::vector<RegisterSet> live(thread.code.size() + 1);
    if (thread.code.back().action == Action::exit) {
        for (const Register kept : observed) {
            live.back().set(kept);
        }
    }
    for (std::vector<RegisterSet> before; before != live;) {
        before = live;
        for (std::size_t i = thread.code.size(); i-- > 0;) {
            const Statement& statement = thread.code[i];
            RegisterSet after = live[i + 1];
            if (statement.action == Action::jump_unless) {
                const bool always =
                    statement.value.op == Operator::constant && statement.value.value == 0;
                after = always ? live[statement.link] : after | live[statement.link];
            }
            live[i] = live_before(statement, after);
        }
    }
    std::vector<std::vector<Register>> lists(live.size());
    for (std::size_t i = 0; i < live.size(); ++i) {
        for (Register number = 0; number < thread.registers; ++number) {
            if (live[i][number]) {
                lists[i].push_back(number);
            }
        }
    }
    return lists;
}

std::vector<bool> carrying_jumps(const FlatThread& thread) {
    std::vector<bool> carries(thread.code.size());
    for (int end = 0; end < std::ssize(thread.code); ++end) {
        const Statement& jump = thread.code[end];
        for (int i = jump.link; jump.action == Action::jump_unless && i < end; ++i) {
            if (std::ranges::binary_search(thread.live[jump.link], thread.code[i].target)) {
                carries[end] = true;
            }
        }
    }
    return carries;
}

}  // namespace plait::differential
