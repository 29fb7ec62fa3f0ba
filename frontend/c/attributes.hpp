#pragma once

#include "frontend/c/clang_ast.hpp"

namespace plait::frontend {

inline bool is_hidden_from_thread_sanitizer(const clang::FunctionDecl* function) {
    return function->hasAttr<clang::DisableSanitizerInstrumentationAttr>() ||
           llvm::any_of(
               function->specific_attrs<clang::NoSanitizeAttr>(),
               [](const clang::NoSanitizeAttr* attribute) {
                   return static_cast<bool>(attribute->getMask() & clang::SanitizerKind::Thread);
               });
}

}  // namespace plait::frontend
