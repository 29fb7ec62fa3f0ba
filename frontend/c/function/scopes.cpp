#include "frontend/c/function/scopes.hpp"

#include <utility>

namespace plait::frontend {

Scopes::Scopes(Builder& builder) : builder_(builder) {
    open(Kind::block);
}

Scopes::Id Scopes::open(Kind kind) {
    Scope scope{.parent = current_, .kind = kind, .start = builder_.position()};
    if (kind == Kind::entered_block) {
        scope.entrance = make_entrance();
        scope.start = {scope.entrance->start, 0};
    }
    scopes_.push_back(std::move(scope));
    current_ = scopes_.size() - 1;
    return current_;
}

Scopes::Entrance Scopes::make_entrance() {
    Entrance entrance{builder_.variable(32),
                      builder_.new_block(),
                      builder_.new_block(),
                      builder_.module().derive_origin(builder_.origin(), SiteKind::other, {}),
                      {builder_.new_block()}};
    builder_.assign(entrance.selector, constant(32, 0));
    builder_.fall_into(entrance.start);
    builder_.jump(entrance.dispatch);
    builder_.enter(entrance.landings.front());
    return entrance;
}

BlockId Scopes::route_through(Id scope, BlockId landing) {
    std::optional<Entrance>& entrance = scopes_[scope].entrance;
    if (!entrance || scopes_[scope].objects.empty()) {
        return landing;
    }
    builder_.assign(entrance->selector, constant(32, entrance->landings.size()));
    entrance->landings.push_back(landing);
    return entrance->start;
}

void Scopes::dispatch(const Entrance& entrance) {
    builder_.set_origin(entrance.origin);
    builder_.enter(entrance.dispatch);
    for (std::size_t number = 1; number < entrance.landings.size(); ++number) {
        builder_.choose(builder_.binary(PLAIT_EQ, entrance.selector, number),
                        [&] { builder_.jump(entrance.landings[number]); });
    }
    builder_.jump(entrance.landings.front());
}

void Scopes::end(Id scope, bool ends_objects) {
    const Origin origin = builder_.origin();
    // A copy, because lowering the cleanup may open scopes.
    if (const std::function<void()> cleanup = scopes_[scope].cleanup) {
        cleanup();
    }
    Module& module = builder_.module();
    const std::vector<Object>& objects = scopes_[scope].objects;
    for (auto object = objects.rbegin(); ends_objects && object != objects.rend(); ++object) {
        builder_.set_origin(
            module.derive_origin(origin, SiteKind::object, module.origins[object->origin].text));
        builder_.emit({.op = Op::local_end, .operands = {object->address}});
    }
    builder_.set_origin(origin);
    for (const Value& variable : scopes_[scope].registers) {
        builder_.assign(variable, constant(variable.width, 0));
    }
}

void Scopes::unwind(Id scope, bool ends_objects) {
    for (Id inner = current_; inner != scopes_[scope].parent; inner = scopes_[inner].parent) {
        end(inner, ends_objects);
    }
}

void Scopes::close(Id scope) {
    unwind(scope);
    forget(scope);
}

Scopes::Id Scopes::owner(Lifetime lifetime) {
    Id scope = current_;
    bool at_start = lifetime != Lifetime::declaration;
    for (;; scope = scopes_[scope].parent) {
        switch (scopes_[scope].kind) {
            case Kind::block: return at_start ? scope : open(Kind::declaration);
            case Kind::block_with_labels:
            case Kind::entered_block: return scope;
            case Kind::switch_body: at_start = true; break;
            case Kind::full_expression:
                if (lifetime == Lifetime::full_expression) {
                    return scope;
                }
                break;
            case Kind::declaration: break;
        }
    }
}

Value Scopes::allocate(Lifetime lifetime, std::uint64_t size, unsigned alignment) {
    const Id id = owner(lifetime);
    Scope& scope = scopes_[id];
    const Value address = builder_.begin_local_at(scope.start, size, alignment);
    ++scope.start.index;
    scope.objects.push_back({address, builder_.origin()});
    return address;
}

Value Scopes::allocate_here(Value size, unsigned alignment) {
    const Value address = builder_.emit(
        {.op = Op::local_begin, .operands = {size}, .code = alignment}, address_width);
    const Id id = open(Kind::declaration);
    scopes_[id].objects.push_back({address, builder_.origin()});
    return address;
}

void Scopes::clear_on_exit(Value variable) {
    Id block = current_;
    while (scopes_[block].kind == Kind::declaration) {
        block = scopes_[block].parent;
    }
    // The function's own block is passed only once.
    if (scopes_[block].kind != Kind::block && scopes_[block].parent != outermost) {
        scopes_[block].registers.push_back(variable);
    }
}

void Scopes::defer(std::function<void()> cleanup) {
    const Id id = open(Kind::declaration);
    scopes_[id].cleanup = std::move(cleanup);
}

Scopes::Target Scopes::new_target() {
    destinations_.push_back({builder_.new_block()});
    return destinations_.size() - 1;
}

void Scopes::arrive_at(Target target, bool is_landmark) {
    destinations_[target].scope = current_;
    if (is_landmark) {
        builder_.fall_into_landmark(destinations_[target].block);
    } else {
        builder_.fall_into(destinations_[target].block);
    }
}

void Scopes::jump(Target target, bool ends_objects) {
    jumps_.push_back({builder_.new_block(), current_, target, builder_.origin(), ends_objects});
    builder_.jump(jumps_.back().block);
}

void Scopes::finish() {
    for (const Jump& jump : jumps_) {
        builder_.set_origin(jump.origin);
        builder_.enter(jump.block);
        // A scope's id is above its parent's, so this walks both paths up to where they meet.
        Id kept = destinations_[jump.target].scope;
        std::vector<Id> entered;
        for (Id left = jump.scope; left != kept;) {
            if (left < kept) {
                entered.push_back(kept);
                kept = scopes_[kept].parent;
            } else {
                end(left, jump.ends_objects);
                left = scopes_[left].parent;
            }
        }
        BlockId next = destinations_[jump.target].block;
        for (const Id scope : entered) {
            next = route_through(scope, next);
        }
        builder_.jump(next);
    }
    for (const Scope& scope : scopes_) {
        if (scope.entrance) {
            dispatch(*scope.entrance);
        }
    }
}

}  // namespace plait::frontend
