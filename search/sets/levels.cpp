#include "search/sets/levels.hpp"

#include "search/dependence.hpp"

namespace plait::search {

namespace {

void require_suited(const Program& program) {
    constexpr std::size_t most_threads = 256;
    if (program.classes.size() > most_threads || program.problem.is_weak()) {
        throw Unsuited{};
    }
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        const ThreadClass& thread_class = program.classes[id];
        for (const Instruction& each : thread_class.code.instructions) {
            if ((group_of(each.opcode) == OpcodeGroup::thread &&
                 program.class_of[each.target] <= id) ||
                (each.opcode == Opcode::await && thread_class.is_in_cycle(each.step))) {
                throw Unsuited{};
            }
        }
    }
}

/// A thread has to pause before each such step, or before the selection that leads to it. Each
/// class is one thread, and has its number.
Few<Level> levels_read(const Levels& levels, const Code& code, StepId step) {
    const auto instructions_of = [&](StepId id) {
        return code.blocks[id].instructions.of(code.instructions);
    };
    if (std::ranges::count(instructions_of(step), Opcode::choose_selection, &Instruction::opcode) >
        0) {
        step = code.exits[code.blocks[step].exits.first].target;
    }
    Few<Level> read;
    for (const Instruction& each : instructions_of(step)) {
        const Level level = each.opcode == Opcode::await  ? levels.of_class[each.target]
                            : each.opcode == Opcode::load ? levels.of_record[each.target]
                                                          : none;
        if (level != none) {
            read.push_back(level);
        }
    }
    return read;
}

}  // namespace

Levels::Levels(const Program& program) : of_record(program.initial.size(), none) {
    require_suited(program);
    quiet_from = program.reductions.independence ? find_quiet_start(program) : none;
    std::vector<unsigned> joins(program.classes.size());
    std::vector<ClassId> last_writer(program.initial.size());
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        for (const Instruction& each : program.classes[id].code.instructions) {
            if (each.opcode == Opcode::await) {
                ++joins[program.class_of[each.target]];
            } else if (each.opcode == Opcode::store) {
                last_writer[each.target] = id;
            }
        }
    }
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        is_joined_once.push_back(joins[id] == 1);
        of_class.push_back(count(class_at));
        class_at.push_back(id);
        record_at.push_back(none);
        threads_end = count(class_at);
        for (const SharedVariable record : program.records) {
            if (last_writer[record] == id) {
                of_record[record] = count(class_at);
                class_at.push_back(none);
                record_at.push_back(record);
            }
        }
    }
    for (const ThreadClass& thread_class : program.classes) {
        std::vector<Few<Level>>& read = read_at.emplace_back();
        for (StepId step = 0; step < thread_class.code.blocks.size(); ++step) {
            read.push_back(levels_read(*this, thread_class.code, step));
            if (!read.back().empty() && !thread_class.code.blocks[step].pauses) {
                throw Unsuited{};
            }
        }
    }
}

}  // namespace plait::search
