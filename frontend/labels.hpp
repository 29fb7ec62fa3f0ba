// Finds the uses of `plait_reachable` among the tokens, where even dead code still has them.
#pragma once

#include <string>
#include <vector>

#include "frontend/instrument.hpp"
#include "frontend/ir/ir.hpp"

namespace clang {
class DeclContext;
class Preprocessor;
}  // namespace clang

namespace plait::frontend {

/// Adds to `found` for as long as it lives.
class LabelWatcher {
public:
    LabelWatcher(clang::Preprocessor& preprocessor, std::vector<Label>& found);
    LabelWatcher(const LabelWatcher&) = delete;
    LabelWatcher& operator=(const LabelWatcher&) = delete;
    ~LabelWatcher();

private:
    clang::Preprocessor& preprocessor_;
};

/// Widens `first` and `last` of the labels that lie in a function of this scope.
void find_functions_around(std::vector<Label>& labels, const clang::DeclContext& scope);

/// Each once. Files with other entries than `main` tend to hold several tests, so then only the
/// labels count whose function has been lowered with this one.
std::vector<Label> labels_to_reach(std::vector<Label> labels, const Module& module,
                                   const std::string& entry);

}  // namespace plait::frontend
