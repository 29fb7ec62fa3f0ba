#include "frontend/printing/instruction_printer.hpp"

#include <algorithm>
#include <stdexcept>

namespace plait::frontend {
namespace {

struct Spelling {
    const char* symbol;
    bool is_signed = false;
};

Spelling spelling_of(plait_operator op) {
    switch (op) {
        case PLAIT_ADD: return {"+"};
        case PLAIT_SUB: return {"-"};
        case PLAIT_MUL: return {"*"};
        case PLAIT_UDIV: return {"/"};
        case PLAIT_SDIV: return {"/", true};
        case PLAIT_UREM: return {"%"};
        case PLAIT_SREM: return {"%", true};
        case PLAIT_AND: return {"&"};
        case PLAIT_OR: return {"|"};
        case PLAIT_XOR: return {"^"};
        case PLAIT_SHL: return {"<<"};
        case PLAIT_LSHR: return {">>"};
        case PLAIT_ASHR: return {">>", true};
        case PLAIT_EQ: return {"=="};
        case PLAIT_NE: return {"!="};
        case PLAIT_ULT: return {"<"};
        case PLAIT_ULE: return {"<="};
        case PLAIT_SLT: return {"<", true};
        case PLAIT_SLE: return {"<=", true};
    }
    throw std::logic_error("an operator has no spelling");
}

}  // namespace

InstructionPrinter::InstructionPrinter(Output& out, const Module& module, const Function& function)
    : out_(out),
      module_(module),
      function_(function),
      shadowed_(function.variables.size()),
      may_be_cyclic_(function.loops.size()),
      copies_(out, module) {
    find_shadowed();
}

void InstructionPrinter::find_shadowed() {
    std::vector<std::vector<VariableId>> users(function_.variables.size());
    std::vector<VariableId> pending;
    const auto define = [&](VariableId result, const std::vector<Value>& inputs, bool inherits) {
        if (result == none) {
            return;
        }
        if (!inherits) {
            pending.push_back(result);
        }
        for (const Value& input : inputs) {
            if (input.is_variable()) {
                users[input.id].push_back(result);
            }
        }
    };
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
        for (const Phi& phi : function_.blocks[block].phis) {
            define(phi.result, phi.incoming, function_.is_header(block));
        }
        for (const Instruction& step : function_.blocks[block].instructions) {
            define(step.result, step.operands, !step.has_effect() && step.op != Op::parameter);
            define(step.found, {}, false);
        }
    }
    do {
        while (!pending.empty()) {
            const VariableId variable = pending.back();
            pending.pop_back();
            if (!shadowed_[variable]) {
                shadowed_[variable] = true;
                pending.insert(pending.end(), users[variable].begin(), users[variable].end());
            }
        }
        pending = find_cyclic_loops();
    } while (!pending.empty());
}

std::vector<VariableId> InstructionPrinter::find_cyclic_loops() {
    std::vector<VariableId> phis;
    const auto add = [&](LoopId loop) {
        if (!may_be_cyclic_[loop]) {
            may_be_cyclic_[loop] = true;
            for (const Phi& phi : function_.blocks[function_.loops[loop].header].phis) {
                phis.push_back(phi.result);
            }
        }
    };
    for (const Block& block : function_.blocks) {
        unsigned exits = may_have_term(block.terminator.value) ? block.terminator.exits : 0;
        for (LoopId loop = block.loop; loop != none; loop = function_.loops[loop].parent) {
            if ((exits & 1) != 0 || function_.loops[loop].endless ||
                function_.loops[loop].steering) {
                add(loop);
            }
            exits >>= 1U;
        }
    }
    return phis;
}

void InstructionPrinter::declare_variables() {
    std::size_t most_arguments = 1;
    const auto declare = [&](VariableId variable) {
        if (variable == none) {
            return;
        }
        const Value value = function_.value_of(variable);
        out_.write("{}{} {}; ", out_.hidden(), container(value.width), bits(value));
        if (shadowed_[variable]) {
            out_.write("{}plait_term {}; ", out_.hidden(), term(value));
        }
    };
    for (const Block& block : function_.blocks) {
        for (const Phi& phi : block.phis) {
            declare(phi.result);
        }
        for (const Instruction& instruction : block.instructions) {
            declare(instruction.result);
            declare(instruction.found);
            most_arguments = std::max(most_arguments, instruction.operands.size());
        }
    }
    out_.write("{}plait_value _out[{}]; ", out_.hidden(), most_arguments);
    copies_.declare_locals(function_);
}

bool InstructionPrinter::may_have_term(const Value& value) const {
    return value.is_variable() && shadowed_[value.id];
}

std::string InstructionPrinter::bits(const Value& value) const {
    if (value.is_variable()) {
        const std::string& name = function_.variables[value.id].name;
        return fmt::format("{}_{}", module_.for_debugger ? "" : identifier(name), value.id);
    }
    if (value.is_constant()) {
        return literal(value.width, value.bits);
    }
    return value.bits == 0
               ? fmt::format("_global[{}]", value.id)
               : fmt::format("(_global[{}] + {})", value.id, literal(value.width, value.bits));
}

std::string InstructionPrinter::term(const Value& value) const {
    return may_have_term(value) ? fmt::format("_t{}", value.id) : "0";
}

std::string InstructionPrinter::pair(const Value& value) const {
    return bits(value) + ", " + term(value);
}

std::string InstructionPrinter::pairs(const std::vector<Value>& values) const {
    std::string text;
    for (const Value& value : values) {
        text += ", " + pair(value);
    }
    return text;
}

std::string InstructionPrinter::as_signed(const Value& value) const {
    const unsigned full = container_width(value.width);
    return full == value.width
               ? fmt::format("(_s{}){}", full, bits(value))
               : fmt::format("((_s{0})({1} << {2}) >> {2})", full, bits(value), full - value.width);
}

void InstructionPrinter::set_result(VariableId result, const std::string& its_bits,
                                    const std::string& its_term) {
    const Value value = function_.value_of(result);
    out_.write("{} = {}; ", bits(value), its_bits);
    if (shadowed_[result]) {
        out_.write("{} = {}; ", term(value), its_term);
    }
}

/// Caller and callee may disagree about a type, so the value is cut to the width expected here.
void InstructionPrinter::take(VariableId result, const std::string& pointer) {
    const unsigned width = function_.variables[result].width;
    set_result(
        result,
        truncated(fmt::format("_get{}({}, {})", wrapper_suffix(width), pointer, width), width));
}

unsigned InstructionPrinter::put_arguments(const std::vector<Value>& operands, std::size_t first) {
    for (std::size_t i = first; i < operands.size(); ++i) {
        out_.write("_put{}(_out + {}, {}); ", wrapper_suffix(operands[i].width), i - first,
                   pair(operands[i]));
    }
    return operands.size() - first;
}

void InstructionPrinter::print_binary(const Instruction& instruction) {
    const Value& left = instruction.operands[0];
    const Value& right = instruction.operands[1];
    const auto op = static_cast<plait_operator>(instruction.code);
    const auto [symbol, is_signed] = spelling_of(op);
    std::string result =
        fmt::format("{} {} {}", is_signed ? as_signed(left) : bits(left), symbol,
                    is_signed && op != PLAIT_ASHR ? as_signed(right) : bits(right));
    if (class_of(op) != OperatorClass::comparison) {
        result = truncated(result, left.width);
    }
    set_result(instruction.result, result,
               fmt::format("_binary{}({}, {}{})", wrapper_suffix(left.width), instruction.code,
                           left.width, pairs(instruction.operands)));
}

void InstructionPrinter::print_access(const Instruction& instruction) {
    const std::vector<Value>& operands = instruction.operands;
    const unsigned width =
        operands.size() > 1 ? operands[1].width : function_.variables[instruction.result].width;
    const std::string start = fmt::format("{}({}, {}", wrapper_suffix(width),
                                          out_.new_site(instruction.origin), width / 8);
    const unsigned order = instruction.order;
    switch (instruction.op) {
        case Op::load:
            set_result(instruction.result,
                       fmt::format("_load{}, {}{})", start, order, pairs(operands)));
            break;
        case Op::store: out_.write("_store{}, {}{}); ", start, order, pairs(operands)); break;
        case Op::update:
            set_result(instruction.result, fmt::format("_update{}, {}, {}{})", start, order,
                                                       instruction.code, pairs(operands)));
            break;
        case Op::compare_exchange:
            set_result(instruction.result,
                       fmt::format("_cas{}, {}, {}, {}{})", start, order,
                                   static_cast<unsigned>(instruction.failure_order),
                                   instruction.code, pairs(operands)));
            take(instruction.found, "&_result");
            break;
        case Op::load_bits:
            set_result(instruction.result, fmt::format("_load_bits{}, {}, {})", start,
                                                       pair(operands[0]), bits(operands[1])));
            break;
        default:
            out_.write("_store_bits{}, {}, {}, {}); ", start, pair(operands[0]), pair(operands[1]),
                       bits(operands[2]));
    }
}

void InstructionPrinter::print_call(const Instruction& instruction) {
    const bool is_indirect = instruction.op == Op::call_indirect;
    const unsigned count = put_arguments(instruction.operands, is_indirect ? 1 : 0);
    const plait_site site = out_.new_site(instruction.origin);
    if (is_indirect) {
        out_.write("_call_indirect({}, {}", site, pair(instruction.operands[0]));
    } else if (instruction.op == Op::call) {
        out_.write("_call({}, {:d}, {}", site, instruction.recursive,
                   function_name(module_, instruction.code));
    } else {
        out_.write("_call_native({}, __plait_native_{}", site,
                   identifier(module_.natives[instruction.code]));
    }
    out_.write(", {}, _out); ", count);
    if (instruction.result == none) {
        return;
    }
    take(instruction.result, "&_result");
    if (is_indirect && may_have_term(instruction.operands[0])) {
        const Value result = function_.value_of(instruction.result);
        out_.write("if ({}) {{ __plait_merge({}); {} = _phi{}({}, {}); }} ",
                   term(instruction.operands[0]),
                   out_.new_site(instruction.origin, SiteKind::other), term(result),
                   wrapper_suffix(result.width), result.width, pair(result));
    }
}

void InstructionPrinter::print(const Instruction& instruction) {
    out_.move_to(instruction.origin);
    const std::vector<Value>& operands = instruction.operands;
    const VariableId result = instruction.result;
    const auto site = [&] { return out_.new_site(instruction.origin); };
    switch (instruction.op) {
        case Op::copy: set_result(result, bits(operands[0]), term(operands[0])); break;
        case Op::parameter: take(result, fmt::format("_in + {}", instruction.code)); break;
        case Op::binary: print_binary(instruction); break;
        case Op::zero_resize:
        case Op::sign_resize: {
            const bool is_signed = instruction.op == Op::sign_resize;
            const unsigned width = function_.variables[result].width;
            set_result(result,
                       truncated(is_signed ? as_signed(operands[0]) : bits(operands[0]), width),
                       fmt::format("_resize({}, {}, {:d})", term(operands[0]), width, is_signed));
            break;
        }
        case Op::apply:
            put_arguments(operands);
            set_result(result, fmt::format("_pure{}({}, _out)", instruction.code, site()));
            break;
        case Op::thread_local_address:
            set_result(result, fmt::format("__plait_thread_local({})", instruction.code));
            break;
        case Op::fence:
            out_.write("__plait_fence({}, {}); ", site(), static_cast<unsigned>(instruction.order));
            break;
        case Op::copy_bytes: out_.write("_copy({}{}); ", site(), pairs(operands)); break;
        case Op::fill_bytes: out_.write("_fill({}{}); ", site(), pairs(operands)); break;
        case Op::local_begin:
            set_result(result,
                       fmt::format("_begin({}{}, {})", site(), pairs(operands), instruction.code));
            copies_.mirror(instruction.origin, bits(function_.value_of(result)));
            break;
        case Op::show: copies_.assign(instruction.code, bits(operands[0])); break;
        case Op::local_end: out_.write("_end({}{}); ", site(), pairs(operands)); break;
        case Op::probe: out_.write_probe(instruction.code); break;
        case Op::call:
        case Op::call_indirect:
        case Op::call_native: print_call(instruction); break;
        case Op::load:
        case Op::store:
        case Op::update:
        case Op::compare_exchange:
        case Op::load_bits:
        case Op::store_bits: print_access(instruction); break;
    }
}

}  // namespace plait::frontend
