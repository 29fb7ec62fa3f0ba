#include <optional>

#include "search/compile/program.hpp"

namespace plait::search {

namespace {

/// By name.
using Registers = std::vector<LiveRegister>;
using Arm = LiveRegister::Arm;

class Liveness {
public:
    Liveness(const Role& role, bool by_arm)
        : code_(role.code),
          results_(role.results),
          by_arm_(by_arm),
          live_(code_.blocks.size()),
          set_at_(code_.initial.size()) {
        for (const Instruction& instruction : code_.instructions) {
            set_at_[instruction.to] = instruction.step;
        }
    }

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
                const std::optional<Arm> need = define(live, each->to);
                if (need && each->opcode == Opcode::take) {
                    takes_.push_back(&*each);
                }
                const bool only_computes = each->opcode <= Opcode::evaluate;
                if (!need && only_computes) {
                    continue;
                }
                for (const Register source : each->from) {
                    use(live, {source, only_computes ? *need : Arm{}});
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
    static constexpr std::size_t most_entries = 30'000'000;

    void use(Registers& live, const LiveRegister& source) const {
        if (code_.is_constant[source.name]) {
            return;
        }
        const auto place = std::ranges::lower_bound(live, source.name, {}, &LiveRegister::name);
        if (place == live.end() || place->name != source.name) {
            live.insert(place, source);
        } else if (place->only_in != source.only_in) {
            place->only_in = {};
        }
    }

    /// Where the register's new value is needed, if anywhere.
    static std::optional<Arm> define(Registers& live, Register target) {
        const auto place = std::ranges::lower_bound(live, target, {}, &LiveRegister::name);
        if (place == live.end() || place->name != target) {
            return std::nullopt;
        }
        const Arm need = place->only_in.selector != target ? place->only_in : Arm{};
        live.erase(place);
        for (LiveRegister& each : live) {
            each.only_in = each.only_in.selector != target ? each.only_in : Arm{};
        }
        return need;
    }

    Registers before(const Exit& exit) const {
        Registers live = live_[exit.target];
        for (const auto& [parameter, argument] : exit.arguments.of(code_.arguments)) {
            if (const std::optional<Arm> need = define(live, parameter)) {
                use(live, {argument, *need});
            }
        }
        return live;
    }

    /// Of two arms that a register is confined to, the one that is decided first says more.
    void confine(Registers& live, const Registers& other, const Arm& arm) const {
        for (LiveRegister& each : live) {
            if ((each.only_in.selector == 0 ||
                 set_at_[arm.selector] < set_at_[each.only_in.selector]) &&
                !std::ranges::binary_search(other, each.name, {}, &LiveRegister::name)) {
                each.only_in = arm;
            }
        }
    }

    Registers after(const Block& block) const {
        const std::span<const Exit> exits = block.exits.of(code_.exits);
        Registers live = exits.empty() ? Registers{} : before(exits[0]);
        for (std::size_t index = 1; index < exits.size(); ++index) {
            Registers other = before(exits[index]);
            // The search never goes on from a goal, so that arm tells nothing.
            const auto is_goal = [&](const Exit& exit) {
                return code_.blocks[exit.target].kind == StepKind::goal;
            };
            if (by_arm_ && exits.size() == 2 && !code_.is_constant[block.selector] &&
                std::ranges::none_of(exits, is_goal)) {
                confine(live, other, {block.selector, true, exits[0].value});
                confine(other, live, {block.selector, false, exits[0].value});
            }
            for (const LiveRegister& each : other) {
                use(live, each);
            }
        }
        use(live, {block.selector});
        return live;
    }

    const Code& code_;
    const Registers& results_;
    bool by_arm_;
    std::vector<const Instruction*> takes_;
    std::vector<Registers> live_;
    /// By register.
    std::vector<StepId> set_at_;
    std::size_t total_ = 0;
};

}  // namespace

std::vector<const Instruction*> find_live_registers(Role& role, bool by_arm) {
    const std::vector<Block>& blocks = role.code.blocks;
    Liveness liveness(role, by_arm);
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
        if (id == 0 || blocks[id].pauses || blocks[id].kind == StepKind::stutter ||
            role.begins_wait(id)) {
            Registers& all = role.live_registers;
            role.live[id].first = static_cast<std::uint32_t>(all.size());
            all.insert(all.end(), liveness[id].begin(), liveness[id].end());
            role.live[id].end = static_cast<std::uint32_t>(all.size());
        }
    }
    return liveness.takes();
}

}  // namespace plait::search
