#include "frontend/cxx/objects.hpp"

#include "frontend/common/library_names.hpp"
#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/scalars.hpp"
#include "frontend/cxx/source/names.hpp"
#include "frontend/cxx/source/places.hpp"

namespace plait::frontend::cxx {
namespace {

[[noreturn]] void refuse_constant() {
    throw NotModelled("this constant is not modelled; compute the value at run time instead");
}

}  // namespace

Value label_number(const llvm::BasicBlock& block) {
    return word(1 + std::distance(block.getParent()->begin(), block.getIterator()));
}

Value Objects::address_of(llvm::GlobalVariable& definition) {
    const auto [entry, is_new] = globals_.try_emplace(&definition);
    if (!is_new) {
        return global_address(entry->second);
    }
    const llvm::DataLayout& layout = definition.getParent()->getDataLayout();
    const GlobalId id = entry->second = module_.add_global(
        {.origin = sites_.of_global(definition),
         .flags = (definition.isConstant() ? unsigned{PLAIT_READ_ONLY} : 0) |
                  (definition.isThreadLocal() ? unsigned{PLAIT_THREAD_LOCAL} : 0),
         .size = layout.getTypeAllocSize(definition.getValueType()),
         .alignment = layout.getPreferredAlign(&definition).value()});
    if (const llvm::DIGlobalVariable* variable = variable_of(definition)) {
        spellings_.show(*variable, module_.globals[id].origin);
    }
    c_part_.defer([=, this, &definition, &layout] {
        // A copy, because the initialiser may add globals.
        Global filled = module_.globals[id];
        try {
            write(filled, 0, *definition.getInitializer(), layout);
        } catch (const NotModelled& reason) {
            refusal_ = refusal_.value_or(
                module_.derive_origin(filled.origin, SiteKind::refusal, reason.what()));
        }
        module_.globals[id] = std::move(filled);
    });
    return global_address(id);
}

Value Objects::address_of_symbol(llvm::GlobalValue& reference) {
    if (reference.getValueType()->isFunctionTy()) {
        return function_address_(reference);
    }
    const SymbolTable::Definition definition = symbols_.resolve(reference);
    if (auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(definition.object)) {
        return address_of(*variable);
    }
    if (const auto address = definition.c_provider
                                 ? c_part_.variable(definition.c_symbol, *definition.c_provider)
                                 : std::nullopt) {
        return *address;
    }
    const std::string symbol = symbol_of(reference);
    if (symbol == "__dso_handle" ||
        (reference.hasExternalWeakLinkage() && !is_system_symbol(symbol))) {
        return word(0);
    }
    throw NotModelled(undefined_variable_refusal(full_name(symbol)));
}

Value Objects::value_of_expression(llvm::ConstantExpr& expression, const llvm::DataLayout& layout) {
    const unsigned width = width_of(expression.getType());
    Value result = value_of(*expression.getOperand(0), layout);
    llvm::APInt offset(address_width, 0);
    if (const auto* member = llvm::dyn_cast<llvm::GEPOperator>(&expression)) {
        if (!member->accumulateConstantOffset(layout, offset)) {
            refuse_constant();
        }
        result.bits += offset.getZExtValue();
    } else if (!expression.isCast()) {
        const Value other = value_of(*expression.getOperand(1), layout);
        const unsigned code = expression.getOpcode();
        if (!other.is_constant() ||
            (code != llvm::Instruction::Add && code != llvm::Instruction::Sub)) {
            refuse_constant();
        }
        result.bits += code == llvm::Instruction::Add ? other.bits : -other.bits;
    }
    if (!result.is_constant() && width != address_width) {
        refuse_constant();
    }
    result.width = width;
    result.bits &= low_bits(width);
    return result;
}

Value Objects::value_of(llvm::Constant& number, const llvm::DataLayout& layout) {
    const unsigned width = width_of(number.getType());
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&number)) {
        return constant(width, bits_of(integer->getValue()));
    }
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&number)) {
        return constant(width, bits_of(real->getValueAPF().bitcastToAPInt()));
    }
    if (number.isNullValue() || llvm::isa<llvm::UndefValue>(number)) {
        return constant(width, 0);
    }
    if (auto* symbol = llvm::dyn_cast<llvm::GlobalValue>(&number)) {
        return address_of_symbol(*symbol);
    }
    if (const auto* label = llvm::dyn_cast<llvm::BlockAddress>(&number)) {
        return label_number(*label->getBasicBlock());
    }
    if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&number)) {
        return value_of_expression(*expression, layout);
    }
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(number.getType());
    if (vector == nullptr) {
        refuse_constant();
    }
    Bits bits = 0;
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
        const Value element = value_of(*number.getAggregateElement(i), layout);
        bits |= element.bits << (i * element.width);
    }
    return constant(width, bits);
}

void Objects::write(Global& global, std::uint64_t offset, llvm::Constant& part,
                    const llvm::DataLayout& layout) {
    if (part.isNullValue() || llvm::isa<llvm::UndefValue>(part)) {
        return;
    }
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&part)) {
        global.image.resize(offset);
        global.image += data->getRawDataValues();
    } else if (llvm::isa<llvm::ConstantAggregate>(part)) {
        auto* record = llvm::dyn_cast<llvm::StructType>(part.getType());
        for (unsigned i = 0; i < part.getNumOperands(); ++i) {
            llvm::Constant& element = *part.getAggregateElement(i);
            write(global,
                  offset + (record != nullptr ? layout.getStructLayout(record)->getElementOffset(i)
                                              : layout.getTypeAllocSize(element.getType()) * i),
                  element, layout);
        }
    } else {
        global.write(8 * offset, value_of(part, layout));
    }
}

}  // namespace plait::frontend::cxx
