#include "search/weak/outlook.hpp"

#include <map>
#include <utility>

#include "search/compile/program.hpp"

namespace plait::search {

namespace {

class OutlookFinder {
public:
    explicit OutlookFinder(Program& program)
        : program_(program), is_joined_(program.weak.locations.size()) {
        intern({is_joined_, is_joined_, is_joined_});
        for (ThreadClass& thread_class : program.classes) {
            thread_class.outlook.assign(thread_class.code.blocks.size(), 0);
        }
    }

    void run() {
        while (std::exchange(has_grown_, false)) {
            for (ThreadClass& thread_class : program_.classes) {
                for (StepId step = count(thread_class.code.blocks); step-- > 0;) {
                    const std::uint32_t outlook =
                        at_entry(thread_class, thread_class.code.blocks[step]);
                    has_grown_ |= std::exchange(thread_class.outlook[step], outlook) != outlook;
                }
            }
        }
    }

private:
    std::uint32_t intern(const Outlook& outlook) {
        const auto [entry, fresh] = ids_.try_emplace(outlook, count(program_.outlooks));
        if (fresh) {
            program_.outlooks.push_back(outlook);
        }
        return entry->second;
    }

    std::uint32_t either(std::uint32_t first, std::uint32_t second) {
        if (first == 0 || second == 0 || first == second) {
            return std::max(first, second);
        }
        Outlook outlook = program_.outlooks[first];
        const Outlook& other = program_.outlooks[second];
        outlook.loads_old |= other.loads_old;
        outlook.acts_on_old |= other.acts_on_old;
        outlook.needs |= other.needs;
        outlook.needs_knowledge |= other.needs_knowledge;
        outlook.needs_collected |= other.needs_collected;
        outlook.needs_released |= other.needs_released;
        return intern(outlook);
    }

    void add_access(const WeakStep& step, Outlook& outlook) const {
        const std::uint32_t at = step.location;
        const bool forgets = step.surely_writes && program_.reductions.dead_cells;
        outlook.loads_old[at] = !forgets && (outlook.loads_old[at] || step.lags);
        outlook.acts_on_old[at] |= step.lags;
        outlook.needs[at] |= step.reads || program_.weak.locations[at].orders_events ||
                             !program_.reductions.dead_cells;
        outlook.needs_knowledge = true;
        outlook.needs_released |= step.may_write && !is_release(step.order);
    }

    std::uint32_t before(const WeakStep& step, std::uint32_t after) {
        Outlook outlook = program_.outlooks[after];
        switch (step.act) {
            case WeakStep::Act::access: add_access(step, outlook); break;
            case WeakStep::Act::pass:
            case WeakStep::Act::overwrite: break;
            case WeakStep::Act::fence:
                outlook.needs_collected |= is_acquire(step.order) && outlook.needs_knowledge;
                outlook.needs_released &= !is_release(step.order);
                break;
            case WeakStep::Act::arrive: outlook.needs_knowledge = true; break;
            case WeakStep::Act::end: outlook.needs_knowledge = is_joined_[step.location]; break;
            case WeakStep::Act::join:
                if (outlook.needs_knowledge) {
                    outlook.needs.set(step.location);
                    has_grown_ |= !is_joined_.test_set(step.location);
                }
                break;
        }
        return intern(outlook);
    }

    /// Even a load that does not contend depends on which store is the last.
    std::uint32_t before_load(CellId cell, std::uint32_t after) {
        const std::uint32_t location = program_.problem.cells[cell].location;
        if (location == none || program_.outlooks[after].needs[location]) {
            return after;
        }
        Outlook outlook = program_.outlooks[after];
        outlook.needs.set(location);
        return intern(outlook);
    }

    std::uint32_t at_entry(const ThreadClass& thread_class, const Block& block) {
        const Code& code = thread_class.code;
        std::uint32_t outlook = block.iteration != none ? thread_class.outlook[block.iteration] : 0;
        for (const Exit& exit : block.exits.of(code.exits)) {
            outlook = either(outlook, thread_class.outlook[exit.target]);
        }
        const std::span<const Instruction> instructions = block.instructions.of(code.instructions);
        for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
            if (each->opcode == Opcode::weak) {
                outlook = before(code.weak_steps[each->amount], outlook);
            } else if (each->opcode == Opcode::load) {
                outlook = before_load(each->target, outlook);
            } else if (each->opcode == Opcode::create) {
                const std::vector<std::uint32_t>& child =
                    program_.classes[program_.class_of[each->target]].outlook;
                outlook = either(outlook, child.empty() ? 0 : child[0]);
            }
        }
        return outlook;
    }

    Program& program_;
    std::map<Outlook, std::uint32_t> ids_;
    /// By location: a thread whose knowledge still matters takes what others leave there.
    boost::dynamic_bitset<> is_joined_;
    bool has_grown_ = true;
};

}  // namespace

void find_outlooks(Program& program) {
    OutlookFinder(program).run();
}

}  // namespace plait::search
