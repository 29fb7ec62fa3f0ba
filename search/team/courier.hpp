#pragma once

#include <vector>

#include "search/races/clock_layout.hpp"
#include "search/states/layers.hpp"
#include "search/team/parcel.hpp"

namespace plait::search {

/// A hash of a state that is the same in all processes.
std::uint32_t fingerprint_of(Words state, const Locals& locals, const Pages& pages);

/// Equal if two processes have compiled a problem alike, as they must to share its states.
std::uint32_t fingerprint_of(const Program& program, const Pages& pages, const ClockLayout& clocks);

/// Carries states between processes, each of which has its own numbers for local states and pages.
/// A batch has the contents of those that its states name, once each. So nothing is kept about what
/// another process knows, and a process holds only those that it has met.
class Courier {
public:
    Courier(Locals& locals, Pages& pages, const ClockLayout& clock_layout)
        : locals_(locals), pages_(pages), clock_layout_(clock_layout) {}

    /// Empties `arrivals`.
    void pack(Arrivals& arrivals, Parcel& parcel);
    /// Into `arrivals`, which is empty. A link's local state keeps the sender's number.
    void unpack(ParcelReader& reader, Arrivals& arrivals);

    void put_local(Parcel& parcel, LocalId local) const;
    LocalId get_local(ParcelReader& reader);

private:
    /// Numbers the ids of one batch from 0.
    class Index {
    public:
        std::uint32_t place_of(std::uint32_t id);
        const std::vector<std::uint32_t>& ids() const { return ids_; }
        void clear() { ids_.clear(); }

    private:
        std::vector<std::uint32_t> ids_;
        /// By id; right only if `ids_` has it there.
        std::vector<std::uint32_t> places_;
    };

    void sort_groups(std::span<Word> groups, std::span<Word> clocks) const;

    Locals& locals_;
    Pages& pages_;
    const ClockLayout& clock_layout_;
    Index local_index_;
    Index page_index_;
    std::vector<LocalId> their_locals_;
    std::vector<Word> their_pages_;
};

}  // namespace plait::search
