#pragma once

#include <map>
#include <set>
#include <vector>

#include "encoder/sat/formula.hpp"

namespace plait::encoder {

/// Locks-before (Kokologiannakis, Raad and Vafeiadis, "LAPOR"). A mutex is no cell, and two of its
/// critical sections are ordered up front only if they hold conflicting accesses. The others are
/// kept apart when a model is put in sequence, and get a clause only if that fails.
class LocksBefore {
public:
    explicit LocksBefore(Formula& formula);

    /// That some thread holds the mutex at the cut.
    Literal is_locked(std::uint32_t mutex);
    /// Makes the sections of two lock steps exclude each other. False if they already do.
    bool separate(StepRef first, StepRef second);
    /// In the solver's last model.
    bool stays_open(StepRef lock) const;

private:
    struct Section {
        /// The unlocks that can end it.
        std::vector<StepRef> releases;
        std::set<CellId> read;
        std::set<CellId> written;
    };

    Section explore(StepRef lock) const;
    void require_release(StepRef first, StepRef second, Literal goes_first);

    Formula& formula_;
    std::map<StepRef, Section> sections_;
    std::vector<std::vector<StepRef>> by_mutex_;
    std::set<std::pair<StepRef, StepRef>> separated_;
};

}  // namespace plait::encoder
