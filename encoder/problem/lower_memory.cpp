#include <algorithm>
#include <stdexcept>

#include "encoder/problem/lowering.hpp"
#include "runtime/hooks.h"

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

void Lowering::note_write(Path& path, CellId cell, TermId old, const Write& written,
                          bool buffered) {
    // A buffered store of the value that is there can still overwrite another thread's later.
    const TermId differs = buffered && folder_.is_contended(cell, node_)
                               ? Terms::yes
                               : terms_.binary(Operator::not_equal, old, written.value);
    if (operation().draft && problem_.spares_drafts) {
        iterations_.note_draft(path, differs, memory_[cell].object);
    } else {
        iterations_.note_change(path, terms_.both(written.condition, differs),
                                memory_[cell].object);
    }
}

void Lowering::append_access(Path& path, Step step) {
    const bool orders = problem_.settings.races &&
                        (operation().kind == EventKind::fence || step.footprint.cell_count != 0);
    step.mutexes = surely_held(path);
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

bool Lowering::lower_access(Path& path, Address address) {
    const auto& access = operation();
    const bool is_store = access.kind == EventKind::store;
    const auto pieces = memory_.pieces({access.hidden, address, access.size});
    const MappedCell first = {.object = memory_[pieces[0].cell].object,
                              .alive = memory_[pieces[0].cell].alive};
    const std::uint32_t round = problem_.order->barriers().round_of(node_);
    Step step;
    if (buffers_stores()) {
        step.drains = access.drains;
        step.buffered = is_store && !access.drains && !access.hidden;
    }
    if (round != none) {
        step.target = round;
        step.kind = access.kind == EventKind::barrier_arrive ? StepKind::arrive : StepKind::leave;
        if (step.kind == StepKind::leave) {
            append_access(path, std::move(step));
            return true;
        }
    }

    const bool writes = may_write(graph_, node());
    const bool watched = writes && iterations_.is_watching(path, first.object);
    TermId value = 0;
    TermId undefined = 0;
    Few<std::pair<TermId, TermId>, 2> old;
    if (!is_store || watched) {
        for (const auto& [cell, first_bit] : pieces) {
            const CellId shadow = memory_[cell].undefined;
            const TermId bits = read(step, cell, is_store ? none : first_bit);
            const TermId mask =
                shadow != none ? read(step, shadow) : terms_.constant(memory_[cell].width, 0);
            old.emplace_back(bits, mask);
            value = terms_.concatenate(value, bits);
            undefined = terms_.concatenate(undefined, mask);
        }
    }
    TermId fails = first.alive != none ? terms_.negate(read(step, first.alive)) : Terms::no;
    if (!is_store) {
        const TermId missing = terms_.both(undefined, translate_(access.required));
        fails = terms_.either(fails, terms_.with(Operator::not_equal, missing, 0));
    }

    // An update's operands mention what it has read at this address.
    const auto operand = [&](TermId term, TermId absent) {
        return term == 0  ? absent
               : is_store ? translate_(term)
                          : translate_.assuming(node_, value, term);
    };
    step.enabled = operand(access.enabled, Terms::yes);
    const TermId condition = writes ? operand(access.condition, Terms::yes) : Terms::no;
    // A sleeper on a condition variable goes on, and fails, if that ends under it.
    if (const CellId host = access.kind == EventKind::update && access.link != 0
                                ? memory_.alive_cell(graph_.object_at(address).address)
                                : none;
        host != none) {
        const TermId ended = terms_.negate(read(step, host));
        fails = terms_.both(ended, terms_.either(condition, terms_.negate(step.enabled)));
        step.enabled = terms_.either(step.enabled, ended);
    }
    if (writes) {
        const TermId written = operand(access.value, 0);
        const TermId written_undefined =
            operand(access.undefined, terms_.constant(8 * access.size, 0));
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            const auto [cell, first_bit] = pieces[index];
            const auto write_part = [&](CellId target, TermId whole, bool is_shadow) {
                const Write part{target, terms_.extract(whole, first_bit, memory_[cell].width),
                                 condition};
                write(step, target, part.value, condition);
                if (watched && round == none) {
                    note_write(path, target, is_shadow ? old[index].second : old[index].first, part,
                               step.buffered);
                }
            };
            write_part(cell, written, false);
            if (memory_[cell].undefined != none) {
                write_part(memory_[cell].undefined, written_undefined, true);
            }
        }
    }
    if (round != none) {
        iterations_.note_change(path, Terms::yes);
    } else if (access.order != PLAIT_PLAIN) {
        iterations_.note_publication(path, condition);
    }

    // A load that no other thread's store is concurrent with neither races nor synchronises.
    if (writes || (first.alive != none && folder_.is_contended(first.alive, node_)) ||
        std::ranges::any_of(
            pieces, [&](const Piece& piece) { return folder_.is_contended(piece.cell, node_); })) {
        step.footprint = {pieces[0].cell, static_cast<std::uint32_t>(pieces.size()), !is_store,
                          condition};
    }
    append_access(path, std::move(step));
    if (!writer_.leave_if(path, fails, {GoalKind::violation, node_})) {
        return false;
    }
    if (!is_store) {
        path.values = {value, undefined};
    }
    return true;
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
    iterations_.note_free(path, *memory_[alive].object);
    append_access(path, std::move(step));
    return writer_.leave_if(path, twice, {GoalKind::violation, node_});
}

}  // namespace plait::encoder
