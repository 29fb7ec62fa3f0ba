#include "encoder/problem/iterations.hpp"

#include <algorithm>

namespace plait::encoder {

Iterations::Iterations(const EventGraph& graph, const Layout& layout, Terms& terms)
    : graph_(graph),
      layout_(layout),
      terms_(terms),
      latched_(graph.context_limit()),
      starts_(graph.context_limit()),
      is_cyclic_(graph.context_limit()) {
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        if (graph[id].operation.kind == EventKind::latch) {
            latched_[graph[id].context] = graph[id].context;
            is_cyclic_[graph[id].context] = graph[id].operation.cyclic;
        }
    }
    for (ContextId context = 1; context < graph.context_limit(); ++context) {
        if (latched_[context] == 0) {
            latched_[context] = latched_[graph.context(context).parent];
        }
    }
}

template <class Visit>
void Iterations::for_each_open(Visit visit) const {
    for (ContextId iteration = latched_[context_]; iteration != 0;
         iteration = latched_[graph_.context(iteration).parent]) {
        visit(iteration);
    }
}

bool Iterations::enter(NodeId node) {
    context_ = graph_[node].context;
    bool begins = false;
    for_each_open([&](ContextId iteration) {
        if (starts_[iteration].position == none) {
            starts_[iteration].position = layout_.position(node);
            begins = true;
        }
    });
    return begins;
}

void Iterations::begin_at(StepId step) {
    for_each_open([&](ContextId iteration) {
        starts_[iteration].step = std::min(starts_[iteration].step, step);
    });
}

void Iterations::forget_finished(Path& path) const {
    for (auto* map : {&path.changed, &path.blocks}) {
        for (auto entry = map->begin(); entry != map->end();) {
            entry = graph_.is_within(context_, entry->first) ? entry + 1 : map->erase(entry);
        }
    }
}

bool Iterations::began_in(const runtime::GraphObject* object, ContextId iteration) const {
    return object != nullptr && graph_.is_within(object->birth, iteration);
}

bool Iterations::is_watching(const Path& path, const runtime::GraphObject* object) const {
    bool watching = false;
    for_each_open([&](ContextId iteration) {
        const auto found = path.changed.find(iteration);
        watching |= (found == path.changed.end() || found->second != Terms::yes) &&
                    !began_in(object, iteration);
    });
    return watching;
}

void Iterations::add_change(Path& path, ContextId iteration, TermId condition) {
    if (condition != Terms::no) {
        TermId& changed = path.changed.try_emplace(iteration, Terms::no).first->second;
        changed = terms_.either(changed, condition);
    }
}

void Iterations::note_change(Path& path, TermId condition, const runtime::GraphObject* object) {
    for_each_open([&](ContextId iteration) {
        if (!began_in(object, iteration)) {
            add_change(path, iteration, condition);
        }
    });
}

void Iterations::note_draft(Path& path, TermId condition, const runtime::GraphObject* object) {
    const ContextId innermost = graph_.iteration_of(context_);
    for_each_open([&](ContextId iteration) {
        if (began_in(object, iteration)) {
            return;
        }
        if (TermId& has_drafts = starts_[iteration].has_drafts; iteration == innermost) {
            has_drafts = terms_.either(has_drafts, condition);
        } else {
            add_change(path, iteration, condition);
        }
    });
}

void Iterations::note_publication(Path& path, TermId condition) {
    for_each_open([&](ContextId iteration) {
        add_change(path, iteration, terms_.both(condition, starts_[iteration].has_drafts));
    });
}

void Iterations::count_blocks(Path& path, ContextId iteration, int change) {
    TermId& count =
        path.blocks.try_emplace(iteration, terms_.constant(position_width, 0)).first->second;
    count = terms_.with(Operator::add, count, static_cast<Bits>(change));
}

void Iterations::note_allocation(Path& path) {
    for_each_open([&](ContextId iteration) { count_blocks(path, iteration, 1); });
}

void Iterations::note_free(Path& path, const runtime::GraphObject& object, bool is_lent) {
    note_change(path, Terms::yes, &object);
    for_each_open([&](ContextId iteration) {
        const int change =
            (is_lent && is_cyclic_[iteration]) - (object.kind == runtime::ObjectKind::heap);
        if (change != 0 && began_in(&object, iteration)) {
            count_blocks(path, iteration, change);
        }
    });
}

void Iterations::note_meeting(Path& path) {
    for_each_open([&](ContextId iteration) {
        if (is_cyclic_[iteration]) {
            count_blocks(path, iteration, 1);
        }
    });
}

TermId Iterations::leaves_something(const Path& path) {
    const auto blocks = path.blocks.find(context_);
    return blocks != path.blocks.end() ? terms_.with(Operator::not_equal, blocks->second, 0)
                                       : Terms::no;
}

void Iterations::note_release(Path& path, TermId acquisition) {
    note_publication(path, Terms::yes);
    for_each_open([&](ContextId iteration) {
        add_change(
            path, iteration,
            terms_.with(Operator::unsigned_at_most, acquisition, starts_[iteration].position));
    });
}

TermId Iterations::has_changed(const Path& path) {
    const auto found = path.changed.find(context_);
    TermId changed = terms_.either(found != path.changed.end() ? found->second : Terms::no,
                                   leaves_something(path));
    const TermId start = terms_.constant(position_width, starts_[context_].position);
    for (const auto& [mutex, acquisition] : path.held) {
        changed =
            terms_.either(changed, terms_.binary(Operator::unsigned_less, start, acquisition));
    }
    return changed;
}

}  // namespace plait::encoder
