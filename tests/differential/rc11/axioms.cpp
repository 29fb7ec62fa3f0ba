#include "tests/differential/rc11/axioms.hpp"

#include <algorithm>

#include "tests/differential/memory.hpp"

namespace plait::differential::rc11 {
namespace {

bool is_release(const Event& event) {
    return event.order == Order::release || event.order == Order::acq_rel ||
           event.order == Order::seq_cst;
}

bool is_acquire(const Event& event) {
    return event.order == Order::acquire || event.order == Order::acq_rel ||
           event.order == Order::seq_cst;
}

bool is_seq_cst(const Event& event) {
    return event.order == Order::seq_cst;
}

bool is_atomic_write(const Event& event) {
    return event.kind == Kind::write && event.order != Order::plain;
}

bool is_atomic_read(const Event& event) {
    return event.kind == Kind::read && event.order != Order::plain;
}

bool is_no_plain_access(const Event& event) {
    return event.order != Order::plain || event.kind == Kind::boundary;
}

bool is_a_fence(const Event& event) {
    return event.kind == Kind::fence;
}

bool is_of_library(const Event& event) {
    return event.of_library;
}

bool is_of_program(const Event& event) {
    return !event.of_library;
}

/// A free writes all of its block.
bool conflict(const Event& first, const Event& second) {
    if (first.location == 0 || second.location == 0) {
        return false;
    }
    if (first.kind == Kind::free || second.kind == Kind::free) {
        return Memory::object_of(first.location) == Memory::object_of(second.location);
    }
    return first.location == second.location &&
           (first.kind == Kind::write || second.kind == Kind::write);
}

}  // namespace

template <class Test>
Relation Axioms::where(const Test& test) const {
    EventSet set = 0;
    for (int event = 0; event < size_; ++event) {
        set |= test(events_[event]) ? only(event) : 0;
    }
    return {size_, set};
}

Axioms::Axioms(const Execution& execution, Flaw flaw)
    : events_(execution.events), size_(static_cast<int>(events_.size())), flaw_(flaw) {
    for (int to = 0; to < size_; ++to) {
        const Event& event = events_[to];
        for (int from = 0; from < size_; ++from) {
            const Event& other = events_[from];
            if (event.thread != no_thread &&
                (other.thread == no_thread || (other.thread == event.thread && from < to))) {
                sb_.add(from, to);
            }
            if (event.location != 0 && other.location == event.location) {
                same_location_.add(from, to);
            }
        }
        if (event.source != no_event) {
            (event.kind == Kind::read ? rf_ : threads_).add(event.source, to);
        }
        if (event.modifies) {
            rmw_.add(to - 1, to);
        }
    }
    for (std::size_t later = 0; later < execution.writes.size(); ++later) {
        for (std::size_t earlier = 0; earlier < later; ++earlier) {
            mo_.add(execution.writes[earlier], execution.writes[later]);
        }
    }
    mo_ = mo_ & same_location_;
    rb_ = rf_.inverse() * mo_;
    hb_ = (sb_ | synchronises_with() | unless(Flaw::no_thread_synchronisation, threads_))
              .transitive();
}

Relation Axioms::unless(Flaw flaw, const Relation& part) const {
    return flaw == flaw_ ? Relation(size_) : part;
}

Relation Axioms::given(Flaw flaw, const Relation& part) const {
    return flaw == flaw_ ? part : Relation(size_);
}

/// rs = [W, at least relaxed]; (rf; rmw)*
/// sw = [at least release]; ([F]; sb)?; rs; rf; [R, at least relaxed]; (sb; [F])?; [at least
/// acquire]
Relation Axioms::synchronises_with() const {
    const Relation writes = where(is_atomic_write);
    const Relation rs =
        writes * given(Flaw::stores_continue_release_sequences, sb_ & same_location_).reflexive() *
        writes * unless(Flaw::no_release_sequences, rf_ * rmw_).transitive().reflexive();
    const Relation core = rs * rf_ * where(is_atomic_read);
    const Relation release = where(is_release);
    const Relation acquire = where(is_acquire);
    const Relation fences = where(is_a_fence);
    const Relation start = unless(Flaw::no_release_stores, release) |
                           unless(Flaw::no_release_fences, release * fences * sb_);
    const Relation end = unless(Flaw::no_acquire_loads, acquire) |
                         unless(Flaw::no_acquire_fences, sb_ * (fences * acquire));
    return start * (where(is_of_program) * core) * end |
           unless(Flaw::no_library_synchronisation,
                  release * where(is_of_library) * core * acquire);
}

Relation Axioms::eco() const {
    return (rf_ | mo_ | rb_).transitive();
}

/// hb; eco? is irreflexive, where eco = rf | mo; rf? | rb; rf?.
bool Axioms::is_coherent() const {
    const Relation parts = rf_ | unless(Flaw::no_write_write_coherence, mo_) |
                           unless(Flaw::no_read_write_coherence, mo_ * rf_) |
                           unless(Flaw::no_write_read_coherence, rb_) |
                           unless(Flaw::no_read_read_coherence, rb_ * rf_);
    return (hb_ * parts.reflexive()).is_irreflexive();
}

bool Axioms::is_atomic() const {
    return unless(Flaw::no_atomicity, rmw_ & (rb_ * mo_)).is_empty();
}

/// scb      = sb | sb|≠loc; hb; sb|≠loc | hb|loc | mo | rb
/// psc_base = ([E sc] | [F sc]; hb?); scb; ([E sc] | hb?; [F sc])
/// psc_F    = [F sc]; (hb | hb; eco; hb); [F sc]
/// A compiler may remove a plain access, so unlike in the paper none stands next to the middle hb.
Relation Axioms::psc() const {
    const Relation sc = where(is_seq_cst);
    const Relation sc_fences = sc * where(is_a_fence) |
                               given(Flaw::seq_cst_accesses_are_fences, sc) |
                               given(Flaw::locks_are_fences, where(is_of_library));
    if ((sc | sc_fences).is_empty()) {
        return Relation(size_);
    }
    const Relation eco = this->eco();
    const Relation sb_elsewhere =
        (sb_ - same_location_) | given(Flaw::scb_with_any_sb_around_hb, sb_);
    const Relation lasting = where(is_no_plain_access) |
                             given(Flaw::scb_through_plain_accesses, Relation(size_).reflexive());
    const Relation scb = unless(Flaw::scb_without_sb, sb_) |
                         unless(Flaw::scb_without_hb_between_locations,
                                sb_elsewhere * lasting * hb_ * lasting * sb_elsewhere) |
                         unless(Flaw::scb_without_hb_at_one_location, hb_ & same_location_) |
                         unless(Flaw::scb_without_mo, mo_) | unless(Flaw::scb_without_rb, rb_) |
                         given(Flaw::scb_with_all_of_hb, hb_) | given(Flaw::scb_with_eco, eco);
    const Relation psc_base =
        (sc | unless(Flaw::psc_base_without_leading_fence, sc_fences * hb_.reflexive())) * scb *
        (sc | unless(Flaw::psc_base_without_trailing_fence, hb_.reflexive() * sc_fences));
    const Relation psc_f = (sc_fences * hb_ | sc_fences * hb_ * eco * hb_) * sc_fences;
    return psc_base | unless(Flaw::no_psc_f, psc_f);
}

bool Axioms::has_no_thin_air() const {
    const Relation late = where([](const Event& event) { return event.failed; }) * rb_;
    const Relation order = sb_ | rf_ | threads_ | given(Flaw::coherence_in_run_order, mo_) |
                           given(Flaw::failed_exchanges_read_latest, where(is_of_program) * late) |
                           given(Flaw::failed_tries_read_latest, where(is_of_library) * late);
    return unless(Flaw::thin_air, order).is_acyclic();
}

bool Axioms::hold() const {
    return is_atomic() && is_coherent() && psc().is_acyclic() && has_no_thin_air();
}

bool Axioms::has_race(bool allocations_write) const {
    const auto counts = [&](const Event& event) {
        return !event.tolerated && (allocations_write || !event.undefined);
    };
    for (int second = 0; second < size_; ++second) {
        for (int first = 0; first < second; ++first) {
            const Event& one = events_[first];
            const Event& other = events_[second];
            if (conflict(one, other) && counts(one) && counts(other) &&
                (one.order == Order::plain || other.order == Order::plain) &&
                !hb_.has(first, second) && !hb_.has(second, first)) {
                return true;
            }
        }
    }
    return false;
}

Relation Axioms::run_order() const {
    return (sb_ | rf_ | threads_).transitive();
}

}  // namespace plait::differential::rc11
