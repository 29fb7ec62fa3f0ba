#include "frontend/c/function/variadics.hpp"

namespace plait::frontend {

using llvm::StringRef;

namespace {

constexpr unsigned argument_alignment = 8;

}  // namespace

Value Variadics::pack(llvm::ArrayRef<Operand> arguments) {
    std::uint64_t size = 0;
    for (const Operand& operand : arguments) {
        size += llvm::alignTo(layout_.size(operand.type), argument_alignment);
    }
    if (size == 0) {
        return word(0);
    }
    const Origin call = builder_.origin();
    Module& module = builder_.module();
    builder_.set_origin(module.derive_origin(call, SiteKind::object, "variadic arguments"));
    const Value buffer =
        scopes_.allocate(Scopes::Lifetime::full_expression, size, argument_alignment);
    builder_.set_origin(module.derive_origin(call, SiteKind::access, "a variadic argument"));
    Value cursor = buffer;
    for (const auto& [value, type] : arguments) {
        if (is_aggregate(type)) {
            builder_.copy_bytes(cursor, value, word(layout_.size(type)));
        } else {
            // A plain 0 often stands for a null pointer, and on x86-64 it is one.
            const unsigned width =
                std::max(layout_.stored_width(type), value.is(0) ? address_width : 0);
            builder_.store(cursor, builder_.resize(value, width, is_signed(type)));
        }
        cursor = builder_.offset(cursor, llvm::alignTo(layout_.size(type), argument_alignment));
    }
    builder_.set_origin(call);
    return buffer;
}

void Variadics::receive() {
    buffer_ = builder_.parameter(address_width);
}

Value Variadics::next(const clang::VAArgExpr* expression) {
    const Value list = evaluator_.scalar(expression->getSubExpr());
    function_.move_to(expression->getExprLoc(), SiteKind::access,
                      spelling(expression->getSubExpr(), context_));
    const Value cursor = builder_.load(list, address_width);
    builder_.store(list, builder_.offset(cursor, llvm::alignTo(layout_.size(expression->getType()),
                                                               argument_alignment)));
    return cursor;
}

std::optional<Value> Variadics::builtin(const clang::CallExpr* expression, StringRef name) {
    if (name != "va_start" && name != "va_copy" && name != "va_end") {
        return std::nullopt;
    }
    const Value list = evaluator_.scalar(expression->getArg(0));
    const Value source = name == "va_copy" ? evaluator_.scalar(expression->getArg(1)) : buffer_;
    function_.move_to(expression->getExprLoc(), SiteKind::access,
                      spelling(expression->getArg(0), context_));
    if (name != "va_end") {
        builder_.store(list, name == "va_copy" ? builder_.load(source, address_width) : source);
    }
    return word(0);
}

}  // namespace plait::frontend
