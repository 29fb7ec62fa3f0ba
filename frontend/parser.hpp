#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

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
    /// Under `-masm=intel`.
    bool has_intel_syntax = false;
};

ParsedFile parse(const SourceFile& file);

}  // namespace plait::frontend
