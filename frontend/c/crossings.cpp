#include "frontend/c/crossings.hpp"

#include "frontend/c/types.hpp"

namespace plait::frontend {

bool is_passed_differently(clang::QualType type, const clang::ASTContext& context, bool is_result) {
    if (type->isVoidType() || type->isIncompleteType()) {
        return false;
    }
    const std::uint64_t width = 8 * Layout(context).size(type);
    return is_aggregate(type) ? width <= widest
                              : !is_result && width > address_width && !type->isRealFloatingType();
}

void Crossings::add_c_function(FunctionId id, const clang::FunctionDecl* declaration) {
    const clang::ASTContext& context = declaration->getASTContext();
    c_functions_[id] = is_passed_differently(declaration->getReturnType(), context, true) ||
                       llvm::any_of(declaration->parameters(), [&](const clang::ParmVarDecl* each) {
                           return is_passed_differently(each->getType(), context, false);
                       });
}

void Crossings::check(Builder& builder, Caller caller, Value pointer) {
    const auto [entry, is_new] = checks_.try_emplace(caller);
    if (is_new) {
        const Origin origin = module_.derive_origin(builder.origin(), SiteKind::other, "");
        module_.origins[origin].in_library = true;
        entry->second = module_.add_function("check_callee", origin);
    }
    builder.call(entry->second, {pointer});
}

void Crossings::finish() {
    for (const auto& [caller, id] : checks_) {
        Builder builder(module_, id);
        const Value pointer = builder.parameter(address_width);
        for (std::size_t index = 0; index < module_.addressed.size(); ++index) {
            const auto in_c = c_functions_.find(module_.addressed[index]);
            if (caller == Caller::c ? in_c == c_functions_.end()
                                    : in_c != c_functions_.end() && in_c->second) {
                builder.choose(builder.binary(PLAIT_EQ, pointer, PLAIT_FUNCTION_ADDRESS(index)),
                               [&] { builder.refuse(crossing_refusal); });
            }
        }
        builder.give_back(word(0));
    }
}

}  // namespace plait::frontend
