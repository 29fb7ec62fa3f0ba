#include "frontend/c/linker.hpp"

#include <clang/AST/Mangle.h>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "frontend/common/library_names.hpp"
#include "frontend/common/startup.hpp"
#include "frontend/language.hpp"
#include "frontend/parallel.hpp"
#include "frontend/parser.hpp"

namespace plait::frontend {
namespace {

using clang::dyn_cast;
using clang::FunctionDecl;
using clang::ValueDecl;
using clang::VarDecl;

enum class Strength : std::uint8_t { weak, tentative, strong };

/// The definition in the declaration's own file, if any.
const ValueDecl* local_definition(const ValueDecl* declaration) {
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
        return function->getDefinition();
    }
    const auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable == nullptr) {
        return nullptr;
    }
    if (const VarDecl* definition = variable->getDefinition()) {
        return definition;
    }
    for (const VarDecl* other : variable->redecls()) {
        if (const VarDecl* tentative = other->getActingDefinition()) {
            return tentative;
        }
    }
    return nullptr;
}

/// A C99 `inline` or GNU `extern inline` body, which gives the linker no symbol.
bool is_inline_only(const ValueDecl* definition) {
    const auto* function = dyn_cast<FunctionDecl>(definition);
    return function != nullptr && function->isInlined() && function->isExternallyVisible() &&
           function->doesThisDeclarationHaveABody() &&
           !function->isInlineDefinitionExternallyVisible();
}

Strength strength_of(const ValueDecl* definition) {
    if (definition->isWeak()) {
        return Strength::weak;
    }
    const auto* variable = dyn_cast<VarDecl>(definition);
    return variable != nullptr &&
                   variable->isThisDeclarationADefinition() == VarDecl::TentativeDefinition
               ? Strength::tentative
               : Strength::strong;
}

/// Of two tentative definitions the larger is kept, as a linker keeps the larger common symbol.
bool replaces(const ValueDecl* challenger, const ValueDecl* holder) {
    const auto size = [](const ValueDecl* variable) {
        return variable->getASTContext().getTypeSize(variable->getType());
    };
    if (strength_of(challenger) == Strength::tentative &&
        strength_of(holder) == Strength::tentative) {
        return size(challenger) > size(holder);
    }
    return strength_of(challenger) > strength_of(holder);
}

std::string position_of(const ValueDecl* declaration) {
    const clang::SourceManager& sources = declaration->getASTContext().getSourceManager();
    return sources.getExpansionLoc(declaration->getLocation()).printToString(sources);
}

bool is_in_system_header(const clang::Decl* owner, clang::SourceLocation location) {
    return owner->getASTContext().getSourceManager().isInSystemHeader(location);
}

template <class Visit>
void for_each_definition(const clang::ASTContext& context, const Visit& visit) {
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
        const auto* value = dyn_cast<ValueDecl>(declaration);
        if (value != nullptr && local_definition(value) == value) {
            visit(value);
        }
    }
}

void add_mentions(const clang::ASTContext& context, llvm::StringSet<>& names) {
    const auto add = [&](const clang::Decl* declaration) {
        const auto* value = dyn_cast<clang::DeclaratorDecl>(declaration);
        if (value != nullptr && value->isReferenced() && value->hasLinkage()) {
            names.insert(value->getName());
        }
    };
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
        add(declaration);
        // A function lists what its blocks declare, be it only by calling it.
        if (const auto* function = dyn_cast<FunctionDecl>(declaration);
            function != nullptr && function->doesThisDeclarationHaveABody()) {
            llvm::for_each(function->decls(), add);
        }
    }
}

}  // namespace

std::string symbol_name(const ValueDecl* declaration, const std::string& name) {
    const auto* label = declaration->getMostRecentDecl()->getAttr<clang::AsmLabelAttr>();
    if (label != nullptr) {
        return label->getLabel().str();
    }
    return declaration->hasAttr<clang::OverloadableAttr>()
               ? clang::ASTNameGenerator(declaration->getASTContext()).getName(declaration)
               : name;
}

Linker::Linker(const Input& input) : input_(input) {
    bool failed = false;
    const std::vector<SourceFile> files = files_to_parse(input);
    const auto generates_code = [&](const SourceFile& file) {
        return is_cxx_file(file.path) || input.lowers_c_as_cxx;
    };
    std::vector<ParsedFile> results(files.size());
    in_parallel(files.size(), [&](std::size_t index) {
        results[index] = parse(files[index], generates_code(files[index]));
    });
    for (auto [file, parsed] : llvm::zip(files, results)) {
        const bool is_cxx = generates_code(file);
        warnings_ += parsed.diagnostics;
        failed = failed || parsed.context == nullptr;
        const std::filesystem::path directory =
            file.directory == std::filesystem::current_path() ? "" : file.directory;
        (is_cxx ? cxx_units_ : units_)
            .push_back({std::move(parsed.context), directory, false, parsed.has_intel_syntax});
        if (is_cxx) {
            generated_.emplace_back(std::move(parsed.code)).directory = directory;
        }
        for (const Label& label : parsed.labels) {
            labels_.emplace_back(label).place.file = (directory / label.place.file).string();
        }
        for (const auto& [name, line] : parsed.removed_assertions) {
            removed_assertions_.insert({(directory / name).string(), line});
        }
    }
    if (failed) {
        throw CompileError(warnings_);
    }
    for (const Unit& unit : units_) {
        export_symbols(unit, program_symbols_);
        add_mentions(*unit.context, mentioned_);
    }
    std::ifstream index(input.library / "index.txt");
    for (std::string name, file; !input.library.empty() && index >> name >> file;) {
        if (file.ends_with(".c")) {
            index_.emplace(name, file);
        }
    }
}

void Linker::export_symbols(const Unit& unit, Symbols& symbols) {
    for_each_definition(*unit.context, [&](const ValueDecl* definition) {
        if (!definition->isExternallyVisible() || is_inline_only(definition)) {
            return;
        }
        const std::string name = symbol_name(definition, definition->getNameAsString());
        Definition& holder = symbols[name];
        if (holder == nullptr || replaces(definition, holder)) {
            holder = definition;
        } else if (strength_of(definition) == Strength::strong) {
            throw CompileError(
                fmt::format("{}{}: error: multiple definitions of '{}'\n{}: note: the first "
                            "definition is here\n",
                            warnings_, position_of(definition), name, position_of(holder)));
        }
    });
}

Linker::Definition Linker::follow_alias(Definition definition) {
    for (std::set<Definition> seen;
         definition != nullptr && definition->hasAttr<clang::AliasAttr>();) {
        if (!seen.insert(definition).second) {
            throw CompileError(position_of(definition) + ": error: the alias is part of a cycle\n");
        }
        const std::string target = definition->getAttr<clang::AliasAttr>()->getAliasee().str();
        Definition found = nullptr;
        for_each_definition(definition->getASTContext(), [&](const ValueDecl* candidate) {
            if (symbol_name(candidate, candidate->getNameAsString()) == target) {
                found = candidate;
            }
        });
        // Only a weak reference may name something in another file.
        if (found == nullptr) {
            found =
                program_symbols_.contains(target) ? program_symbols_[target] : find_model(target);
        }
        definition = found;
    }
    return definition;
}

Linker::Definition Linker::find_exported(const std::string& symbol) {
    const auto found = program_symbols_.find(symbol);
    return found == program_symbols_.end() ? nullptr : follow_alias(found->second);
}

bool Linker::has_model(const std::string& name) const {
    return index_.contains(name) || model_symbols_.contains(name);
}

Linker::Definition Linker::find_model(const std::string& name) {
    if (const auto entry = index_.find(name); entry != index_.end()) {
        const std::string file = entry->second;
        std::erase_if(index_, [&](const auto& other) { return other.second == file; });
        ParsedFile parsed =
            parse({(input_.library / file).string(), {"-std=gnu17", "-fno-builtin", "-w"}, {}});
        if (parsed.context == nullptr) {
            throw std::runtime_error("a library model does not compile:\n" + parsed.diagnostics);
        }
        export_symbols(units_.emplace_back(Unit{std::move(parsed.context), {}, true}),
                       model_symbols_);
    }
    const auto found = model_symbols_.find(name);
    return found == model_symbols_.end() ? nullptr : follow_alias(found->second);
}

Linker::Definition Linker::resolve_in_program(const ValueDecl* reference, const std::string& name) {
    const ValueDecl* local = local_definition(reference);
    if (local != nullptr && !local->isExternallyVisible()) {
        return follow_alias(local);
    }
    // A program's own `index` or `read` must not change what the models do.
    if (unit_of(reference->getASTContext()).is_library && !is_allocator(name) && has_model(name)) {
        return nullptr;
    }
    if (const auto found = program_symbols_.find(symbol_name(reference, name));
        found != program_symbols_.end()) {
        return follow_alias(found->second);
    }
    // A system header's inline body is only a faster way to do what the model does.
    const bool is_users_inline = local != nullptr && is_inline_only(local) &&
                                 !is_in_system_header(local, local->getLocation());
    return is_users_inline ? local : nullptr;
}

Linker::Definition Linker::resolve(const ValueDecl* reference, const std::string& name) {
    Definition definition = resolve_in_program(reference, name);
    if (definition != nullptr || reference->hasAttr<clang::WeakRefAttr>()) {
        return definition;
    }
    // The system's labels only choose among versions of the function that a model stands for.
    const auto* label = reference->getMostRecentDecl()->getAttr<clang::AsmLabelAttr>();
    if (label != nullptr && is_in_system_header(reference, label->getLocation())) {
        definition = find_model(name);
    }
    definition = definition != nullptr ? definition : find_model(symbol_name(reference, name));
    return definition != nullptr ? definition : follow_alias(local_definition(reference));
}

const FunctionDecl* Linker::resolve_callee(const FunctionDecl* reference, const std::string& name) {
    const FunctionDecl* local = reference->getDefinition();
    if (local != nullptr && is_inline_only(local) && local->hasAttr<clang::AlwaysInlineAttr>() &&
        !is_in_system_header(local, local->getLocation())) {
        return local;
    }
    return clang::dyn_cast_or_null<FunctionDecl>(resolve(reference, name));
}

bool Linker::is_wrapped(const ValueDecl* reference, const std::string& name) const {
    const std::string wrapper = "__wrap_" + name;
    return program_symbols_.contains(wrapper) && local_definition(reference) == nullptr &&
           !unit_of(reference->getASTContext()).is_library && !program_mentions(wrapper);
}

const clang::FileScopeAsmDecl* Linker::find_file_assembly() const {
    for (const Unit& unit : units_) {
        for (const clang::Decl* declaration : unit.context->getTranslationUnitDecl()->decls()) {
            const auto* assembly = dyn_cast<clang::FileScopeAsmDecl>(declaration);
            if (assembly != nullptr && !only_annotates(assembly->getAsmString()->getString())) {
                return assembly;
            }
        }
    }
    return nullptr;
}

const FunctionDecl* Linker::find_entry(const std::string& name) {
    std::vector<Definition> candidates;
    if (program_symbols_.contains(name)) {
        candidates.push_back(program_symbols_[name]);
    } else {
        for (const Unit& unit : units_) {
            for_each_definition(*unit.context, [&](const ValueDecl* definition) {
                if (definition->getNameAsString() == name) {
                    candidates.push_back(definition);
                }
            });
        }
    }
    if (candidates.size() > 1) {
        throw CompileError(fmt::format("{}error: several files define a static '{}': {} and {}\n",
                                       warnings_, name, position_of(candidates[0]),
                                       position_of(candidates[1])));
    }
    const auto* entry = candidates.empty()
                            ? nullptr
                            : clang::dyn_cast_or_null<FunctionDecl>(follow_alias(candidates[0]));
    if (entry == nullptr) {
        throw CompileError(fmt::format(
            "{}error: no file defines the function '{}'; add its file, or name another with "
            "--entry\n",
            warnings_, name));
    }
    return entry;
}

const Unit& Linker::unit_of(const clang::ASTContext& context) const {
    return *std::ranges::find_if(units_,
                                 [&](const Unit& unit) { return unit.context.get() == &context; });
}

template <class Attribute>
Linker::ByPriority Linker::by_priority() const {
    ByPriority ordered;
    for (const Unit& unit : units_) {
        for_each_definition(*unit.context, [&](const ValueDecl* definition) {
            if (definition->hasAttr<Attribute>() && definition->hasBody()) {
                ordered.emplace(definition->getAttr<Attribute>()->getPriority(),
                                clang::cast<FunctionDecl>(definition));
            }
        });
    }
    return ordered;
}

Linker::ByPriority Linker::constructors() const {
    return by_priority<clang::ConstructorAttr>();
}

Linker::ByPriority Linker::destructors() const {
    return by_priority<clang::DestructorAttr>();
}

const VarDecl* Linker::find_loader_table() const {
    const VarDecl* table = nullptr;
    const auto consider = [&table](const clang::Decl* declaration) {
        const auto* section = declaration->getAttr<clang::SectionAttr>();
        if (section != nullptr && clang::isa<VarDecl>(declaration) &&
            is_loader_section(section->getName())) {
            table = clang::cast<VarDecl>(declaration);
        }
    };
    for (const Unit& unit : units_) {
        for_each_definition(*unit.context, [&](const ValueDecl* definition) {
            consider(definition);
            // A function lists the locals of all its blocks.
            if (const auto* function = dyn_cast<FunctionDecl>(definition)) {
                llvm::for_each(function->decls(), consider);
            }
        });
    }
    return table;
}

}  // namespace plait::frontend
