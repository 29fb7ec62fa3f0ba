#include "frontend/c/function/declarations.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::Expr;
using clang::isa;
using clang::QualType;

namespace {

/// Null also for `int x = x;`, an idiom for leaving x uninitialised without a warning.
const Expr* initialiser_of(const clang::VarDecl* variable) {
    const Expr* value = variable->getInit();
    const auto* name =
        value != nullptr ? dyn_cast<clang::DeclRefExpr>(value->IgnoreParenImpCasts()) : nullptr;
    const bool is_itself =
        name != nullptr && name->getDecl() == variable && !variable->getType()->isArrayType() &&
        variable->getASTContext().hasSameUnqualifiedType(name->getType(), value->getType());
    return is_itself ? nullptr : value;
}

}  // namespace

void Declarations::receive(const clang::ParmVarDecl* parameter) {
    const QualType type = parameter->getType();
    if (const std::optional<QualType> member = transparent_member(type)) {
        const Value value = builder_.parameter(layout_.width(*member));
        Lvalue local = create_variable(parameter);
        local.type = *member;
        accesses_.store(local, value);
        return;
    }
    if (is_aggregate(type)) {
        // The caller has made the copy.
        lvalues_.bind(parameter, {.type = type, .location = builder_.parameter(address_width)});
        return;
    }
    const QualType passed =
        parameter->isKNRPromoted() && is_floating(type) ? context_.DoubleTy : type;
    const Value value =
        arithmetic_.convert({builder_.parameter(layout_.width(passed)), passed}, type);
    Lvalue local = create_variable(parameter);
    local.type = plain(type);
    accesses_.store(local, value);
    function_.full_expression([&] { sizes_.capture_parameter(parameter); });
}

void Declarations::declare(const clang::Decl* declaration) {
    if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(declaration)) {
        function_.full_expression([&] { sizes_.capture(alias->getUnderlyingType()); });
    }
    const auto* variable = dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr) {
        return;
    }
    function_.full_expression([&] { sizes_.capture(variable->getType()); });
    if (!variable->hasLocalStorage()) {
        return;
    }
    const Lvalue local = create_variable(variable);
    if (const Expr* value = initialiser_of(variable)) {
        function_.full_expression([&] { initialisers_.initialise(local, value); });
    } else if (!local.is_register() && local.type->isConstantSizeType() &&
               survey_.can_repeat(variable)) {
        make_indeterminate(local);
    }
    const auto attributes = variable->specific_attrs<clang::CleanupAttr>();
    if (llvm::hasNItemsOrMore(attributes, 2)) {
        builder_.refuse("compilers differ on a variable with several cleanup attributes; keep one");
    } else if (!attributes.empty()) {
        cleanups_.add((*attributes.begin())->getFunctionDecl(), local);
    }
}

void Declarations::make_indeterminate(const Lvalue& local) {
    function_.full_expression([&] {
        // A copy carries undefined bits along.
        const std::uint64_t size = layout_.size(local.type);
        const Value fresh = scopes_.allocate(Scopes::Lifetime::full_expression, size, 1);
        accesses_.move_to(local);
        builder_.copy_bytes(local.location, fresh, word(size));
    });
}

Lvalue Declarations::create_variable(const clang::VarDecl* variable) {
    const QualType type = variable->getType();
    function_.move_to(variable->getLocation(), SiteKind::object, variable->getNameAsString());
    builder_.module().origins.back().format = format_of(type);
    builder_.module().origins.back().shape = program_.shape_of(type, context_);
    Lvalue local{.type = type, .location = {}, .origin = builder_.origin()};
    const bool shown = program_.show_to_debugger(variable, local.origin);
    const auto alignment = static_cast<unsigned>(context_.getDeclAlign(variable).getQuantity());
    if (variable->hasAttr<clang::AsmLabelAttr>() && !variable->hasInit() &&
        !survey_.is_assembly_operand(variable)) {
        builder_.refuse(
            "a variable that names a machine register is not modelled; remove the asm label");
    }
    if (is_scalar(type) && !survey_.takes_address_of(variable) &&
        !variable->hasAttr<clang::CleanupAttr>()) {
        local.location = builder_.variable(layout_.width(type), variable->getNameAsString());
        builder_.function().variables[local.location.id].declaration = shown ? local.origin : 0;
        local.defined = builder_.variable(1);
        builder_.assign(local.location, constant(local.location.width, 0));
        builder_.assign(*local.defined, constant(1, 0));
        scopes_.clear_on_exit(local.location);
        scopes_.clear_on_exit(*local.defined);
    } else if (!type->isConstantSizeType()) {
        local.location = scopes_.allocate_here(sizes_.size_of_new_object(type), alignment);
    } else {
        local.location =
            scopes_.allocate(isa<clang::ParmVarDecl>(variable) ? Scopes::Lifetime::block
                                                               : Scopes::Lifetime::declaration,
                             layout_.size(type), alignment);
    }
    lvalues_.bind(variable, local);
    return local;
}

}  // namespace plait::frontend
