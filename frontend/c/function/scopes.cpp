#include "frontend/c/function/scopes.hpp"

#include <utility>

namespace plait::frontend {

Scopes::Scopes(Builder& builder) : builder_(builder) {
    open(Kind::block);
}

Scopes::Id Scopes::open(Kind kind) {
    scopes_.push_back({.parent = current_, .kind = kind, .start = builder_.position()});
    current_ = scopes_.size() - 1;
    return current_;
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
        const Kind kind = scopes_[scope].kind;
        at_start |= kind == Kind::block_with_labels || kind == Kind::entered_block;
        if (kind == Kind::block || kind == Kind::block_with_labels ||
            (kind == Kind::full_expression && lifetime == Lifetime::full_expression)) {
            return at_start ? scope : open(Kind::declaration);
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
        for (Id left = jump.scope; left != kept;) {
            if (left < kept) {
                kept = scopes_[kept].parent;
            } else {
                end(left, jump.ends_objects);
                left = scopes_[left].parent;
            }
        }
        builder_.jump(destinations_[jump.target].block);
    }
}

}  // namespace plait::frontend
