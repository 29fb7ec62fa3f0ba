#include "encoder/search/program.hpp"

namespace plait::encoder::search {

namespace {

/// Sorted.
using Registers = std::vector<Register>;

class Liveness {
public:
    explicit Liveness(const Role& role)
        : code_(role.code), results_(role.results), live_(code_.blocks.size()) {}

    /// With `rerun`, a stutter leads back to the start of its iteration, for which an earlier pass
    /// has found what is live.
    void pass(bool rerun) {
        for (auto id = static_cast<StepId>(code_.blocks.size()); id-- > 0;) {
            const Block& block = code_.blocks[id];
            Registers live = block.kind == StepKind::end        ? results_
                             : rerun && block.iteration != none ? live_[block.iteration]
                                                                : after(block);
            const auto instructions = block.instructions.of(code_.instructions);
            for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
                const bool matters = define(live, each->to);
                if (matters && each->opcode == Opcode::take) {
                    takes_.push_back(&*each);
                }
                if (!matters && each->opcode <= Opcode::evaluate) {
                    continue;
                }
                for (const Register source : each->from) {
                    use(live, source);
                }
            }
            total_ += live.size();
            if (total_ > most_entries) {
                throw TooLarge{};
            }
            live_[id] = std::move(live);
        }
    }

    const Registers& operator[](StepId step) const { return live_[step]; }
    const std::vector<const Instruction*>& takes() const { return takes_; }

private:
    static constexpr std::size_t most_entries = 100'000'000;

    void use(Registers& live, Register source) const {
        if (code_.is_constant[source]) {
            return;
        }
        const auto place = std::ranges::lower_bound(live, source);
        if (place == live.end() || *place != source) {
            live.insert(place, source);
        }
    }

    /// Whether the register was live.
    static bool define(Registers& live, Register target) {
        const auto place = std::ranges::lower_bound(live, target);
        const bool was_live = place != live.end() && *place == target;
        if (was_live) {
            live.erase(place);
        }
        return was_live;
    }

    Registers after(const Block& block) const {
        Registers live;
        for (const Exit& exit : block.exits.of(code_.exits)) {
            Registers arm = live_[exit.target];
            for (const auto& [parameter, argument] : exit.arguments.of(code_.arguments)) {
                if (define(arm, parameter)) {
                    use(arm, argument);
                }
            }
            if (live.empty()) {
                live = std::move(arm);
            } else if (!std::ranges::includes(live, arm)) {
                Registers both;
                std::ranges::set_union(live, arm, std::back_inserter(both));
                live = std::move(both);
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

std::vector<const Instruction*> find_live_registers(Role& role) {
    const std::vector<Block>& blocks = role.code.blocks;
    Liveness liveness(role);
    liveness.pass(false);
    if (std::ranges::count(blocks, StepKind::stutter, &Block::kind) > 0) {
        liveness.pass(true);
    }
    role.live_registers.clear();
    role.live.resize(blocks.size());
    role.floor.resize(blocks.size());
    StepId floor = none;
    for (auto id = static_cast<StepId>(blocks.size()); id-- > 0;) {
        role.floor[id] = floor = std::min({floor, id, blocks[id].iteration});
        if (id == 0 || blocks[id].pauses || blocks[id].kind == StepKind::stutter) {
            Registers& all = role.live_registers;
            role.live[id].first = static_cast<std::uint32_t>(all.size());
            all.insert(all.end(), liveness[id].begin(), liveness[id].end());
            role.live[id].end = static_cast<std::uint32_t>(all.size());
        }
    }
    return liveness.takes();
}

}  // namespace plait::encoder::search
