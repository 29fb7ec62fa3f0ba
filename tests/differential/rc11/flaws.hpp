#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace plait::differential::rc11 {

/// A way to get RC11 wrong. Generated programs are sharp if each changes some answer.
enum class Flaw : std::uint8_t {
    none,

    // These leave out an axiom or a part of one, and so allow too much.
    no_write_write_coherence,
    no_read_write_coherence,
    no_write_read_coherence,
    no_read_read_coherence,
    no_atomicity,
    thin_air,
    no_release_stores,
    no_acquire_loads,
    no_release_fences,
    no_acquire_fences,
    no_release_sequences,
    no_library_synchronisation,
    no_thread_synchronisation,
    scb_without_sb,
    scb_without_hb_between_locations,
    scb_without_hb_at_one_location,
    scb_without_mo,
    scb_without_rb,
    psc_base_without_leading_fence,
    psc_base_without_trailing_fence,
    no_psc_f,
    livelock_on_old_stores,

    // These allow too little, as a wrong `verified` would.
    scb_with_all_of_hb,
    scb_with_any_sb_around_hb,
    scb_through_plain_accesses,
    scb_with_eco,
    seq_cst_accesses_are_fences,
    locks_are_fences,
    stores_continue_release_sequences,
    coherence_in_run_order,
    failed_exchanges_read_latest,
    failed_tries_read_latest,
    failures_have_success_order,
};

inline constexpr auto flaw_names =
    std::to_array<std::string_view>({"none",
                                     "no write-write coherence",
                                     "no read-write coherence",
                                     "no write-read coherence",
                                     "no read-read coherence",
                                     "no atomicity",
                                     "thin air",
                                     "no release stores",
                                     "no acquire loads",
                                     "no release fences",
                                     "no acquire fences",
                                     "no release sequences",
                                     "no library synchronisation",
                                     "no thread synchronisation",
                                     "scb without sb",
                                     "scb without hb between locations",
                                     "scb without hb at one location",
                                     "scb without mo",
                                     "scb without rb",
                                     "psc_base without a leading fence",
                                     "psc_base without a trailing fence",
                                     "no psc_F",
                                     "livelock on old stores",
                                     "scb with all of hb",
                                     "scb with any sb around hb",
                                     "scb through plain accesses",
                                     "scb with eco",
                                     "seq_cst accesses are fences",
                                     "locks are fences",
                                     "stores continue release sequences",
                                     "coherence in run order",
                                     "failed exchanges read the latest store",
                                     "failed tries read the latest store",
                                     "failures have the success order"});
static_assert(flaw_names.size() == static_cast<std::size_t>(Flaw::failures_have_success_order) + 1);

}  // namespace plait::differential::rc11
