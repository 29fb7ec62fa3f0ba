#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace plait::drivers {

/// The user's input cannot be taken; `what()` says why, and the way out.
class Refusal : public std::runtime_error {
public:
    explicit Refusal(const std::string& reason, std::string diagnostics = {})
        : std::runtime_error(reason), diagnostics_(std::move(diagnostics)) {}

    /// What a compiler or linker printed, if one gave the reason.
    const std::string& diagnostics() const { return diagnostics_; }

private:
    std::string diagnostics_;
};

}  // namespace plait::drivers
