#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

/// The lifetimes of one function's objects in memory. Scopes form a tree, in which each such
/// declaration opens one more; a jump ends what lies between it and its target's ancestors.
class Scopes {
public:
    using Id = unsigned;
    /// Something to jump to.
    using Target = unsigned;

    enum class Kind : std::uint8_t {
        block,
        /// A jump may skip or repeat a declaration, so all its objects begin at its start.
        block_with_labels,
        /// The same, and a jump from outside may land in it. Such a jump goes by way of its start.
        entered_block,
        /// Only jumps enter it, so its objects begin with the switch statement.
        switch_body,
        full_expression,
        declaration,
    };
    enum class Lifetime : std::uint8_t { declaration, block, full_expression };

    explicit Scopes(Builder& builder);

    Id open(Kind kind);
    /// Ends everything from the current scope out to `scope`, but stays in the current one.
    void unwind(Id scope, bool ends_objects = true);
    /// Continues outside `scope`, and ends nothing.
    void forget(Id scope) { current_ = scopes_[scope].parent; }
    void close(Id scope);

    /// The builder's origin names the object.
    Value allocate(Lifetime lifetime, std::uint64_t size, unsigned alignment);
    Value allocate_here(Value size, unsigned alignment);
    /// Where a jump can skip a register's declaration, clears it on every way out of its block, so
    /// that the next pass does not see the value of this one.
    void clear_on_exit(Value variable);
    /// Runs on every way out of the current block.
    void defer(std::function<void()> cleanup);

    Target new_target();
    /// Continues at `target`, which belongs to the current scope.
    void arrive_at(Target target, bool is_landmark = false);
    void jump(Target target, bool ends_objects = true);
    /// Fills in the jumps. Only now are all labels and compound literals known.
    void finish();

    static constexpr Id outermost = 0;

private:
    struct Object {
        Value address;
        Origin origin = 0;
    };
    /// The start of an entered block. Its objects begin in `start`, and `dispatch` then goes to
    /// the landing that `selector` names; the first landing is the block's first statement.
    struct Entrance {
        Value selector;
        BlockId start = none;
        BlockId dispatch = none;
        Origin origin = 0;
        std::vector<BlockId> landings = {};
    };
    struct Scope {
        Id parent = none;
        Kind kind = Kind::block;
        Builder::Position start;
        std::vector<Object> objects = {};
        std::vector<Value> registers = {};
        std::function<void()> cleanup = {};
        std::optional<Entrance> entrance = {};
    };
    struct Destination {
        BlockId block = 0;
        Id scope = outermost;
    };
    struct Jump {
        BlockId block = 0;
        Id scope = outermost;
        Target target = 0;
        Origin origin = 0;
        bool ends_objects = true;
    };

    Id owner(Lifetime lifetime);
    void end(Id scope, bool ends_objects);
    Entrance make_entrance();
    /// Returns where to jump, so as to reach `landing` with the objects of `scope` begun.
    BlockId route_through(Id scope, BlockId landing);
    void dispatch(const Entrance& entrance);

    Builder& builder_;
    std::vector<Scope> scopes_;
    std::vector<Destination> destinations_;
    std::vector<Jump> jumps_;
    Id current_ = none;
};

}  // namespace plait::frontend
