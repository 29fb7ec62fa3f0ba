#include "frontend/assembly/machine.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace plait::frontend::x86 {

std::string assembly_refusal(const std::string& reason) {
    return "this inline assembly cannot be checked: " + reason +
           "; in the test build, write it in C or with the __atomic builtins";
}

void Machine::refuse_unless(Word condition, const std::string& reason) {
    if (!condition.value().is(1)) {
        builder_.choose((~condition).value(), [&] { refuse(reason); });
    }
}

Word Machine::defined(const Contents& contents) {
    refuse_unless(contents.is_known(), "it uses bits of a register that nothing has set");
    return contents.value;
}

Word Machine::sum(const Argument& argument, unsigned width) {
    Word total = number(width, argument.number);
    if (argument.operand && *argument.operand >= statement_.operands.size()) {
        refuse("it names a symbol that is none of its operands");
    } else if (argument.operand) {
        const AssemblyOperand& operand = statement_.operands[*argument.operand];
        if (operand.value.width == 0) {
            refuse("it takes the address of a label");
            return total;
        }
        total = Word(builder_, operand.value).resize(width, true) + total;
    }
    return total;
}

Word Machine::address(const Argument& argument, unsigned width) {
    const std::optional<Register> any = argument.base ? argument.base : argument.index;
    const unsigned used = std::min(width, any ? any->width : address_width);
    Word total = sum(argument, used);
    if (argument.base) {
        total = read(Register{argument.base->number, used}) + total;
    }
    if (argument.index) {
        total = total + read(Register{argument.index->number, used}) * total.like(argument.scale);
    }
    return total.resize(width) + Word(builder_, argument.offset).resize(width);
}

Value Machine::approach(const Argument& argument) {
    if (argument.is_in_fs) {
        refuse("it writes through the segment register fs");
    }
    // plait's objects lie far apart, so 32 bits are no address even where they would be natively.
    if (std::min(argument.base.value_or(Register{}).width,
                 argument.index.value_or(Register{}).width) < address_width) {
        refuse("it uses an address of 32 bits");
    }
    const Value target = address(argument).value();
    if (argument.operand && *argument.operand < statement_.operands.size() &&
        statement_.operands[*argument.operand].origin != 0) {
        builder_.set_origin(statement_.operands[*argument.operand].origin);
    }
    return target;
}

Contents Machine::fetch(const Argument& argument) {
    if (argument.kind == Argument::Kind::in_register) {
        return registers_.get(*argument.base);
    }
    if (argument.kind == Argument::Kind::immediate) {
        return Contents::of(sum(argument, argument.width));
    }
    if (argument.is_in_fs) {
        return Contents::of(call_model("__plait_thread_word", {address(argument).value()}, 64)
                                .resize(argument.width));
    }
    const Word loaded(builder_, builder_.load(approach(argument), argument.width, PLAIT_ACQUIRE));
    resume();
    return Contents::of(loaded);
}

void Machine::put(const Argument& argument, const Contents& contents) {
    if (argument.kind == Argument::Kind::in_register) {
        registers_.set(*argument.base, contents);
        return;
    }
    const Value value = defined(contents).value();
    builder_.store(approach(argument), value, PLAIT_RELEASE);
    resume();
}

Word Machine::read(const Argument& argument) {
    return defined(fetch(argument));
}

Word Machine::read(Register part) {
    return defined(registers_.get(part));
}

void Machine::write(Register part, Word value, std::optional<Word> happens) {
    registers_.set(part, Contents::of(value), happens);
}

Word Machine::modify(const Argument& argument, bool is_locked,
                     const std::function<Word(Word)>& change, std::optional<AtomicUpdate> update) {
    if (!is_locked) {
        const Word old = read(argument);
        write(argument, change(old));
        return old;
    }
    const Value target = approach(argument);
    const Value old =
        update
            ? builder_.update(update->kind, target, update->operand.value(), PLAIT_SEQ_CST)
            : builder_.update_by_retrying(target, argument.width, PLAIT_SEQ_CST, [&](Value seen) {
                  return change(Word(builder_, seen)).value();
              });
    resume();
    return {builder_, old};
}

Machine::Exchange Machine::compare_exchange(const Argument& argument, bool is_locked, Word expected,
                                            Word desired) {
    if (is_locked) {
        const auto [succeeded, found] =
            builder_.compare_exchange(approach(argument), expected.value(), desired.value(),
                                      PLAIT_SEQ_CST, PLAIT_SEQ_CST, false);
        resume();
        return {{builder_, succeeded}, {builder_, found}};
    }
    const Word found = read(argument);
    const Word succeeded = found.equals(expected);
    const Word result = select(succeeded, desired, found);
    if (argument.kind == Argument::Kind::in_register) {
        write(*argument.base, result, succeeded);
    } else {
        // A failure writes back what it read, which can undo another thread's store.
        write(argument, result);
    }
    return {succeeded, found};
}

Word Machine::read(Flag name) {
    static constexpr std::array names{"carry", "parity", "adjust", "zero", "sign", "overflow"};
    const Contents& flag = registers_.flag(name);
    refuse_unless(flag.is_known(),
                  std::string("it uses the ") + names.at(name) + " flag while that is undefined");
    return flag.value;
}

Word Machine::holds(const std::string& condition) {
    return evaluate_condition(condition, [&](Flag name) { return read(name); });
}

void Machine::write(Flag name, std::optional<Word> value) {
    registers_.flag(name) = {value.value_or(number(1, 0)), {number(1, value ? 1 : 0)}};
}

void Machine::write(const Flags& flags) {
    for (const Flag name : all_flags) {
        write(name, flags[name]);
    }
}

Word Machine::call_model(const std::string& name, std::vector<Value> arguments, unsigned width) {
    const Word result(builder_, host_.call_model(name, std::move(arguments), width));
    resume();
    return result.resize(width);
}

}  // namespace plait::frontend::x86
