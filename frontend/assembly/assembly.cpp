#include "frontend/assembly/assembly.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>

#include "frontend/assembly/registers.hpp"
#include "frontend/assembly/statements.hpp"

namespace plait::frontend {
namespace {

using llvm::StringRef;

struct Update {
    StringRef mnemonic;
    plait_update update;
    plait_operator op;
    unsigned operand_count;
};

constexpr std::array<Update, 10> updates{{{"xchg", PLAIT_EXCHANGE, PLAIT_ADD, 2},
                                          {"cmpxchg", PLAIT_EXCHANGE, PLAIT_ADD, 2},
                                          {"xadd", PLAIT_FETCH_ADD, PLAIT_ADD, 2},
                                          {"add", PLAIT_FETCH_ADD, PLAIT_ADD, 2},
                                          {"sub", PLAIT_FETCH_SUB, PLAIT_SUB, 2},
                                          {"and", PLAIT_FETCH_AND, PLAIT_AND, 2},
                                          {"or", PLAIT_FETCH_OR, PLAIT_OR, 2},
                                          {"xor", PLAIT_FETCH_XOR, PLAIT_XOR, 2},
                                          {"inc", PLAIT_FETCH_ADD, PLAIT_ADD, 1},
                                          {"dec", PLAIT_FETCH_SUB, PLAIT_SUB, 1}}};

class Interpreter {
public:
    Interpreter(Builder& builder, std::vector<AssemblyOperand>& operands)
        : builder_(builder), operands_(operands), registers_(builder, operands) {}

    bool run(const AssemblyStatement& statement) {
        const StringRef mnemonic = statement.mnemonic;
        if (llvm::is_contained({"pause", "nop", "lfence", "sfence"}, mnemonic) ||
            mnemonic.starts_with("prefetch")) {
            return !statement.locked;
        }
        if (mnemonic == "mfence" || is_stack_fence(statement)) {
            builder_.fence(PLAIT_SEQ_CST);
            zero_flag_ = mnemonic == "mfence" ? zero_flag_ : std::nullopt;
            return true;
        }
        if (mnemonic == "ud2") {
            builder_.fail(PLAIT_FAIL_CRASH, "the trap instruction ud2 was reached");
            return true;
        }
        if (mnemonic.starts_with("set") && statement.operands.size() == 1) {
            return !statement.locked && set_byte(statement.operands[0], mnemonic.drop_front(3));
        }
        if (mnemonic == "cmpxchg16b") {
            return statement.locked && statement.operands.size() == 1 &&
                   compare_exchange_pair(statement.operands[0]);
        }
        for (const Update& update : updates) {
            StringRef suffix = mnemonic;
            if (suffix.consume_front(update.mnemonic) &&
                (suffix.empty() || width_of_letter(suffix, "bwlq") != 0)) {
                return (statement.locked || update.mnemonic == "xchg") &&
                       statement.operands.size() == update.operand_count &&
                       run_update(update, statement, width_of_letter(suffix, "bwlq"));
            }
        }
        return false;
    }

    /// Whether every bit of every output is known.
    bool finish() {
        return llvm::all_of(operands_, [&](AssemblyOperand& operand) {
            if (StringRef condition = operand.constraint; condition.consume_front("=@cc")) {
                const std::optional<Value> bit = flag(condition);
                operand.value = bit ? std::optional(builder_.resize(*bit, operand.width)) : bit;
            }
            return operand.value &&
                   (!operand.is_output || is_memory_constraint(operand.constraint) ||
                    operand.value->width >= operand.width);
        });
    }

private:
    static bool is_stack_fence(const AssemblyStatement& statement) {
        return statement.locked &&
               (statement.mnemonic.starts_with("add") || statement.mnemonic.starts_with("or")) &&
               statement.operands.size() == 2 && statement.operands[0] == "$0" &&
               statement.operands[1].ends_with("(%rsp)");
    }

    std::optional<Value> address(StringRef text) {
        if (const std::optional<NamedOperand> memory = registers_.named(text)) {
            return memory->in_memory ? memory->operand->value : std::nullopt;
        }
        auto [displacement, base] = text.split('(');
        long long offset = 0;
        const std::optional<Value> pointer =
            base.consume_back(")") ? register_value(base, address_width) : std::nullopt;
        if (!pointer || (!displacement.empty() && displacement.getAsInteger(0, offset))) {
            return std::nullopt;
        }
        return builder_.offset(*pointer, offset);
    }

    /// A register of another size than the instruction's would not assemble.
    std::optional<Value> register_value(StringRef text, unsigned width) {
        const std::optional<NamedOperand> named = registers_.in_register(text);
        return named && (named->width == width || named->width == 0)
                   ? registers_.read(named->operand, width)
                   : std::nullopt;
    }

    std::optional<Value> source(StringRef text, unsigned width) {
        if (long long number = 0; text.consume_front("$")) {
            return text.getAsInteger(0, number) ? std::nullopt
                                                : std::optional(constant(width, number));
        }
        const std::optional<NamedOperand> named = registers_.in_register(text);
        if (!named || !named->may_be_immediate) {
            return register_value(text, width);
        }
        // Compilers print a constant as a signed number.
        const std::optional<Value> value = named->operand->value;
        return value && value->is_constant() ? builder_.resize(*value, width, true)
                                             : registers_.read(named->operand, width);
    }

    /// Without a suffix, a register gives the size. Without that too, the assembler takes 32 bits
    /// or fails, whatever the operands' types, so they must agree with that.
    unsigned implied_width(StringRef other, StringRef memory) {
        const std::optional<NamedOperand> named = registers_.in_register(other);
        if (named && !named->may_be_immediate) {
            return named->width;
        }
        const std::optional<NamedOperand> target = registers_.named(memory);
        return target && target->operand->width == 32 && (!named || named->width == 32) ? 32 : 0;
    }

    bool run_update(const Update& update, const AssemblyStatement& statement, unsigned width) {
        StringRef other = update.operand_count == 2 ? statement.operands[0] : "$1";
        StringRef memory = statement.operands.back();
        if (update.mnemonic == "xchg" && registers_.in_register(memory)) {
            std::swap(other, memory);
        }
        width = width != 0 ? width : implied_width(other, memory);
        if (!llvm::is_contained({8U, 16U, 32U, 64U}, width)) {
            return false;
        }
        const std::optional<Value> target = address(memory);
        const std::optional<Value> operand = source(other, width);
        if (!target || !operand) {
            return false;
        }
        if (update.mnemonic == "cmpxchg") {
            AssemblyOperand* accumulator = registers_.fixed("a");
            const std::optional<Value> expected = registers_.read(accumulator, width);
            if (expected) {
                const Value found = compare_exchange(*target, *expected, *operand);
                registers_.write(*accumulator, found, builder_.invert(*zero_flag_));
            }
            return expected.has_value();
        }
        const Value old = builder_.update(update.update, *target, *operand, PLAIT_SEQ_CST);
        if (update.mnemonic != "xchg") {
            zero_flag_ = builder_.binary(PLAIT_EQ, builder_.binary(update.op, old, *operand), 0);
        }
        if (update.mnemonic != "xchg" && update.mnemonic != "xadd") {
            return true;
        }
        const std::optional<NamedOperand> receiver = registers_.in_register(other);
        if (receiver) {
            registers_.write(*receiver->operand, old);
        }
        return receiver.has_value();
    }

    Value compare_exchange(Value target, Value expected, Value desired) {
        const auto [succeeded, found] = builder_.compare_exchange(
            target, expected, desired, PLAIT_SEQ_CST, PLAIT_SEQ_CST, false);
        zero_flag_ = succeeded;
        return found;
    }

    std::optional<Value> read_pair(StringRef high_letter, StringRef low_letter) {
        const std::optional<Value> high = registers_.read(registers_.fixed(high_letter), 64);
        const std::optional<Value> low = registers_.read(registers_.fixed(low_letter), 64);
        if (!high || !low) {
            return std::nullopt;
        }
        const Value shifted = builder_.binary(PLAIT_SHL, builder_.resize(*high, widest), 64);
        return builder_.binary(PLAIT_OR, shifted, builder_.resize(*low, widest));
    }

    bool compare_exchange_pair(StringRef memory) {
        const std::optional<Value> target = address(memory);
        const std::optional<Value> expected = read_pair("d", "a");
        const std::optional<Value> desired = read_pair("c", "b");
        if (!target || !expected || !desired) {
            return false;
        }
        const Value found = compare_exchange(*target, *expected, *desired);
        registers_.write(*registers_.fixed("a"), builder_.resize(found, 64));
        registers_.write(*registers_.fixed("d"),
                         builder_.resize(builder_.binary(PLAIT_LSHR, found, 64), 64));
        return true;
    }

    std::optional<Value> flag(StringRef condition) {
        const bool negated = condition.consume_front("n");
        if (!zero_flag_ || (condition != "z" && condition != "e")) {
            return std::nullopt;
        }
        return negated ? builder_.invert(*zero_flag_) : *zero_flag_;
    }

    bool set_byte(StringRef text, StringRef condition) {
        const std::optional<NamedOperand> named = registers_.in_register(text);
        const std::optional<Value> bit = flag(condition);
        if (!named || named->width != 8 || !bit) {
            return false;
        }
        registers_.write(*named->operand, builder_.resize(*bit, 8));
        return true;
    }

    Builder& builder_;
    std::vector<AssemblyOperand>& operands_;
    AssemblyRegisters registers_;
    std::optional<Value> zero_flag_;
};

}  // namespace

bool is_memory_constraint(const std::string& constraint) {
    const StringRef letters = StringRef(constraint).ltrim("=+&");
    return !letters.empty() && letters.ltrim("moV").empty();
}

bool lower_assembly(Builder& builder, const std::string& text,
                    std::vector<AssemblyOperand>& operands) {
    const std::string normal = normalise_template(text, operands);
    const auto statements = split_statements(normal);
    Interpreter interpreter(builder, operands);
    return statements &&
           llvm::all_of(*statements,
                        [&](const AssemblyStatement& next) { return interpreter.run(next); }) &&
           interpreter.finish();
}

}  // namespace plait::frontend
