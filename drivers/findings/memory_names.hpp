#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "drivers/findings/instances.hpp"
#include "drivers/findings/shape_paths.hpp"
#include "drivers/findings/step.hpp"
#include "drivers/findings/trace_names.hpp"
#include "drivers/findings/wrappers.hpp"

namespace plait::drivers {

std::string_view kind_of_block(const runtime::ObjectRecord& object);

/// Gives each piece of a run's memory one name, whichever pointer leads to it: "queue.cells[2]",
/// "box->filled", "node#2->next", or failing all that "byte 8 of heap block from queue.c:12".
class MemoryNames {
public:
    struct Name {
        std::string text;
        /// It names just the bytes that were wanted, by their type.
        bool is_exact = false;
        /// Null for a variable, and for memory of no known type.
        const Instance* instance = nullptr;
    };

    MemoryNames(const TraceNames& names, const Wrappers& wrappers);

    Name find(runtime::Address address, const WantedPart& wanted) const;
    /// The smallest part there.
    std::string part(runtime::Address address) const { return find(address, {}).text; }
    /// The variable or the block that starts there: "node", "node#2", "heap block from a.c:3".
    std::string object(runtime::Address address) const;
    /// "heap block 2 from queue.c:12".
    std::string block(const runtime::ObjectRecord& object) const;
    std::string value(runtime::Bits bits, unsigned size, frontend::ValueFormat format) const;

    /// Whether no step of the run writes the pointer there.
    bool is_fixed(runtime::Address address) const {
        return !written_words_.contains(address / sizeof address);
    }

    /// What the name at this address stands for, unless the source says so itself.
    std::optional<NamedMemory> explain(runtime::Address address) const;

private:
    void number_variables();
    void find_holders();
    void name_instances();
    void name_after_holders();
    void name_overlays();
    std::string variable(const runtime::ObjectRecord& object) const;
    std::string pointer(runtime::Address address) const;
    /// The largest named one that starts there, or null.
    const Instance* instance_at(runtime::Address address) const;

    const TraceNames& names_;
    const Wrappers& wrappers_;
    Instances instances_;
    std::unordered_set<runtime::Address> written_words_;
    /// For an address, a pointer that holds it throughout the run.
    std::map<runtime::Address, runtime::Address> holders_;
    /// By address: the variables and blocks that would have the same name as another.
    std::map<runtime::Address, std::size_t> numbers_;
};

}  // namespace plait::drivers
