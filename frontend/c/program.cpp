#include "frontend/c/program.hpp"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "frontend/c/function/function.hpp"
#include "frontend/c/lower.hpp"
#include "frontend/c/probes.hpp"
#include "frontend/c/types.hpp"
#include "frontend/common/library_names.hpp"
#include "frontend/common/startup.hpp"
#include "frontend/orders/find_knobs.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::dyn_cast_or_null;
using clang::Expr;
using clang::FunctionDecl;
using clang::VarDecl;

namespace {

/// Whether `entry` takes `argc` and what follows it, rather than nothing or one pointer.
bool takes_arguments(const FunctionDecl* entry) {
    const auto parameters = entry->parameters();
    const bool counts = !parameters.empty() && parameters[0]->getType()->isIntegerType();
    const auto is_address = [](const VarDecl* parameter) {
        return is_pointer(parameter->getType());
    };
    if (parameters.size() > (counts ? 3 : 1) || is_aggregate(entry->getReturnType()) ||
        !llvm::all_of(parameters.drop_front(counts ? 1 : 0), is_address)) {
        throw CompileError(
            entry->getLocation().printToString(entry->getASTContext().getSourceManager()) +
            ": error: an entry function takes nothing, one pointer, or the parameters of main, and "
            "returns a scalar or nothing\n");
    }
    return counts;
}

bool is_null_if_undefined(const clang::ValueDecl* reference) {
    const auto* alias = reference->getAttr<clang::AliasAttr>();
    return reference->isWeak() &&
           !is_system_symbol(alias != nullptr
                                 ? alias->getAliasee().str()
                                 : symbol_name(reference, reference->getNameAsString()));
}

}  // namespace

LoweredProgram lower(const Input& input) {
    LoweredProgram lowered;
    ProgramLowering lowering(input, lowered.module);
    lowering.run();
    lowered.warnings = lowering.linker().warnings();
    llvm::append_range(lowered.removed_assertions, lowering.linker().removed_assertions());
    lowered.labels = lowering.linker().labels();
    if (input.tunable) {
        std::vector<SourceText> texts;
        for (const Unit& unit : lowering.linker().units()) {
            if (!unit.is_library) {
                texts.emplace_back(*unit.context, unit.directory);
            }
        }
        for (const Unit& unit : lowering.linker().cxx_units()) {
            texts.emplace_back(*unit.context, unit.directory);
        }
        lowered.knobs = find_knobs(texts);
    }
    return lowered;
}

std::string spelling(const Expr* expression, const clang::ASTContext& context) {
    constexpr std::size_t longest = 120;
    std::string text = clang::Lexer::getSourceText(
                           clang::CharSourceRange::getTokenRange(expression->getSourceRange()),
                           context.getSourceManager(), context.getLangOpts())
                           .take_front(8 * longest)
                           .str();
    if (text.empty()) {
        llvm::raw_string_ostream stream(text);
        expression->printPretty(stream, nullptr, context.getPrintingPolicy());
    }
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(text, words);
    const std::string line = llvm::join(words, " ");
    return line.size() > longest ? line.substr(0, longest) + "..." : line;
}

std::string undefined_variable_refusal(const clang::ValueDecl* variable) {
    return undefined_variable_refusal(variable->getNameAsString());
}

ProgramLowering::ProgramLowering(const Input& input, Module& module)
    : input_(input), module_(module), linker_(input) {
    if (!linker_.cxx_units().empty()) {
        cxx_ = link_cxx(linker_.take_generated_code(), input, module, c_part_);
    }
}

void ProgramLowering::choose_entry(Startup& startup) {
    const bool is_in_c = cxx_ == nullptr || linker_.find_exported(input_.entry) != nullptr;
    if (const std::optional<CxxPart::Entry> entry =
            is_in_c ? std::nullopt : cxx_->entry(input_.entry)) {
        startup.entry = entry->function;
        startup.passes_arguments = entry->takes_arguments;
    } else {
        entry_ = linker_.find_entry(input_.entry);
        startup.entry = first_entry_ = add_function(entry_);
        startup.passes_arguments = takes_arguments(entry_);
    }
    entry_origin_ = module_.functions[startup.entry].origin;
}

std::vector<FunctionId> ProgramLowering::in_order(bool of_destructors) {
    const Linker::ByPriority in_c = of_destructors ? linker_.destructors() : linker_.constructors();
    std::vector<std::pair<int, const FunctionDecl*>> running(in_c.begin(), in_c.end());
    std::vector<std::pair<int, FunctionId>> in_cxx;
    if (cxx_ != nullptr) {
        in_cxx = of_destructors ? cxx_->destructors() : cxx_->constructors();
    }
    if (of_destructors) {
        std::ranges::reverse(running);
        std::ranges::reverse(in_cxx);
    }
    const int sign = of_destructors ? -1 : 1;
    std::multimap<int, FunctionId> all;
    for (const auto& [priority, id] : in_cxx) {
        all.emplace(sign * priority, id);
    }
    for (const auto& [priority, definition] : running) {
        all.emplace(sign * priority, function(definition));
    }
    const auto functions = llvm::make_second_range(all);
    return {functions.begin(), functions.end()};
}

bool ProgramLowering::mentions(const std::string& name) {
    return linker_.program_mentions(name) || (cxx_ != nullptr && cxx_->mentions(name));
}

template <class Result>
std::optional<Result> ProgramLowering::find_in_cxx(
    std::optional<Result> (CxxPart::*find)(const std::string&, Provider),
    const clang::ValueDecl* reference) {
    const std::string name = reference->getNameAsString();
    const Linker::Definition own =
        cxx_ != nullptr ? linker_.resolve_in_program(reference, name) : nullptr;
    if (cxx_ == nullptr || (own != nullptr && !own->isWeak())) {
        return std::nullopt;
    }
    const std::string symbol = symbol_name(reference, name);
    const bool has_model = linker_.has_model(symbol);
    const bool prefers_model =
        has_model && linker_.unit_of(reference->getASTContext()).is_library && !is_allocator(name);
    std::optional<Result> found =
        prefers_model ? std::nullopt : (*cxx_.*find)(symbol, Provider::program);
    return found || has_model || own != nullptr ? found : (*cxx_.*find)(symbol, Provider::models);
}

std::optional<FunctionId> ProgramLowering::cxx_function(const FunctionDecl* reference) {
    return find_in_cxx(&CxxPart::function, reference);
}

void ProgramLowering::run() {
    module_.has_probes = input_.coverage;
    Startup startup;
    choose_entry(startup);
    startup.arguments = input_.arguments;
    startup.constructors = in_order(false);
    if (const auto* exit = dyn_cast_or_null<FunctionDecl>(linker_.find_model("exit"))) {
        startup.exit = function(exit);
    }
    for (; !pending_.empty(); pending_.pop_front()) {
        pending_.front()();
    }
    crossings_.finish();
    if (thread_local_ender_) {
        build_thread_local_ends(module_, *thread_local_ender_);
    }
    if (const VarDecl* table = linker_.find_loader_table()) {
        refusal_ = origin(table, table->getLocation(), SiteKind::refusal, loader_table_refusal);
    }
    if (const clang::FileScopeAsmDecl* assembly = linker_.find_file_assembly()) {
        refusal_ =
            origin(assembly, assembly->getLocation(), SiteKind::refusal, file_assembly_refusal);
    }
    module_.type_definitions = debug_types_.definitions();
    if (const std::optional<Origin> refusal = cxx_ != nullptr ? cxx_->finish() : std::nullopt) {
        refusal_ = refusal;
    }
    startup.refusal = refusal_;
    build_start(module_, startup);
    module_.for_debugger = input_.for_debugger;
    if (input_.coverage) {
        probe_unused_functions(*this);
    }
}

bool ProgramLowering::show_to_debugger(const VarDecl* variable, Origin origin) {
    if (!input_.for_debugger || module_.origins[origin].in_library) {
        return false;
    }
    module_.declared_types.emplace(origin, debug_types_.spell(variable));
    if (variable->hasLocalStorage() && !variable->getType()->isConstantSizeType()) {
        module_.variable_length.insert(origin);
    }
    return true;
}

Origin ProgramLowering::origin(const clang::Decl* owner, clang::SourceLocation location,
                               SiteKind kind, std::string text) {
    const clang::SourceManager& sources = owner->getASTContext().getSourceManager();
    const Unit& unit = linker_.unit_of(owner->getASTContext());
    Site site;
    site.kind = kind;
    site.in_library = unit.is_library;
    site.text = llvm::json::isUTF8(text) ? std::move(text) : llvm::json::fixUTF8(text);
    if (const clang::PresumedLoc position =
            sources.getPresumedLoc(sources.getExpansionLoc(location));
        position.isValid()) {
        site.file = (unit.directory / position.getFilename()).string();
        site.line = position.getLine();
        site.column = position.getColumn();
    }
    const auto* function = dyn_cast<FunctionDecl>(owner);
    if (function == nullptr) {
        function = dyn_cast<FunctionDecl>(owner->getDeclContext());
    }
    site.function = function != nullptr ? function->getNameAsString() : "";
    return module_.add_origin(std::move(site));
}

FunctionId ProgramLowering::add_function(const FunctionDecl* definition) {
    const FunctionId id = module_.add_function(definition->getNameAsString(),
                                               origin(definition, definition->getLocation()));
    if (cxx_ != nullptr) {
        crossings_.add_c_function(id, definition);
    }
    pending_.emplace_back([=, this] { lower_function(*this, definition, id); });
    return id;
}

FunctionId ProgramLowering::function(const FunctionDecl* definition) {
    const auto [entry, is_new] = functions_.try_emplace(definition);
    if (is_new) {
        entry->second = add_function(definition);
    }
    return entry->second;
}

FunctionId ProgramLowering::destructor_runner() {
    if (!destructor_runner_) {
        const std::vector<FunctionId> destructors = in_order(true);
        destructor_runner_ = module_.add_function("run_destructors", entry_origin_);
        build_calls(module_, *destructor_runner_, destructors);
    }
    return *destructor_runner_;
}

FunctionId ProgramLowering::thread_local_ender() {
    if (!thread_local_ender_) {
        thread_local_ender_ = module_.add_function("end_thread_locals", entry_origin_);
    }
    return *thread_local_ender_;
}

Value ProgramLowering::function_address(const FunctionDecl* reference, Origin use) {
    if (const std::optional<FunctionId> in_cxx = cxx_function(reference)) {
        return module_.address_of(*in_cxx);
    }
    const std::string name = reference->getNameAsString();
    const auto* definition = failure_message(name) || linker_.is_wrapped(reference, name)
                                 ? nullptr
                                 : dyn_cast_or_null<FunctionDecl>(linker_.resolve(reference, name));
    if (definition != nullptr) {
        return module_.address_of(function(definition));
    }
    if (is_null_if_undefined(reference)) {
        return word(0);
    }
    const auto [entry, is_new] = undefined_functions_.try_emplace(name);
    if (is_new) {
        const FunctionId id = entry->second = module_.add_function(name, use);
        pending_.emplace_back([=, this] { lower_stand_in(*this, reference, id); });
    }
    return module_.address_of(entry->second);
}

GlobalId ProgramLowering::add_initialised(Global global, const Expr* initialiser,
                                          const clang::Decl* owner) {
    const GlobalId id = module_.add_global(std::move(global));
    if (initialiser != nullptr) {
        pending_.emplace_back([=, this] {
            // A copy, because the initialiser may add globals.
            Global filled = module_.globals[id];
            write_initialiser(filled, 0, initialiser, owner);
            module_.globals[id] = std::move(filled);
        });
    }
    return id;
}

std::optional<Value> ProgramLowering::variable_address(const VarDecl* reference) {
    if (const std::optional<Value> in_cxx = reference->isStaticLocal()
                                                ? std::nullopt
                                                : find_in_cxx(&CxxPart::variable, reference)) {
        return in_cxx;
    }
    const auto* variable =
        reference->isStaticLocal()
            ? reference
            : dyn_cast_or_null<VarDecl>(linker_.resolve(reference, reference->getNameAsString()));
    if (variable == nullptr) {
        return is_null_if_undefined(reference) ? std::optional(word(0)) : std::nullopt;
    }
    const auto [entry, is_new] = variables_.try_emplace(variable);
    if (is_new) {
        const clang::ASTContext& context = variable->getASTContext();
        Global global{.origin = origin(variable, variable->getLocation(), SiteKind::object,
                                       variable->getNameAsString()),
                      .size = Layout(context).size(variable->getType())};
        module_.origins[global.origin].format = format_of(variable->getType());
        show_to_debugger(variable, global.origin);
        module_.origins[global.origin].shape = shape_of(variable->getType(), context);
        // A later declaration may give a tentative definition its length or its alignment.
        for (const VarDecl* other : variable->redecls()) {
            if (!other->getType()->isIncompleteType()) {
                global.size = std::max(global.size, Layout(context).size(other->getType()));
                global.alignment = std::max<std::uint64_t>(
                    global.alignment, context.getDeclAlign(other).getQuantity());
            }
        }
        global.flags = (variable->getType().isConstant(context) ? PLAIT_READ_ONLY : 0) |
                       (variable->getTLSKind() != VarDecl::TLS_None ? PLAIT_THREAD_LOCAL : 0);
        if (variable->hasInit() && variable->hasFlexibleArrayInit(context)) {
            global.size += variable->getFlexibleArrayInitChars(context).getQuantity();
        }
        entry->second = add_initialised(std::move(global), variable->getInit(), variable);
    }
    return global_address(entry->second);
}

Value ProgramLowering::string_address(const clang::StringLiteral* literal,
                                      const clang::Decl* owner) {
    const unsigned unit = literal->getCharByteWidth();
    const auto [entry, is_new] = strings_.try_emplace({unit, literal->getBytes().str()});
    if (is_new) {
        entry->second = module_.add_global(
            {.origin = origin(owner, literal->getBeginLoc(), SiteKind::object, "a string literal"),
             .flags = PLAIT_READ_ONLY,
             .size = std::uint64_t{literal->getByteLength()} + unit,
             .alignment = unit,
             .image = literal->getBytes().str()});
    }
    return global_address(entry->second);
}

Value ProgramLowering::label_number(const clang::LabelDecl* label) {
    return word(labels_.try_emplace(label, labels_.size() + 1).first->second);
}

void ProgramLowering::refuse_initialiser(const Expr* part, const clang::Decl* owner,
                                         std::string reason) {
    if (!refusal_) {
        refusal_ = origin(owner, part->getExprLoc(), SiteKind::refusal, std::move(reason));
    }
}

void ProgramLowering::write_initialiser(Global& global, std::uint64_t offset,
                                        const Expr* initialiser, const clang::Decl* owner) {
    const Layout layout(owner->getASTContext());
    for (const InitialiserStep& step : layout.initialiser_steps(initialiser)) {
        const std::uint64_t start = offset + step.offset;
        const Expr* source = step.value != nullptr ? step.value->IgnoreParenImpCasts() : nullptr;
        const auto* string = dyn_cast_or_null<clang::StringLiteral>(source);
        const auto* other = dyn_cast_or_null<VarDecl>(
            source != nullptr ? source->getReferencedDeclOfCallee() : nullptr);
        if (step.bit_field == nullptr && start < global.image.size()) {
            global.clear(start, layout.size(step.type));
        }
        if (is_scalar(step.type)) {
            Value value = constant(layout.width(step.type), 0);
            value = source != nullptr ? constant_scalar(step.value, owner).value_or(value) : value;
            if (step.bit_field != nullptr) {
                const BitField field = layout.bit_field(step.bit_field);
                global.write(8 * (start + field.offset) + field.shift,
                             constant(field.width, value.bits));
            } else if (!value.is(0)) {
                global.write(8 * start, value);
            }
        } else if (string != nullptr) {
            const llvm::StringRef bytes = string->getBytes().take_front(layout.size(step.type));
            for (std::size_t i = 0; i < bytes.size(); ++i) {
                global.write(8 * (start + i), constant(8, static_cast<unsigned char>(bytes[i])));
            }
        } else if (other != nullptr && clang::isa<clang::DeclRefExpr>(source) &&
                   other->getAnyInitializer() != nullptr) {
            write_initialiser(global, start, other->getAnyInitializer(), owner);
        } else if (source != nullptr) {
            refuse_initialiser(
                source, owner,
                "a static initialiser of type '" + step.type.getAsString() +
                    "' is not modelled; use plain integers, pointers or real numbers");
        }
    }
}

std::optional<Value> ProgramLowering::constant_scalar(const Expr* expression,
                                                      const clang::Decl* owner) {
    const Layout layout(owner->getASTContext());
    if (const std::optional<Value> number = layout.number(expression)) {
        return number;
    }
    const unsigned width = layout.width(expression->getType());
    Expr::EvalResult result;
    expression->EvaluateAsRValue(result, owner->getASTContext(), true);
    const clang::APValue& value = result.Val;
    if (value.isInt()) {
        return to_constant(value.getInt(), width, value.getInt().isSigned());
    }
    if (value.isAddrLabelDiff()) {
        const Value left = label_number(value.getAddrLabelDiffLHS()->getLabel());
        return constant(width,
                        left.bits - label_number(value.getAddrLabelDiffRHS()->getLabel()).bits);
    }
    if (value.isLValue() && width == address_width) {
        if (std::optional<Value> address =
                constant_base(value.getLValueBase(), expression, owner)) {
            address->bits =
                (address->bits + value.getLValueOffset().getQuantity()) & low_bits(width);
            return address;
        }
    }
    refuse_initialiser(expression, owner,
                       "this static initialiser is not modelled; assign the value in main instead");
    return std::nullopt;
}

std::optional<Value> ProgramLowering::constant_base(const clang::APValue::LValueBase& base,
                                                    const Expr* use, const clang::Decl* owner) {
    if (!base) {
        return word(0);
    }
    const auto* declaration = base.dyn_cast<const clang::ValueDecl*>();
    if (const auto* callee = dyn_cast_or_null<FunctionDecl>(declaration)) {
        return function_address(callee, origin(owner, use->getExprLoc()));
    }
    if (const auto* variable = dyn_cast_or_null<VarDecl>(declaration)) {
        const std::optional<Value> address = variable_address(variable);
        if (!address) {
            refuse_initialiser(use, owner, undefined_variable_refusal(variable));
        }
        return address;
    }
    const auto* object = base.dyn_cast<const Expr*>();
    if (const auto* name = dyn_cast_or_null<clang::PredefinedExpr>(object)) {
        object = name->getFunctionName();
    }
    if (const auto* string = dyn_cast_or_null<clang::StringLiteral>(object)) {
        return string_address(string, owner);
    }
    if (const auto* label = dyn_cast_or_null<clang::AddrLabelExpr>(object)) {
        return label_number(label->getLabel());
    }
    if (const auto* literal = dyn_cast_or_null<clang::CompoundLiteralExpr>(object)) {
        const auto [entry, is_new] = literals_.try_emplace(literal);
        if (is_new) {
            const clang::QualType type = literal->getType();
            const Layout layout(owner->getASTContext());
            entry->second = add_initialised(
                {.origin =
                     origin(owner, literal->getExprLoc(), SiteKind::object, "a compound literal"),
                 .flags = type.isConstant(owner->getASTContext()) ? unsigned{PLAIT_READ_ONLY} : 0,
                 .size = layout.size(type),
                 .alignment = layout.alignment(type)},
                literal->getInitializer(), owner);
        }
        return global_address(entry->second);
    }
    return std::nullopt;
}

}  // namespace plait::frontend
