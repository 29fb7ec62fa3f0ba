// Finds the uses of `plait_reachable` among the tokens, where even dead code still has them.
#pragma once

#include <string>
#include <vector>

#include "frontend/instrument.hpp"
#include "frontend/ir/ir.hpp"

namespace clang {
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

/// Each once. Files with other entries than `main` tend to hold several tests, so then only the
/// labels count that have been lowered with this one.
std::vector<Label> labels_to_reach(std::vector<Label> labels, const Module& module,
                                   const std::string& entry);

}  // namespace plait::frontend
