#include <algorithm>
#include <bit>

#include "encoder/problem/lowering.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::encoder {

/// One load, store or update at one address, on its way to being a step.
struct Lowering::Access {
    /// What a piece held, and which of those bits were undefined.
    struct Content {
        TermId bits;
        TermId undefined;
    };

    Step step;
    Few<Piece, 2> pieces;
    bool is_store = false;
    bool may_write = false;
    /// Whether its write changes anything decides whether some iteration is a stutter.
    bool is_watched = false;

    /// Empty for a store that is not watched.
    Few<Content, 2> old = {};
    /// Those contents, put together.
    TermId value = 0;
    TermId undefined = 0;
    /// The conditions under which it writes, and under which it is a violation.
    TermId writes = Terms::no;
    TermId fails = Terms::no;
};

bool Lowering::lower_access(Path& path, Address address) {
    const auto& event = operation();
    Access access{.step = event_step(),
                  .pieces = memory_.pieces({event.hidden, address, event.size}),
                  .is_store = event.kind == EventKind::store,
                  .may_write = may_write(graph_, node())};
    Step& step = access.step;
    step.location = keeps_old_stores(problem_.settings.model) ? access.pieces[0].cell : none;
    const std::uint32_t round = problem_.order->barriers().round_of(node_);
    if (is_at_barrier(event.kind)) {
        const bool arrives = event.kind == EventKind::barrier_arrive;
        step.order = step.failure_order = arrives ? MemoryOrder::release : MemoryOrder::acquire;
        if (round != none) {
            step.target = round;
            step.kind = arrives ? StepKind::arrive : StepKind::leave;
        }
    }
    if (step.kind == StepKind::leave) {
        append_access(path, std::move(step));
        return true;
    }

    access.is_watched = access.may_write && round == none &&
                        iterations_.is_watching(path, memory_[access.pieces[0].cell].object);
    if (!access.is_store || access.is_watched || may_fill_buffer(access)) {
        read_content(access);
    }
    check_content(access);
    step.enabled = operand(access, event.enabled, Terms::yes);
    access.writes = access.may_write ? operand(access, event.condition, Terms::yes) : Terms::no;
    if (event.hosted) {
        check_host(access, address);
    }
    yield_to_sections(path, access);
    if (access.may_write) {
        write_content(path, access);
    }
    if (round != none) {
        iterations_.note_change(path, Terms::yes);
    } else if (is_atomic(step.order)) {
        iterations_.note_publication(path, access.writes);
    }
    add_footprint(access);

    append_access(path, std::move(step));
    if (!writer_.leave_if(path, access.fails, {GoalKind::violation, node_})) {
        return false;
    }
    if (!access.is_store) {
        path.values = {access.value, access.undefined};
    }
    return true;
}

/// An update's operands mention what it has read at this address.
TermId Lowering::operand(const Access& access, TermId term, TermId absent) {
    if (term == 0) {
        return absent;
    }
    return access.is_store ? translate_(term) : translate_.assuming(node_, access.value, term);
}

void Lowering::read_content(Access& access) {
    for (const auto& [cell, first_bit] : access.pieces) {
        const CellId shadow = memory_[cell].undefined;
        const TermId bits = read(access.step, cell, access.is_store ? none : first_bit);
        const TermId mask =
            shadow != none ? read(access.step, shadow) : terms_.constant(memory_[cell].width, 0);
        access.old.push_back({bits, mask});
        access.value = terms_.concatenate(access.value, bits);
        access.undefined = terms_.concatenate(access.undefined, mask);
    }
}

/// The object must be alive, its pages must allow the access, and the bits that a load or update
/// needs must be defined.
void Lowering::check_content(Access& access) {
    if (const CellId alive = memory_[access.pieces[0].cell].alive; alive != none) {
        access.fails = terms_.negate(read(access.step, alive));
    }
    const auto needed = runtime::access_needed(operation().kind != EventKind::load);
    CellId checked = none;
    for (const Piece& piece : access.pieces) {
        if (const CellId pages = memory_[piece.cell].pages; pages != none && pages != checked) {
            checked = pages;
            access.fails = terms_.either(
                access.fails, terms_.negate(read(access.step, permission(pages, needed))));
        }
    }
    if (!access.is_store) {
        const TermId missing = terms_.both(access.undefined, translate_(operation().required));
        access.fails = terms_.either(access.fails, terms_.with(Operator::not_equal, missing, 0));
    }
}

/// A sleeper on a condition variable goes on, and fails, if that or its page ends under it.
void Lowering::check_host(Access& access, Address key) {
    const runtime::GraphObject& host = graph_.object_at(key);
    Step& step = access.step;
    TermId is_there = Terms::yes;
    if (const CellId alive = memory_.alive_cell(host.address); alive != none) {
        is_there = read(step, alive);
    }
    if (const CellId pages = memory_.pages_at(host, key); pages != none) {
        is_there =
            terms_.both(is_there, read(step, permission(pages, runtime::PageAccess::readable)));
    }
    const TermId ended = terms_.negate(is_there);
    access.fails = terms_.both(ended, terms_.either(access.writes, terms_.negate(step.enabled)));
    step.enabled = terms_.either(step.enabled, ended);
}

/// Under SC an access waits while another thread is in an atomic section. One that conflicts with
/// nothing need not: it could as well have been made before the section began.
void Lowering::yield_to_sections(const Path& path, Access& access) {
    const auto use = mutexes_.find(runtime::section_key);
    if (use == mutexes_.end() || operation().hidden || !is_interleaving(problem_.settings.model)) {
        return;
    }
    const auto conflicts = [&](const Piece& piece) {
        const ThreadId reader = memory_[piece.cell].reader;
        return folder_.is_contended(piece.cell, node_) ||
               (access.may_write && reader != none && reader != node().thread);
    };
    const CellId section = memory_.mutex_cell(use->first);
    if (writer_.is_held(writer_.held(path, section)) == Terms::no &&
        std::ranges::any_of(access.pieces, conflicts) &&
        !is_settled(use->first, use->second, node_)) {
        access.step.enabled = terms_.negate(read(access.step, section));
    }
}

/// Laps could buffer this store without end. But nobody else writes there, so one that leaves the
/// content as it is can be left out.
bool Lowering::may_fill_buffer(const Access& access) const {
    return problem_.has_cycles && access.step.buffered &&
           (access.is_watched || cycles_.contain(node_)) &&
           std::ranges::none_of(access.pieces, [this](const Piece& piece) {
               return folder_.is_contended(piece.cell, node_);
           });
}

TermId Lowering::changes_content(const Access& access, TermId value, TermId undefined) {
    return terms_.either(terms_.binary(Operator::not_equal, access.value, value),
                         terms_.binary(Operator::not_equal, access.undefined, undefined));
}

void Lowering::write_content(Path& path, Access& access) {
    const auto& event = operation();
    const TermId value = operand(access, event.value, 0);
    const TermId undefined = operand(access, event.undefined, terms_.constant(8 * event.size, 0));
    const bool may_skip = may_fill_buffer(access);
    const TermId matters = may_skip ? changes_content(access, value, undefined) : Terms::yes;
    // Definedness does not ask about the value, which slicing may then drop.
    const TermId defines =
        may_skip ? terms_.binary(Operator::not_equal, access.undefined, undefined) : Terms::yes;
    for (std::size_t index = 0; index < access.pieces.size(); ++index) {
        const auto [cell, first_bit] = access.pieces[index];
        const auto write_part = [&](CellId target, TermId whole, TermId needed,
                                    TermId Access::Content::* old) {
            const Write part{target, terms_.extract(whole, first_bit, memory_[cell].width),
                             access.writes};
            write(access.step, target, part.value, part.condition);
            if (needed != Terms::yes) {
                access.step.writes.back().condition = needed;
            }
            if (access.is_watched) {
                note_write(path, access.old[index].*old, part, access.step.buffered);
            }
        };
        write_part(cell, value, matters, &Access::Content::bits);
        if (memory_[cell].undefined != none) {
            write_part(memory_[cell].undefined, undefined, defines, &Access::Content::undefined);
        }
    }
}

void Lowering::note_write(Path& path, TermId old, const Write& written, bool buffered) {
    // A buffered store of the value that is there can still overwrite another thread's later.
    const TermId differs =
        (buffered && folder_.is_contended(written.cell, node_)) || lessons_.changing.contains(node_)
            ? Terms::yes
            : terms_.binary(Operator::not_equal, old, written.value);
    const runtime::GraphObject* object = memory_[written.cell].object;
    if (operation().draft && problem_.spares_drafts) {
        iterations_.note_draft(path, differs, object);
    } else {
        iterations_.note_change(path, terms_.both(written.condition, differs), object);
    }
}

/// A load that no other thread's store is concurrent with neither races nor synchronises.
void Lowering::add_footprint(Access& access) {
    const auto is_contended = [this](CellId cell) {
        return cell != none && folder_.is_contended(cell, node_);
    };
    const CellId first = access.pieces[0].cell;
    if (!access.may_write && !is_contended(memory_[first].alive) &&
        std::ranges::none_of(access.pieces, is_contended, &Piece::cell)) {
        return;
    }
    Footprint& footprint = access.step.footprint;
    footprint = {first, static_cast<std::uint32_t>(access.pieces.size()), !access.is_store,
                 access.writes};
    if (access.step.kind != StepKind::access) {
        return;
    }
    if (operation().kind == EventKind::barrier_arrive) {
        constexpr unsigned first_bit =
            std::countr_zero(static_cast<std::uint64_t>(runtime::barrier_round));
        footprint.round = terms_.extract(access.value, first_bit, round_number_width);
        // The departure follows at once.
        rounds_joined_[node().edges[0].target] = footprint.round;
    } else if (operation().kind == EventKind::barrier_leave) {
        footprint.round = rounds_joined_.at(node_);
    }
}

}  // namespace plait::encoder
