// Runs Clang's code generator beside the parser.
#pragma once

#include <memory>

#include "frontend/cxx/unit.hpp"

namespace clang {
class CompilerInstance;
class FrontendAction;
}  // namespace clang

namespace plait::frontend::cxx {

class Generator {
public:
    /// Sets the compiler's options, so that the code is the same whatever the build asks for.
    explicit Generator(std::shared_ptr<clang::CompilerInstance> compiler);

    clang::FrontendAction& action();
    /// Once the action has run without errors. The unit keeps the compiler alive.
    IrUnit finish();

private:
    class Action;
    std::shared_ptr<Action> action_;
};

}  // namespace plait::frontend::cxx
