#include "encoder/sat/cell_history.hpp"

namespace plait::encoder {

/// A write that does not happen passes the old value through, so the order alone decides what an
/// access e finds. With o the previous write of e's chain and x_k the writes of the other:
///     reached(e) and o < x_k < e < x_(k+1)   imply   before(e) = after(x_k)
///     reached(e) and x_k < o and e < x_(k+1) imply   before(e) = after(o)
/// That is two clauses and one equation for each x_k, and no literal for the source of a read.
void CellHistory::pass_through(CellAccess& access, CellAccess* own,
                               std::span<CellAccess* const> others) {
    const Literal reached = formula_.order.reached(access.point);
    std::vector<std::array<Literal, 3>> undisturbed;
    Literal precedes_own = always;
    Literal precedes = always;
    for (std::size_t count = 0; count <= others.size(); ++count) {
        const Literal next_precedes =
            count < others.size() ? before(*others[count], access) : never;
        if (next_precedes != always && next_precedes != precedes && precedes_own != always) {
            formula_.equate({reached, precedes, ~next_precedes, ~precedes_own}, access.before,
                            after(*others[count - 1]));
        }
        if (next_precedes != always && precedes_own != never) {
            undisturbed.push_back({~reached, ~precedes_own, next_precedes});
        }
        precedes = next_precedes;
        precedes_own =
            own != nullptr && count < others.size() ? before(*others[count], *own) : never;
    }
    if (!undisturbed.empty()) {
        const Literal keeps_own = formula_.sat.fresh();
        for (const auto& [first, second, third] : undisturbed) {
            formula_.sat.add({first, second, third, keeps_own});
        }
        formula_.equate({keeps_own}, access.before, own != nullptr ? after(*own) : cell_.initial);
    }
}

}  // namespace plait::encoder
