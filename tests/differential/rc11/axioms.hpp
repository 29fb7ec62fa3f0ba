#pragma once

#include "tests/differential/rc11/execution.hpp"
#include "tests/differential/rc11/flaws.hpp"
#include "tests/differential/rc11/relation.hpp"

namespace plait::differential::rc11 {

/// The relations of one execution, with the names and definitions of section 3 of "Repairing
/// Sequential Consistency in C/C++11" (Lahav, Vafeiadis, Kang, Hur and Dreyer, PLDI 2017). As in
/// C++20, only read-modify-writes continue a release sequence.
class Axioms {
public:
    /// The execution must outlive this.
    Axioms(const Execution& execution, Flaw flaw);

    bool hold() const;
    bool has_race(bool allocations_write) const;
    bool happens_before(int first, int second) const { return hb_.has(first, second); }
    /// What every run of this execution has in this order: (sb | rf)+, with creations and joins.
    Relation run_order() const;

private:
    template <class Test>
    Relation where(const Test& test) const;
    /// The part of a definition that this flaw leaves out.
    Relation unless(Flaw flaw, const Relation& part) const;
    /// The part that it adds.
    Relation given(Flaw flaw, const Relation& part) const;

    Relation synchronises_with() const;
    Relation eco() const;
    Relation psc() const;
    bool is_coherent() const;
    bool is_atomic() const;
    bool has_no_thin_air() const;

    const std::vector<Event>& events_;
    int size_;
    Flaw flaw_;
    Relation sb_{size_};
    Relation rf_{size_};
    Relation mo_{size_};
    Relation rmw_{size_};
    /// From a creation to its start, and from an end to its join.
    Relation threads_{size_};
    Relation same_location_{size_};
    Relation rb_{size_};
    Relation hb_{size_};
};

}  // namespace plait::differential::rc11
