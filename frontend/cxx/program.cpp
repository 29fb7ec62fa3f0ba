#include "frontend/cxx/program.hpp"

#include <fmt/core.h>

#include "frontend/common/library_names.hpp"
#include "frontend/common/startup.hpp"
#include "frontend/cxx/function/function.hpp"
#include "frontend/cxx/rewriting/probes.hpp"
#include "frontend/cxx/source/names.hpp"

namespace plait::frontend {

std::unique_ptr<CxxPart> link_cxx(std::vector<cxx::IrUnit> units, const Input& input,
                                  Module& module, CPart& c_part) {
    for (const cxx::IrUnit& unit : units) {
        cxx::split_coroutines(*unit.module);
    }
    return std::make_unique<cxx::IrProgram>(std::move(units), input, module, c_part);
}

namespace cxx {
namespace {

/// A function that calls `callee`, so that what only a call can reach has an address too.
llvm::Function* add_forwarder(llvm::GlobalValue& callee) {
    auto* type = llvm::cast<llvm::FunctionType>(callee.getValueType());
    llvm::Function* forwarder =
        llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, "", callee.getParent());
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(callee.getContext(), "", forwarder));
    llvm::Value* result = builder.CreateCall(
        type, &callee,
        llvm::to_vector_of<llvm::Value*>(llvm::make_pointer_range(forwarder->args())));
    builder.CreateRet(type->getReturnType()->isVoidTy() ? nullptr : result);
    return forwarder;
}

bool takes_count(const llvm::Function& entry) {
    const llvm::ArrayRef<llvm::Type*> parameters = entry.getFunctionType()->params();
    const bool counts = !parameters.empty() && parameters[0]->isIntegerTy();
    if (parameters.size() > (counts ? 3 : 1) || entry.hasStructRetAttr() ||
        !llvm::all_of(parameters.drop_front(counts ? 1 : 0),
                      std::mem_fn(&llvm::Type::isPointerTy))) {
        throw CompileError(fmt::format(
            "{}: error: an entry function takes nothing, one pointer, or the parameters of main, "
            "and returns a scalar or nothing\n",
            entry.getParent()->getSourceFileName()));
    }
    return counts;
}

/// These run after `main` has returned. That of <iostream> touches nothing of the user's.
bool has_static_destructors(const IrUnit& unit) {
    const llvm::Function* add = unit.module->getFunction("__cxa_atexit");
    return add != nullptr && llvm::any_of(add->users(), [](const llvm::User* call) {
               return !call->getOperand(0)->getName().starts_with("_ZNSt8ios_base4Init");
           });
}

bool is_loader_table(const llvm::GlobalVariable& global) {
    return global.hasSection() && is_loader_section(global.getSection());
}

}  // namespace

IrProgram::IrProgram(std::vector<IrUnit> units, const Input& input, Module& module, CPart& c_part)
    : input_(input),
      module_(module),
      c_part_(c_part),
      symbols_(std::move(units), input, c_part),
      objects_(module, symbols_, sites_, spellings_, c_part,
               [this](llvm::GlobalValue& reference) { return function_address(reference); }) {}

FunctionId IrProgram::function(llvm::Function& definition) {
    const auto [entry, is_new] = functions_.try_emplace(&definition);
    if (is_new) {
        llvm::cantFail(definition.materialize());
        const FunctionId id = entry->second =
            module_.add_function(short_name(definition), sites_.of_function(definition));
        c_part_.defer([=, this, &definition] {
            rewriter_.rewrite(definition);
            lower_function(*this, definition, id);
        });
    }
    return entry->second;
}

std::optional<FunctionId> IrProgram::function(const std::string& symbol, Provider provider) {
    auto* definition = llvm::dyn_cast_or_null<llvm::Function>(symbols_.find(symbol, provider));
    return definition != nullptr ? std::optional(function(*definition)) : std::nullopt;
}

std::optional<Value> IrProgram::variable(const std::string& symbol, Provider provider) {
    auto* definition =
        llvm::dyn_cast_or_null<llvm::GlobalVariable>(symbols_.find(symbol, provider));
    return definition != nullptr ? std::optional(objects_.address_of(*definition)) : std::nullopt;
}

Value IrProgram::function_address(llvm::GlobalValue& reference) {
    const std::string symbol = symbol_of(reference);
    const SymbolTable::Definition definition =
        failure_message(symbol) ? SymbolTable::Definition() : symbols_.resolve(reference);
    if (auto* body = llvm::dyn_cast_or_null<llvm::Function>(definition.object)) {
        return module_.address_of(function(*body));
    }
    if (const auto found = definition.c_provider
                               ? c_part_.function(definition.c_symbol, *definition.c_provider)
                               : std::nullopt) {
        return module_.address_of(found->id);
    }
    if (reference.hasExternalWeakLinkage() && !is_system_symbol(symbol)) {
        return word(0);
    }
    llvm::Function*& forwarder = forwarders_[symbol];
    if (forwarder == nullptr) {
        forwarder = add_forwarder(reference);
        module_.functions[function(*forwarder)].name = short_name(reference);
    }
    return module_.address_of(function(*forwarder));
}

std::optional<FunctionId> IrProgram::model(const std::string& symbol) {
    const std::optional<CFunction> in_c = c_part_.function(symbol, Provider::models);
    return in_c ? in_c->id : function(symbol, Provider::models);
}

Value IrProgram::call_model(Builder& builder, const std::string& symbol,
                            std::vector<Value> arguments, unsigned width) {
    const std::optional<FunctionId> callee = model(symbol);
    if (!callee) {
        builder.refuse("plait's library has no model of '" + symbol + "'; reinstall plait");
        return constant(width, 0);
    }
    builder.set_origin(module_.derive_origin(builder.origin(), SiteKind::call, symbol));
    module_.origins.back().is_implicit = symbol == "__plait_catches";
    return builder.call(*callee, std::move(arguments), width);
}

void IrProgram::leave_uncaught(Builder& builder, const std::function<void(Value)>& fail) {
    const Value exception = pending_.take(builder);
    if (mentions("pthread_exit")) {
        builder.choose(builder.binary(PLAIT_EQ, exception, PendingException::thread_exit), [&] {
            call_model(builder, "pthread_exit", {pending_.result_of_thread(builder)});
            builder.stop();
        });
    }
    fail(exception);
    builder.stop();
}

void IrProgram::end_unwinding(Builder& builder) {
    pending_.if_set(builder, [&] {
        leave_uncaught(builder, [&](Value /*exception*/) {
            builder.refuse(
                "an exception that passes through a C function is not modelled; catch it "
                "in the function that C calls");
        });
    });
}

Value IrProgram::type_id(Value type) {
    const std::size_t index = llvm::find(caught_types_, type) - caught_types_.begin();
    if (index == caught_types_.size()) {
        caught_types_.push_back(type);
    }
    return constant(32, index + 1);
}

FunctionId IrProgram::outermost(llvm::Function& definition) {
    const FunctionId inner = function(definition);
    if (!rewriter_.may_throw(definition)) {
        return inner;
    }
    const std::string name = module_.functions[inner].name;
    const Origin origin =
        module_.derive_origin(module_.functions[inner].origin, SiteKind::call, name);
    module_.origins[origin].in_library = true;
    const FunctionId outer = module_.add_function(name, origin);
    Builder builder(module_, outer);
    std::vector<Value> arguments(definition.arg_size());
    std::ranges::generate(arguments, [&] { return builder.parameter(address_width); });
    const Value result = builder.call(inner, std::move(arguments), 32);
    pending_.if_set(builder, [&] {
        leave_uncaught(builder, [&](Value exception) {
            call_model(builder, "__plait_uncaught", {exception});
        });
    });
    builder.give_back(result);
    return outer;
}

llvm::Function* IrProgram::find_entry(const std::string& name) {
    if (llvm::GlobalObject* exact = symbols_.find(name, Provider::program)) {
        return llvm::dyn_cast<llvm::Function>(exact);
    }
    std::vector<llvm::Function*> candidates;
    for (const IrUnit& unit : symbols_.users_units()) {
        for (llvm::Function& candidate : *unit.module) {
            if (!candidate.isDeclaration() && sites_.zone_of(candidate) == Zone::user &&
                symbols_.resolve(candidate).object == &candidate && short_name(candidate) == name) {
                candidates.push_back(&candidate);
            }
        }
    }
    if (candidates.size() > 1) {
        throw CompileError(fmt::format("error: several functions are called '{}': {} and {}\n",
                                       name, full_name(candidates[0]->getName()),
                                       full_name(candidates[1]->getName())));
    }
    return candidates.empty() ? nullptr : candidates.front();
}

std::optional<CxxPart::Entry> IrProgram::entry(const std::string& name) {
    llvm::Function* definition = find_entry(name);
    if (definition == nullptr) {
        return std::nullopt;
    }
    const bool counts = takes_count(*definition);
    entry_ =
        definition->use_empty() && llvm::none_of(symbols_.users_units(), has_static_destructors)
            ? definition
            : nullptr;
    rewriter_.rewrite(*definition, is_entry(*definition));
    return Entry{outermost(*definition), counts};
}

std::vector<std::pair<int, FunctionId>> IrProgram::listed_in(llvm::StringRef list) {
    std::vector<std::pair<int, FunctionId>> found;
    std::set<std::string> initialised;
    for (const IrUnit& unit : symbols_.users_units()) {
        const llvm::GlobalVariable* table = unit.module->getNamedGlobal(list);
        if (table == nullptr) {
            continue;
        }
        for (const llvm::Value* row : table->getInitializer()->operand_values()) {
            const auto* fields = llvm::cast<llvm::Constant>(row);
            // A linker keeps one initialiser of a variable that several files define.
            if (const llvm::Value* key = fields->getOperand(2);
                key->hasName() && !initialised.insert(key->getName().str()).second) {
                continue;
            }
            found.emplace_back(llvm::cast<llvm::ConstantInt>(fields->getOperand(0))->getZExtValue(),
                               outermost(*llvm::cast<llvm::Function>(fields->getOperand(1))));
        }
    }
    return found;
}

std::vector<std::pair<int, FunctionId>> IrProgram::constructors() {
    return listed_in("llvm.global_ctors");
}

std::vector<std::pair<int, FunctionId>> IrProgram::destructors() {
    return listed_in("llvm.global_dtors");
}

void IrProgram::probe_unused_functions() {
    for (const IrUnit& unit : symbols_.users_units()) {
        for (llvm::Function& unused : *unit.module) {
            if (unused.isDeclaration() || functions_.contains(&unused) ||
                sites_.zone_of(unused) != Zone::user || unused.getSubprogram()->isArtificial() ||
                symbols_.resolve(unused).object != &unused) {
                continue;
            }
            module_.add_probe(ProbeKind::function, sites_.of_function(unused));
            for (const llvm::Instruction* start : line_starts(unused)) {
                module_.add_probe(ProbeKind::statement, sites_.at(unused, start->getDebugLoc()));
            }
        }
    }
}

std::optional<Origin> IrProgram::finish() {
    module_.type_definitions += spellings_.definitions();
    if (input_.coverage) {
        probe_unused_functions();
    }
    for (const IrUnit& unit : symbols_.users_units()) {
        const auto refuse = [&](const std::string& reason) {
            Site site;
            site.file = (unit.directory / unit.module->getSourceFileName()).string();
            site.line = 1;
            return module_.derive_origin(module_.add_origin(site), SiteKind::refusal, reason);
        };
        if (!only_annotates(unit.module->getModuleInlineAsm())) {
            return refuse(file_assembly_refusal);
        }
        if (llvm::any_of(unit.module->globals(), is_loader_table)) {
            return refuse(loader_table_refusal);
        }
    }
    return objects_.refusal();
}

}  // namespace cxx
}  // namespace plait::frontend
