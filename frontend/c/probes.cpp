// Decides which of the user's statements coverage reports on.
#include "frontend/c/probes.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::isa;
using clang::Stmt;

bool does_work(const Stmt* statement) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
        return llvm::any_of(declarations->decls(), [](const clang::Decl* declaration) {
            const auto* variable = dyn_cast<clang::VarDecl>(declaration);
            return variable != nullptr && variable->hasLocalStorage() && variable->hasInit();
        });
    }
    return !isa<clang::CompoundStmt, clang::NullStmt, clang::SwitchCase, clang::LabelStmt,
                clang::AttributedStmt>(statement);
}

void probe_dead_code(ProgramLowering& program, const clang::FunctionDecl* owner,
                     const Stmt* statement) {
    if (statement == nullptr || !program.input().coverage ||
        program.linker().unit_of(owner->getASTContext()).is_library) {
        return;
    }
    if (does_work(statement)) {
        program.module().add_probe(ProbeKind::statement,
                                   program.origin(owner, statement->getBeginLoc()));
    }
    if (const auto* arm = dyn_cast<clang::SwitchCase>(statement)) {
        probe_dead_code(program, owner, arm->getSubStmt());
    } else if (!isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt>(statement)) {
        for (const Stmt* child : statement->children()) {
            probe_dead_code(program, owner, child);
        }
    }
}

void probe_unused_functions(ProgramLowering& program) {
    for (const Unit& unit : program.linker().units()) {
        const clang::SourceManager& sources = unit.context->getSourceManager();
        for (const clang::Decl* declaration : unit.context->getTranslationUnitDecl()->decls()) {
            const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
            if (!unit.is_library && function != nullptr &&
                function->doesThisDeclarationHaveABody() && !program.is_used(function) &&
                !sources.isInSystemHeader(sources.getExpansionLoc(function->getLocation()))) {
                program.module().add_probe(ProbeKind::function,
                                           program.origin(function, function->getLocation()));
                probe_dead_code(program, function, function->getBody());
            }
        }
    }
}

}  // namespace plait::frontend
