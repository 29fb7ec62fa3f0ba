#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "frontend/cxx/unit.hpp"
#include "frontend/instrument.hpp"

namespace clang {
class ASTContext;
}  // namespace clang

namespace plait::frontend {

struct ParsedFile {
    /// Keeps the whole translation unit alive. Null if the file has errors.
    std::shared_ptr<clang::ASTContext> context;
    /// As Clang prints them.
    std::string diagnostics;
    /// With file names as Clang saw them.
    std::vector<SourceLine> removed_assertions;
    std::vector<Label> labels = {};
    /// Under `-masm=intel`.
    bool has_intel_syntax = false;
    /// Only if it was asked for.
    cxx::IrUnit code = {};
};

/// A C++ file needs `generates_code`.
ParsedFile parse(const SourceFile& file, bool generates_code = false);

/// The input's files, with the library's headers, and each without the other language's `-std`.
std::vector<SourceFile> files_to_parse(const Input& input);

}  // namespace plait::frontend
