#include "frontend/assembly/interpreter.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <map>
#include <optional>
#include <set>
#include <string>

#include "frontend/assembly/execution.hpp"
#include "frontend/assembly/machine.hpp"

namespace plait::frontend::x86 {
namespace {

class Interpreter {
public:
    Interpreter(Builder& builder, const AssemblyStatement& statement, const AssemblyHost& host,
                const std::vector<Placement>& placements)
        : builder_(builder),
          operands_(statement.operands),
          host_(host),
          placements_(placements),
          machine_(builder, statement, host) {}

    void run(const Listing& listing) {
        find_labels(listing);
        for (unsigned index = 0; index < operands_.size(); ++index) {
            if (!operands_[index].is_output()) {
                load_input(Word(builder_, operands_[index].value), placements_[index]);
            }
        }
        const llvm::ArrayRef<MachineInstruction> all = listing.instructions;
        run_all(all.drop_front(listing.entry));
        if (listing.entry == 0 || labels_.empty()) {
            deliver_outputs();
            return;
        }
        // Code in other sections comes last, when the jumps to it are known.
        Label end{builder_.new_block()};
        jump_to(end);
        run_all(all.take_front(listing.entry));
        arrive_at(end);
        deliver_outputs();
    }

private:
    using Kind = Placement::Kind;

    struct Label {
        BlockId block = none;
        Registers::Saved state = {};
    };

    void find_labels(const Listing& listing) {
        std::set<std::string> targets;
        for (const MachineInstruction& instruction : listing.instructions) {
            targets.insert(instruction.target);
        }
        for (const MachineInstruction& instruction : listing.instructions) {
            for (const std::string& name : instruction.labels) {
                if (!name.empty() && targets.contains(name)) {
                    labels_[name].block = builder_.new_block();
                }
            }
        }
    }

    void load_input(Word value, const Placement& placement) {
        Registers& registers = machine_.registers();
        if (placement.kind == Kind::in_pair) {
            registers.preset({rax}, Contents::of(value.lower_half()));
            registers.preset({rdx}, Contents::of(value.upper_half()));
        } else if (placement.kind == Kind::in_register) {
            // However a compiler loads an `int` that is not negative, the upper half is zero.
            if (value.width() == 32 && value.value().is_constant() && value.sign().value().is(0)) {
                value = value.resize(64);
            }
            registers.preset({placement.number, value.width()}, Contents::of(value));
        }
    }

    void run_all(llvm::ArrayRef<MachineInstruction> instructions) {
        for (const MachineInstruction& instruction : instructions) {
            for (const std::string& name : instruction.labels) {
                if (const auto label = labels_.find(name); label != labels_.end()) {
                    arrive_at(label->second);
                }
            }
            if (const std::optional<Word> is_taken = jump_condition(instruction)) {
                jump_if(*is_taken, instruction);
            } else {
                execute(machine_, instruction);
            }
        }
    }

    /// Nothing unless it is a jump to a label.
    std::optional<Word> jump_condition(const MachineInstruction& instruction) {
        const std::string& mnemonic = instruction.mnemonic;
        if (instruction.target.empty() || !instruction.obstacle.empty() || instruction.is_locked) {
            return std::nullopt;
        }
        if (mnemonic == "jcc") {
            return machine_.holds(instruction.condition);
        }
        if (mnemonic == "jrcxz" || mnemonic == "jecxz") {
            return machine_.read(Register{rcx, mnemonic == "jrcxz" ? 64U : 32U}).equals(0);
        }
        if (mnemonic == "loop") {
            const Word count = machine_.read(Register{rcx}) - 1;
            machine_.write(Register{rcx}, count);
            return ~count.equals(0);
        }
        return mnemonic == "jmp" ? std::optional(machine_.number(1, 1)) : std::nullopt;
    }

    void jump_if(Word is_taken, const MachineInstruction& instruction) {
        builder_.set_origin(builder_.module().derive_origin(builder_.origin(), SiteKind::branch,
                                                            instruction.name() + " jumps"));
        builder_.choose(is_taken.value(), [&] {
            machine_.resume();
            const std::optional<unsigned> operand = operand_of_symbol(instruction.target);
            if (const auto label = labels_.find(instruction.target); label != labels_.end()) {
                jump_to(label->second);
            } else if (operand && *operand < placements_.size() &&
                       placements_[*operand].kind == Kind::label) {
                deliver_outputs();
                host_.jump(*operand);
            } else {
                machine_.refuse("it jumps to a label that it does not define");
            }
        });
        machine_.resume();
    }

    void jump_to(Label& label) {
        if (!machine_.registers().save(label.state)) {
            machine_.refuse("it reaches a label with different numbers of pushes");
        }
        builder_.jump(label.block);
    }

    void arrive_at(Label& label) {
        jump_to(label);
        builder_.enter(label.block);
        builder_.function().blocks[label.block].is_landmark = true;
        machine_.registers().restore(label.state);
    }

    /// An output that no instruction can name has the value of the input that is tied to it.
    Contents unnamed_output(unsigned index) {
        const auto input = llvm::find_if(
            placements_, [&](const Placement& placement) { return placement.tie == index; });
        if (input == placements_.end()) {
            return {machine_.number(operands_[index].width, 0), {machine_.number(1, 0)}};
        }
        return Contents::of(Word(builder_, operands_[input - placements_.begin()].value));
    }

    Contents output(unsigned index) {
        const Placement& placement = placements_[index];
        const unsigned width = operands_[index].width;
        if (placement.kind == Kind::flag) {
            return Contents::of(machine_.holds(placement.condition).resize(width));
        }
        if (placement.kind == Kind::in_pair) {
            const Word upper = machine_.read(Register{rdx});
            return Contents::of(concatenate(upper, machine_.read(Register{rax})));
        }
        return placement.kind == Kind::in_register
                   ? machine_.registers().get({placement.number, width})
                   : unnamed_output(index);
    }

    void deliver_outputs() {
        if (machine_.registers().has_pushed()) {
            machine_.refuse("it does not pop all that it pushes");
        }
        for (unsigned index = 0; index < operands_.size(); ++index) {
            const Placement& placement = placements_[index];
            if (!operands_[index].is_output() || placement.kind == Kind::in_memory) {
                continue;
            }
            const Contents contents = output(index);
            const Word is_set = contents.is_known();
            Word is_acceptable = is_set;
            if (operands_[index].may_stay_unset && placement.kind == Kind::in_register) {
                is_acceptable = select(machine_.registers().is_written(placement.number), is_set,
                                       is_set.like(1));
            }
            machine_.refuse_unless(
                is_acceptable, "it leaves bits of the output %" + std::to_string(index) + " unset");
            host_.deliver(index, contents.value.value(), is_set.value());
            machine_.resume();
        }
    }

    Builder& builder_;
    const std::vector<AssemblyOperand>& operands_;
    const AssemblyHost& host_;
    const std::vector<Placement>& placements_;
    Machine machine_;
    /// Those that a jump names.
    std::map<std::string, Label> labels_;
};

}  // namespace

void interpret(Builder& builder, const AssemblyStatement& statement, const AssemblyHost& host,
               const std::vector<Placement>& placements, const Listing& listing) {
    Interpreter(builder, statement, host, placements).run(listing);
}

}  // namespace plait::frontend::x86
