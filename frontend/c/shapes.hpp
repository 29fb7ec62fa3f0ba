#pragma once

#include <map>
#include <memory>

#include "frontend/c/clang_ast.hpp"
#include "frontend/operands.hpp"

namespace plait::frontend {

/// Makes one `Shape` for each type of each translation unit.
class Shapes {
public:
    /// Null for a type that has no layout. The system's reserved members, as in its locks, are left
    /// out.
    std::shared_ptr<const Shape> of(clang::QualType type, const clang::ASTContext& context);
    /// Of what `type` points to; null if it is no pointer.
    std::shared_ptr<const Shape> of_pointee(clang::QualType type, const clang::ASTContext& context);

private:
    void add_members(const clang::RecordDecl* record, Shape& shape);

    std::map<const clang::Type*, std::shared_ptr<const Shape>> shapes_;
};

}  // namespace plait::frontend
