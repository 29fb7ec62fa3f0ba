#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/graph/intern_table.hpp"
#include "runtime/operators.hpp"

namespace plait::runtime {

/// 0 stands for no term. Operands have smaller ids than their users.
using TermId = std::uint32_t;

struct Term {
    Operator op = Operator::constant;
    std::uint8_t width = 0;
    /// For a variable, two numbers that name it.
    std::array<std::uint32_t, 3> operands{};
    Bits constant = 0;

    std::span<const TermId> children() const;
    bool operator==(const Term&) const = default;
};

/// Bit-vector expressions, simplified and shared: equal expressions have equal ids.
class Terms {
public:
    Terms();

    const Term& operator[](TermId id) const { return terms_[id]; }
    std::size_t size() const { return terms_.size(); }
    unsigned width(TermId id) const { return terms_[id].width; }
    bool is_constant(TermId id) const { return id != 0 && terms_[id].op == Operator::constant; }
    bool is_constant(TermId id, Bits bits) const {
        return is_constant(id) && terms_[id].constant == bits;
    }

    static constexpr TermId no = 1;
    static constexpr TermId yes = 2;

    TermId constant(unsigned width, Bits bits);
    TermId variable(unsigned width, std::uint32_t owner, std::uint32_t result = 0);
    TermId binary(Operator op, TermId left, TermId right);
    TermId resize(TermId term, unsigned width);
    TermId sign_extend(TermId term, unsigned width);
    TermId select(TermId condition, TermId first, TermId second);
    /// Any operator that has operands.
    TermId make(Operator op, unsigned width, const std::array<TermId, 3>& operands);

    TermId with(Operator op, TermId left, Bits right) {
        return binary(op, left, constant(width(left), right));
    }
    TermId negate(TermId term) { return with(Operator::bit_xor, term, ~Bits{0}); }
    TermId both(TermId left, TermId right) { return binary(Operator::bit_and, left, right); }
    TermId either(TermId left, TermId right) { return binary(Operator::bit_or, left, right); }
    TermId extract(TermId term, unsigned first_bit, unsigned width);
    /// `high` above `low`, which may be 0 for nothing.
    TermId concatenate(TermId low, TermId high);

    /// A term as `base + offset`.
    std::pair<TermId, Bits> split_offset(TermId term) const;

    /// Calls `visit` on the terms under `root` that are not `done`, operands first. `visit` must
    /// make them done. There is no recursion, since a loop can build a very deep term.
    template <class Done, class Visit>
    void walk(TermId root, Done done, Visit visit) const {
        if (done(root)) {
            return;
        }
        std::vector<TermId> stack{root};
        while (!stack.empty()) {
            const TermId id = stack.back();
            const std::size_t depth = stack.size();
            if (!done(id)) {
                for (const TermId child : terms_[id].children()) {
                    if (!done(child)) {
                        stack.push_back(child);
                    }
                }
                if (stack.size() > depth) {
                    continue;
                }
                visit(id);
            }
            stack.pop_back();
        }
    }

    /// For an archive. The binding must name every member.
    template <class Archive>
    void serialize(Archive& archive) {
        auto& [terms, ceilings, table] = *this;
        archive(terms, ceilings, table);
    }

private:
    TermId intern(const Term& term);
    TermId simplify_with_constant(Operator op, TermId left, Bits right);
    TermId simplify_equal(TermId left, TermId right);
    TermId simplify_less(Operator op, TermId left, TermId right) const;
    TermId simplify_shift(TermId left, Bits places);
    Bits find_ceiling(const Term& term) const;

    std::vector<Term> terms_;
    /// By term: no value of it is higher, as an unsigned number.
    std::vector<Bits> ceilings_;
    InternTable table_;
};

/// The value of a term that has operands, given theirs.
Bits evaluate(const Terms& terms, const Term& term, const std::array<Bits, 3>& operands);

}  // namespace plait::runtime
