#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/findings/location.hpp"
#include "runtime/protocol/memory_model.hpp"

/// Changes of memory orders that a report proposes, in the user's terms.
namespace plait::drivers {

struct OrderChange {
    enum class Action : std::uint8_t { strengthen, weaken, add_fence, remove_fence };

    Action action = Action::strengthen;
    /// Where the text changes, which may be in a macro's definition.
    Location location;
    /// As in "the load of x".
    std::string operation;
    std::string order;
    std::string new_order;
    /// Operations that change with it, and that no run has reached.
    std::vector<Location> unreached = {};

    std::string text() const;
};

/// Replaces whole lines.
struct LineEdit {
    std::string file;
    unsigned line = 0;
    std::string old_text;
    std::string new_text;
};

struct Patch {
    std::vector<OrderChange> changes;
    std::vector<LineEdit> edits;
    /// For `patch -p1` in `directory`, which is empty for the current one.
    std::string diff;
    std::string directory;
    /// Where the diff has been saved, if anywhere.
    std::string file;

    std::vector<std::string> command() const;
};

struct Effort {
    /// How many variants of the program were checked.
    std::uint64_t trials = 0;
    double seconds = 0;
};

struct Repair {
    enum class Status : std::uint8_t {
        proved,
        /// The patch removes all the failing runs that were found.
        unproved,
        none,
    };

    Status status = Status::none;
    /// Why it is not proved.
    std::string reason;
    Patch patch;
    Effort effort;
};

/// Orders that `relax` leaves as they are, for one cause.
struct LeftAlone {
    /// As the JSON report names it.
    std::string_view name;
    std::string_view title;
    const std::vector<StackedNote>& notes;
};

/// The patched program is verified.
struct Weakening {
    Patch patch;
    /// Each with what goes wrong if it is any weaker than the patch leaves it.
    std::vector<StackedNote> needed;
    std::vector<StackedNote> undecided;
    std::vector<StackedNote> unreached;
    std::vector<StackedNote> unpatchable;
    Effort effort;

    std::array<LeftAlone, 4> left_alone() const {
        return {{{"needed", "Can be no weaker than this:", needed},
                 {"undecided", "Undecided:", undecided},
                 {"unreached", "Left alone, since no run gets there:", unreached},
                 {"unpatchable", "Cannot be patched:", unpatchable}}};
    }
};

std::string_view name_of(OrderChange::Action action);
std::string_view name_of(Repair::Status status);

std::vector<StackedNote> change_notes(const Patch& patch);

/// What is known of the patched program.
std::string summary_of(const Repair& repair, std::string_view model_name);
std::string summary_of(const Weakening& weakening, runtime::MemoryModel model);

}  // namespace plait::drivers
