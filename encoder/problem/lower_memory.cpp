#include <algorithm>
#include <stdexcept>

#include "encoder/problem/lowering.hpp"

namespace plait::encoder {

bool Lowering::lower_addressed(Path& path) {
    const TermId address = translate_(operation().subject);
    if (terms_.is_constant(address)) {
        if (node().addresses.size() != 1 || node().addresses[0] != terms_[address].constant) {
            throw std::logic_error("folding gives an address that runs do not have");
        }
        if (!lower_at(path, node().addresses[0])) {
            return false;
        }
    } else {
        lessons_.varying.insert(node_);
        const std::span<const Address> targets = targets_.of(node_);
        const std::vector<Bits> values(targets.begin(), targets.end());
        std::vector<Path> arms = writer_.branch(path, {.selector = address}, values);
        writer_.end_in_goal(std::move(arms.back()), {GoalKind::address, node_});
        std::vector<Path> survivors;
        for (std::size_t arm = 0; arm < targets.size(); ++arm) {
            if (lower_at(arms[arm], targets[arm])) {
                survivors.push_back(std::move(arms[arm]));
            }
        }
        if (survivors.empty()) {
            return false;
        }
        path = writer_.merge(std::move(survivors));
    }
    translate_.define(node_, std::exchange(path.values, {}));
    return true;
}

bool Lowering::lower_at(Path& path, Address address) {
    if (operation().kind == EventKind::free) {
        return lower_free(path, address);
    }
    if (operation().kind == EventKind::pages) {
        return lower_page_change(path);
    }
    return operation().size != 0 ? lower_access(path, address) : lower_mutex(path, address);
}

TermId Lowering::read(Step& step, CellId cell, std::uint32_t first_bit) {
    const MappedCell& mapped = memory_[cell];
    if (mapped.kind != CellKind::mutex && (reductions_.folding || mapped.stores.empty())) {
        if (const TermId value = folder_.fold(cell, node_); value != 0) {
            return value;
        }
    }
    step.reads.push_back({cell, problem_.fresh_variable(mapped.width), first_bit});
    return step.reads.back().variable;
}

void Lowering::write(Step& step, CellId cell, TermId value, TermId condition) {
    if (memory_[cell].kind != CellKind::mutex) {
        folder_.note_write(cell, node_, value, condition);
    }
    if (condition != Terms::no) {
        step.writes.push_back({cell, value, condition});
    }
}

Step Lowering::event_step() const {
    const auto& event = operation();
    return {.order = event.order,
            .failure_order = event.kind == EventKind::update ? event.failure_order : event.order,
            .buffered = event.buffering == Buffering::buffered,
            .drains = event.buffering == Buffering::drains};
}

void Lowering::append_access(Path& path, Step step) {
    const bool is_weak = keeps_old_stores(problem_.settings.model);
    const bool orders =
        ((problem_.settings.races || is_weak) &&
         (operation().kind == EventKind::fence || step.footprint.cell_count != 0)) ||
        (is_weak && is_atomic(step.order));
    std::ranges::copy(surely_held(path), std::back_inserter(step.mutexes));
    if (step.buffered && !step.reads.empty()) {
        // What the store looks at when it is issued, it reads like a load.
        Step issue{.reads = std::exchange(step.reads, {}), .mutexes = step.mutexes};
        writer_.append(path, std::move(issue));
    }
    if (step.kind != StepKind::access || !step.reads.empty() || !step.writes.empty() ||
        step.may_block() || step.drains || orders) {
        if (step.may_block()) {
            note_waiting(path, step);
        }
        writer_.append(path, std::move(step));
    }
}

/// An alive cell starts as 1, so the step is only there for races.
void Lowering::lower_allocation(Path& path) {
    iterations_.note_allocation(path);
    if (const CellId alive = memory_.allocated_by(node_); alive != none) {
        append_access(path, {.footprint = {alive, 1, false, Terms::yes}});
    }
}

bool Lowering::lower_free(Path& path, Address address) {
    const CellId alive = memory_.alive_cell(address);
    Step step;
    const TermId twice = operation().local ? Terms::no : terms_.negate(read(step, alive));
    write(step, alive, Terms::no);
    step.footprint = {alive, 1, false, Terms::yes};
    iterations_.note_free(path, *memory_[alive].object, lent_objects_.contains(address));
    append_access(path, std::move(step));
    return writer_.leave_if(path, twice, {GoalKind::violation, node_});
}

/// A change of protection races with nothing: an access that it may forbid is a goal anyway.
bool Lowering::lower_page_change(Path& path) {
    const ChangedPages changed = memory_.changed_by(node());
    const MappedCell& first = memory_[changed.first_cell];
    Step step = event_step();
    TermId is_mapped = first.alive != none ? read(step, first.alive) : Terms::yes;
    for (const CellId stretch : changed.stretches) {
        is_mapped =
            terms_.both(is_mapped, read(step, permission(stretch, runtime::PageAccess::reserved)));
    }
    for (const auto& [cell, value] : changed.writes) {
        write(step, cell, terms_.constant(memory_[cell].width, value));
    }
    if (clears(operation().page_change)) {
        step.footprint = {changed.first_cell, changed.cell_count, false, Terms::yes};
    }
    iterations_.note_change(path, Terms::yes, first.object);
    append_access(path, std::move(step));
    return writer_.leave_if(path, terms_.negate(is_mapped), {GoalKind::violation, node_});
}

}  // namespace plait::encoder
