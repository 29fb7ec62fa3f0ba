#include "frontend/cxx/syntax/records.hpp"

#include <clang/AST/DeclCXX.h>

#include "frontend/ir/ir.hpp"

namespace plait::frontend::cxx {
namespace {

/// Not by whether the header is a system header, on which two files of a program may differ.
bool is_of_installed_library(const clang::RecordDecl& record) {
    for (const clang::DeclContext* scope = &record; scope != nullptr; scope = scope->getParent()) {
        const auto* space = clang::dyn_cast<clang::NamespaceDecl>(scope);
        if (space != nullptr && (space->getName() == "std" || space->getName().starts_with("__"))) {
            return true;
        }
    }
    return record.getASTContext().getSourceManager().isInExternCSystemHeader(record.getLocation());
}

}  // namespace

bool may_be_partly_set(const clang::RecordDecl& record) {
    const bool initialises_itself = is_of_installed_library(record) && record.getName() != "array";
    const auto may_be_unset = [&](const clang::FieldDecl* field) {
        const clang::QualType type = record.getASTContext().getBaseElementType(field->getType());
        if (const clang::RecordDecl* inner = type->getAsRecordDecl()) {
            return may_be_partly_set(*inner);
        }
        return !initialises_itself && !field->hasInClassInitializer() && !field->isImplicit() &&
               !type->isReferenceType() && !type.isConstQualified();
    };
    const auto* derived = clang::dyn_cast<clang::CXXRecordDecl>(&record);
    return llvm::any_of(record.fields(), may_be_unset) ||
           (derived != nullptr &&
            llvm::any_of(derived->bases(), [](const clang::CXXBaseSpecifier& base) {
                return may_be_partly_set(*base.getType()->getAsRecordDecl());
            }));
}

bool pass_in_memory_if_partly_set(clang::RecordDecl& record) {
    const clang::ASTContext& context = record.getASTContext();
    if (record.canPassInRegisters() && !record.hasAttr<clang::TransparentUnionAttr>() &&
        !record.hasAttr<clang::TrivialABIAttr>() && may_be_partly_set(record) &&
        context.getTypeSize(record.getTypeForDecl()) <= widest) {
        record.setArgPassingRestrictions(clang::RecordArgPassingKind::CannotPassInRegs);
        return true;
    }
    return false;
}

std::vector<BitFieldRun> bit_field_runs(const clang::RecordDecl& record) {
    const clang::ASTContext& context = record.getASTContext();
    std::vector<BitFieldRun> runs;
    const clang::FieldDecl* first = nullptr;
    for (const clang::FieldDecl* field : record.fields()) {
        if (record.isUnion() || !field->isBitField() || field->isZeroLengthBitField(context)) {
            first = nullptr;
        } else if (first == nullptr) {
            first = field;
        } else {
            const std::uint64_t start = context.getFieldOffset(first) / 8;
            if (runs.empty() || runs.back().start != start) {
                runs.push_back({start});
            }
            runs.back().end = llvm::divideCeil(
                context.getFieldOffset(field) + field->getBitWidthValue(context), 8);
        }
    }
    return runs;
}

}  // namespace plait::frontend::cxx
