#include "frontend/cxx/scalars.hpp"

namespace plait::frontend::cxx {

unsigned width_of(const llvm::Type* type) {
    const std::uint64_t width =
        type->isPointerTy() ? address_width : type->getPrimitiveSizeInBits().getKnownMinValue();
    if (width == 0 || width > widest) {
        throw NotModelled(
            "a value of this type is not modelled; use integers of up to 128 bits, pointers and "
            "real numbers");
    }
    return width;
}

std::vector<ScalarPart> scalars_in(llvm::Type* type, const llvm::DataLayout& layout) {
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    if (record == nullptr) {
        return type->isVoidTy() ? std::vector<ScalarPart>() : std::vector{ScalarPart{type}};
    }
    std::vector<ScalarPart> parts;
    parts.reserve(record->getNumElements());
    for (unsigned i = 0; i < record->getNumElements(); ++i) {
        parts.push_back(
            {record->getElementType(i), layout.getStructLayout(record)->getElementOffset(i)});
    }
    return parts;
}

unsigned packed_width(llvm::Type* type, const llvm::DataLayout& layout) {
    const std::vector<ScalarPart> parts = scalars_in(type, layout);
    const std::uint64_t width =
        parts.empty() ? 0 : 8 * parts.back().offset + width_of(parts.back().type);
    if (width > widest) {
        throw NotModelled("a complex long double is not modelled; use double");
    }
    return width;
}

NativeType native_type(const llvm::Type* type, bool is_signed) {
    const unsigned width = width_of(type);
    switch (type->getTypeID()) {
        case llvm::Type::HalfTyID: return {"_Float16", width};
        case llvm::Type::FloatTyID: return {"float", width};
        case llvm::Type::DoubleTyID: return {"double", width};
        case llvm::Type::X86_FP80TyID: return {"long double", width};
        case llvm::Type::FP128TyID: return {"__float128", width};
        case llvm::Type::IntegerTyID: break;
        default: throw NotModelled("arithmetic on this type is not modelled; use double");
    }
    const unsigned full = std::max(32U, llvm::bit_ceil(width));
    return {(is_signed ? "_s" : "_u") + std::to_string(full), full};
}

}  // namespace plait::frontend::cxx
