#include "tests/differential/inputs.hpp"

#include <algorithm>
#include <utility>

namespace plait::differential {
namespace {

/// Above all that the generators use.
constexpr Register input_register = 90;

bool is_access(const Statement& statement) {
    return statement.action == Action::load || statement.action == Action::store ||
           statement.action == Action::update || statement.action == Action::compare_exchange;
}

void collect_blocks(Block& block, std::vector<Block*>& blocks) {
    if (!block.empty()) {
        blocks.push_back(&block);
    }
    for (Statement& statement : block) {
        collect_blocks(statement.body, blocks);
        collect_blocks(statement.otherwise, blocks);
    }
}

/// Of another function than main, whose loads of the outcome are dull; or null.
Block* some_block(Dice& dice, Program& program) {
    std::vector<Block*> blocks;
    for (Function& function : program.functions) {
        if (&function != &program.functions.front() || dice.chance(15)) {
            collect_blocks(function.body, blocks);
        }
    }
    return blocks.empty() ? nullptr : dice.pick(blocks);
}

bool writes_number(const Program& program, const Statement& statement) {
    const int global = statement.lvalue.global;
    return is_access(statement) && statement.action != Action::load &&
           (statement.lvalue.pointer != no_register ||
            (program.globals[global].shape != Shape::pointer &&
             !program.globals[global].holds_tally));
}

/// What stands for the statement once `input` has been taken; nothing if it has no use for that.
Block using_input(Dice& dice, const Program& program, Statement statement, Register input) {
    const Expression is_usual = binary(Operator::unequal, read(input), constant(dice.below(2)));
    if (writes_number(program, statement) && dice.chance(50)) {
        statement.value = binary(Operator::bit_xor, statement.value, read(input));
        return {statement};
    }
    if (dice.chance(10)) {
        return {act(Action::assume, is_usual), statement};
    }
    if (statement.action == Action::repeat) {
        statement.value = binary(Operator::both, statement.value, is_usual);
        return {statement};
    }
    const bool may_be_left_out = is_access(statement) || statement.action == Action::fence ||
                                 statement.action == Action::signal ||
                                 statement.action == Action::branch;
    return may_be_left_out ? Block{when(is_usual, {statement})} : Block{};
}

}  // namespace

void add_inputs(Dice& dice, Program& program) {
    constexpr int most_tries = 20;
    int wanted = dice.pick({1, 1, 2, 2, 3});
    for (int tries = 0; tries < most_tries && wanted > 0; ++tries) {
        Block* block = some_block(dice, program);
        if (block == nullptr) {
            return;
        }
        const int position = dice.below(block->size());
        const Register input = input_register + wanted;
        Block changed = using_input(dice, program, (*block)[position], input);
        if (changed.empty()) {
            continue;
        }
        --wanted;
        const Statement taking = act(Action::input, constant(dice.pick({1, 1, 2})), input);
        const bool in_each_lap = changed.back().action == Action::repeat && dice.chance(70);
        Block& home = in_each_lap ? changed.back().body : changed;
        home.insert(home.begin(), taking);
        block->insert(block->erase(block->begin() + position), changed.begin(), changed.end());
    }
}

void widen_inputs(Dice& dice, Program& program, InputForm widest) {
    for (Function& function : program.functions) {
        for_each_statement(function.body, [&](Statement& statement) {
            if (statement.action == Action::input) {
                statement.link = dice.between(small_input, widest);
            }
        });
    }
}

void add_sections(Dice& dice, Program& program) {
    bool has_mutex = false;
    for (const Function& function : program.functions) {
        for_each_statement(function.body, [&](const Statement& statement) {
            has_mutex |= domain_of(statement.action) == Domain::mutex;
        });
    }
    program.has_sections = !has_mutex;
    for (Function& function : program.functions) {
        std::vector<Block*> blocks;
        collect_blocks(function.body, blocks);
        if (has_mutex || blocks.empty() || dice.chance(35)) {
            continue;
        }
        Block& block = *dice.pick(blocks);
        const auto first =
            std::find_if(block.begin() + dice.below(block.size()), block.end(), is_access);
        const auto end =
            std::find_if_not(first, first + std::min<std::ptrdiff_t>(3, block.end() - first),
                             [](const Statement& statement) {
                                 return is_access(statement) || statement.action == Action::assume;
                             });
        if (first != end) {
            const Block section = with_mutex({first, end});
            block.insert(block.erase(first, end), section.begin(), section.end());
        }
    }
}

}  // namespace plait::differential
