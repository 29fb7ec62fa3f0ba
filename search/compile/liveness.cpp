#include "search/compile/program.hpp"

namespace plait::search {

namespace {

/// In rising order.
using Registers = std::vector<Register>;

class Liveness {
public:
    explicit Liveness(const ThreadClass& thread_class)
        : code_(thread_class.code), results_(thread_class.results), live_(code_.blocks.size()) {}

    /// With `rerun`, a stutter leads back to the start of its iteration, for which an earlier pass
    /// has found what is live. True if more is live at a header than was known.
    bool pass(bool rerun) {
        bool grew = false;
        total_ = 0;
        for (auto id = static_cast<StepId>(code_.blocks.size()); id-- > 0;) {
            const Block& block = code_.blocks[id];
            Registers live = block.kind == StepKind::end        ? results_
                             : rerun && block.iteration != none ? live_[block.iteration]
                                                                : after(block);
            const auto instructions = block.instructions.of(code_.instructions);
            for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
                const bool is_needed = define(live, each->to);
                if (is_needed && each->opcode == Opcode::take) {
                    takes_.push_back(&*each);
                }
                if (is_needed || group_of(each->opcode) != OpcodeGroup::computation) {
                    for (const Register source : each->from) {
                        use(live, source);
                    }
                }
            }
            total_ += live.size();
            if (total_ > most_entries) {
                throw TooLarge{};
            }
            grew |= block.is_header && live != live_[id];
            live_[id] = std::move(live);
        }
        return grew;
    }

    const Registers& operator[](StepId step) const { return live_[step]; }
    const std::vector<const Instruction*>& takes() const { return takes_; }

private:
    static constexpr std::size_t most_entries = 30'000'000;

    void use(Registers& live, Register source) const {
        const auto found = std::ranges::lower_bound(live, source);
        if (!code_.is_constant[source] && (found == live.end() || *found != source)) {
            live.insert(found, source);
        }
    }

    /// Whether the register's new value is needed.
    static bool define(Registers& live, Register target) {
        const auto found = std::ranges::lower_bound(live, target);
        if (found == live.end() || *found != target) {
            return false;
        }
        live.erase(found);
        return true;
    }

    Registers before(const Exit& exit) const {
        Registers live = live_[exit.target];
        Few<Register, 8> passed;
        for (const auto& [parameter, argument] : exit.arguments.of(code_.arguments)) {
            if (define(live, parameter)) {
                passed.push_back(argument);
            }
        }
        for (const Register argument : passed) {
            use(live, argument);
        }
        return live;
    }

    Registers after(const Block& block) const {
        const std::span<const Exit> exits = block.exits.of(code_.exits);
        Registers live = exits.empty() ? Registers{} : before(exits[0]);
        for (std::size_t index = 1; index < exits.size(); ++index) {
            for (const Register each : before(exits[index])) {
                use(live, each);
            }
        }
        use(live, block.selector);
        return live;
    }

    const Code& code_;
    const Registers& results_;
    std::vector<const Instruction*> takes_;
    std::vector<Registers> live_;
    std::size_t total_ = 0;
};

}  // namespace

std::vector<const Instruction*> find_live_registers(ThreadClass& thread_class) {
    const std::vector<Block>& blocks = thread_class.code.blocks;
    Liveness liveness(thread_class);
    while (liveness.pass(false)) {
    }
    if (std::ranges::count(blocks, StepKind::stutter, &Block::kind) > 0) {
        liveness.pass(true);
    }
    thread_class.live_registers.clear();
    thread_class.live.resize(blocks.size());
    thread_class.floor.resize(blocks.size());
    StepId floor = none;
    for (auto id = static_cast<StepId>(blocks.size()); id-- > 0;) {
        const StepId header = blocks[id].kind == StepKind::back_edge
                                  ? thread_class.code.exits[blocks[id].exits.first].target
                                  : blocks[id].iteration;
        thread_class.floor[id] = floor = std::min({floor, id, header});
        if (id == 0 || blocks[id].pauses || blocks[id].is_header ||
            blocks[id].kind == StepKind::stutter || thread_class.begins_wait(id)) {
            Registers& all = thread_class.live_registers;
            thread_class.live[id].first = static_cast<std::uint32_t>(all.size());
            all.insert(all.end(), liveness[id].begin(), liveness[id].end());
            thread_class.live[id].end = static_cast<std::uint32_t>(all.size());
        }
    }
    // An inner loop's back edge may lie beyond the outer one's.
    if (std::ranges::any_of(blocks, &Block::is_header)) {
        for (StepId& earliest : thread_class.floor) {
            earliest = thread_class.floor[earliest];
        }
    }
    return liveness.takes();
}

}  // namespace plait::search
