#include "frontend/assembly/assembly.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>

namespace plait::frontend {
namespace {

using llvm::StringRef;

struct Statement {
    bool locked = false;
    StringRef mnemonic;
    llvm::SmallVector<StringRef> operands;
};

/// A prefix may stand alone before its instruction. `rep` is kept, so only `rep nop` is known.
std::optional<std::vector<Statement>> split_statements(StringRef text) {
    std::vector<Statement> statements;
    bool locked = false;
    bool repeated = false;
    for (const StringRef line : llvm::split(text, '\n')) {
        const StringRef code = line.split('#').first;
        for (const StringRef part : llvm::split(code, ';')) {
            auto [first, rest] = llvm::getToken(part);
            if (first == "lock" || first == "rep") {
                (first == "lock" ? locked : repeated) = true;
                std::tie(first, rest) = llvm::getToken(rest);
            }
            if (first.empty()) {
                continue;
            }
            if (std::exchange(repeated, false) && first != "nop") {
                return std::nullopt;
            }
            Statement& statement = statements.emplace_back();
            statement.locked = std::exchange(locked, false);
            statement.mnemonic = first;
            rest.trim().split(statement.operands, ',', -1, false);
            for (StringRef& operand : statement.operands) {
                operand = operand.trim();
            }
        }
    }
    return locked || repeated ? std::nullopt : std::optional(statements);
}

/// The width that a size suffix or an operand modifier stands for, or 0.
unsigned width_of_letter(StringRef letter, StringRef letters) {
    const std::size_t position = letter.size() == 1 ? letters.find(letter) : StringRef::npos;
    return position == StringRef::npos ? 0 : 8U << position;
}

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
        : builder_(builder), operands_(operands) {
        for (const AssemblyOperand& operand : operands_) {
            if (AssemblyOperand* output = tied_to(operand)) {
                output->value = operand.value;
            }
        }
    }

    bool run(const Statement& statement) {
        const StringRef mnemonic = statement.mnemonic;
        if (llvm::is_contained({"pause", "nop", "lfence", "sfence"}, mnemonic) ||
            mnemonic.starts_with("prefetch")) {
            return true;
        }
        if (mnemonic == "mfence" || is_stack_fence(statement)) {
            builder_.fence(PLAIT_SEQ_CST);
            return true;
        }
        if (mnemonic == "ud2") {
            builder_.fail(PLAIT_FAIL_CRASH, "the trap instruction ud2 was reached");
            return true;
        }
        if (mnemonic.starts_with("set") && statement.operands.size() == 1) {
            return set_from_flag(in_register(statement.operands[0]), mnemonic.drop_front(3));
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

    bool finish() {
        for (AssemblyOperand& operand : operands_) {
            StringRef condition = operand.constraint;
            if ((condition.consume_front("=@cc") && !set_from_flag(&operand, condition)) ||
                !operand.value) {
                return false;
            }
        }
        return true;
    }

private:
    static bool is_stack_fence(const Statement& statement) {
        return statement.locked &&
               (statement.mnemonic.starts_with("add") || statement.mnemonic.starts_with("or")) &&
               statement.operands.size() == 2 && statement.operands[0] == "$0" &&
               statement.operands[1].ends_with("(%rsp)");
    }

    AssemblyOperand* tied_to(const AssemblyOperand& operand) {
        unsigned index = 0;
        return StringRef(operand.constraint).getAsInteger(10, index) ? nullptr
                                                                     : &operands_.at(index);
    }

    AssemblyOperand* named(StringRef text) {
        unsigned index = 0;
        if (!text.consume_front("%") || text.ltrim("bwkq").getAsInteger(10, index) ||
            index >= operands_.size()) {
            return nullptr;
        }
        AssemblyOperand* output = tied_to(operands_[index]);
        return output != nullptr ? output : &operands_[index];
    }

    AssemblyOperand* in_register(StringRef text) {
        AssemblyOperand* operand = named(text);
        return operand != nullptr && !is_memory_constraint(operand->constraint) ? operand : nullptr;
    }

    /// What the register that a constraint letter such as `a` names holds.
    std::optional<Value> read_fixed(StringRef letter, unsigned width) {
        for (const AssemblyOperand& operand : operands_) {
            if (StringRef(operand.constraint).ltrim("=+&") == letter && operand.value &&
                operand.value->width >= width) {
                return builder_.resize(*operand.value, width);
            }
        }
        return std::nullopt;
    }

    bool write_fixed(StringRef letter, Value value) {
        return llvm::all_of(operands_, [&](AssemblyOperand& operand) {
            return StringRef(operand.constraint).ltrim("=+&") != letter || write(operand, value);
        });
    }

    static bool write(AssemblyOperand& operand, Value value) {
        operand.value = value;
        return !operand.is_output || operand.width <= value.width || value.width == 32;
    }

    std::optional<Value> address(StringRef text) {
        if (const AssemblyOperand* operand = named(text)) {
            return is_memory_constraint(operand->constraint) ? operand->value : std::nullopt;
        }
        auto [displacement, base] = text.split('(');
        long long offset = 0;
        const AssemblyOperand* pointer = base.consume_back(")") ? in_register(base) : nullptr;
        if (pointer == nullptr || !pointer->value || pointer->value->width != address_width ||
            (!displacement.empty() && displacement.getAsInteger(0, offset))) {
            return std::nullopt;
        }
        return builder_.offset(*pointer->value, offset);
    }

    std::optional<Value> source(StringRef text, unsigned width) {
        if (long long number = 0; text.consume_front("$")) {
            return text.getAsInteger(0, number) ? std::nullopt
                                                : std::optional(constant(width, number));
        }
        const AssemblyOperand* operand = in_register(text);
        if (operand == nullptr || !operand->value ||
            (operand->value->width < width && !operand->value->is_constant())) {
            return std::nullopt;
        }
        return builder_.resize(*operand->value, width, true);
    }

    /// Without a suffix, a register operand gives the size, or else the memory operand's type.
    unsigned implied_width(StringRef other, StringRef memory) {
        if (const AssemblyOperand* operand = in_register(other)) {
            const unsigned modified = width_of_letter(other.substr(1, 1), "bwkq");
            return modified != 0 ? modified : operand->width;
        }
        const AssemblyOperand* operand = named(memory);
        return operand != nullptr ? operand->width : 0;
    }

    bool run_update(const Update& update, const Statement& statement, unsigned width) {
        StringRef other = update.operand_count == 2 ? statement.operands[0] : "$1";
        StringRef memory = statement.operands.back();
        if (update.mnemonic == "xchg" && in_register(memory) != nullptr) {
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
            const std::optional<Value> expected = read_fixed("a", width);
            return expected && write_fixed("a", compare_exchange(*target, *expected, *operand));
        }
        const Value old = builder_.update(update.update, *target, *operand, PLAIT_SEQ_CST);
        if (update.mnemonic != "xchg") {
            zero_flag_ = builder_.binary(PLAIT_EQ, builder_.binary(update.op, old, *operand), 0);
        }
        if (update.mnemonic != "xchg" && update.mnemonic != "xadd") {
            return true;
        }
        AssemblyOperand* receiver = in_register(other);
        return receiver != nullptr && write(*receiver, old);
    }

    Value compare_exchange(Value target, Value expected, Value desired) {
        const auto [succeeded, found] = builder_.compare_exchange(
            target, expected, desired, PLAIT_SEQ_CST, PLAIT_SEQ_CST, false);
        zero_flag_ = succeeded;
        return found;
    }

    std::optional<Value> read_pair(StringRef high_letter, StringRef low_letter) {
        const std::optional<Value> high = read_fixed(high_letter, 64);
        const std::optional<Value> low = read_fixed(low_letter, 64);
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
        return write_fixed("a", builder_.resize(found, 64)) &&
               write_fixed("d", builder_.resize(builder_.binary(PLAIT_LSHR, found, 64), 64));
    }

    bool set_from_flag(AssemblyOperand* operand, StringRef condition) {
        const bool negated = condition.consume_front("n");
        if (operand == nullptr || !zero_flag_ || (condition != "z" && condition != "e")) {
            return false;
        }
        // The instruction writes one byte, and leaves the rest of the register.
        const Value rest = builder_.binary(
            PLAIT_AND, operand->value.value_or(constant(operand->width, 0)), ~Bits{0xff});
        const Value flag = negated ? builder_.invert(*zero_flag_) : *zero_flag_;
        operand->value = builder_.binary(PLAIT_OR, rest, builder_.resize(flag, rest.width));
        return true;
    }

    Builder& builder_;
    std::vector<AssemblyOperand>& operands_;
    std::optional<Value> zero_flag_;
};

}  // namespace

bool is_memory_constraint(const std::string& constraint) {
    const StringRef letters = StringRef(constraint).ltrim("=+&");
    return !letters.empty() && letters.ltrim("moV").empty();
}

bool lower_assembly(Builder& builder, const std::string& text,
                    std::vector<AssemblyOperand>& operands) {
    const std::string lowercase = StringRef(text).lower();
    const auto statements = split_statements(lowercase);
    Interpreter interpreter(builder, operands);
    return statements &&
           llvm::all_of(*statements,
                        [&](const Statement& next) { return interpreter.run(next); }) &&
           interpreter.finish();
}

}  // namespace plait::frontend
