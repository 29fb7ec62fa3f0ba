#pragma once

#include <stdexcept>
#include <vector>

#include "runtime/graph/event_graph.hpp"

namespace plait::runtime {

/// Writes the trace of a run by hand. Events are named by their sites, from 1, and go to the thread
/// that `begin` named last. Merging does not care how threads interleave, so they need not.
class TraceBuilder {
public:
    static constexpr unsigned word_bytes = 4;
    static constexpr unsigned word_bits = 8 * word_bytes;
    /// Words of one global, which start as 0.
    static constexpr Address x = 0x1000;
    static constexpr Address y = x + word_bytes;
    static constexpr Address barrier = 0x2000;

    TraceBuilder() {
        objects_.push_back({x, 2 * word_bytes, ObjectKind::global, false, 0, 0, {}, {}});
        initials_ = {{x, 0xff, false, 0, 0}, {barrier, 0xffff, true, 0, 0}};
    }

    void set_initial(Address address, Bits value) {
        initials_.push_back({address, (1U << word_bytes) - 1, false, value, 0});
    }

    TraceTerm constant(Bits bits, unsigned width = word_bits) {
        return add_term({Operator::constant, static_cast<std::uint8_t>(width), {}, bits});
    }

    TraceTerm plus(TraceTerm term, Bits bits) {
        return add_term({Operator::add, word_bits, {term, constant(bits)}, 0});
    }

    void begin(ThreadId thread) {
        thread_ = thread;
        context_ = 0;
        enter(ContextKind::thread, 0, thread);
        add(0, EventKind::start);
    }

    void end() { add(0, EventKind::end).ordinal = 1; }

    void enter(ContextKind kind, SiteId site, std::uint64_t index = 0) {
        contexts_.push_back({context_, site, kind, index});
        context_ = static_cast<TraceContext>(contexts_.size() - 1);
    }

    void leave() { context_ = contexts_[context_].parent; }

    /// The reference lasts until the next event.
    EventRecord& add(SiteId site, EventKind kind) {
        EventRecord& event = events_.emplace_back();
        event.operation.kind = kind;
        event.thread = thread_;
        event.context = context_;
        event.site = site;
        return event;
    }

    void create(SiteId site, ThreadId child) { add_at(site, EventKind::create, child); }
    void join(SiteId site, ThreadId child) { add_at(site, EventKind::join, child); }
    /// An event that does nothing.
    void pass(SiteId site) { add(site, EventKind::fence); }

    TraceTerm load(SiteId site, Address address, Bits found = 0) {
        add_access(site, EventKind::load, address).read = found;
        return latest_result();
    }

    /// Through a pointer that may differ between runs.
    void load_via(SiteId site, TraceTerm pointer, Address address) {
        add_access(site, EventKind::load, address).operation.subject = pointer;
    }

    void store(SiteId site, Address address, Bits value) {
        store(site, address, constant(value), value);
    }

    void store(SiteId site, Address address, TraceTerm term, Bits value) {
        write(add_access(site, EventKind::store, address), term, value);
    }

    void fetch_add(SiteId site, Address address, Bits addend, Bits found = 0) {
        EventRecord& event = add_access(site, EventKind::update, address);
        event.read = found;
        write(event, plus(latest_result(), addend), found + addend);
    }

    void branch(SiteId site, TraceTerm condition, Bits direction) {
        EventRecord& event = add(site, EventKind::branch);
        event.operation.subject = condition;
        event.read = direction;
    }

    void merge(SiteId site, const std::vector<OperandRecord>& phis = {}) {
        add_operands(add(site, EventKind::merge), phis);
    }

    void latch(SiteId site, bool goes_on) { add(site, EventKind::latch).read = goes_on; }

    void apply(SiteId site, std::uint32_t function, OperandRecord argument, Bits result) {
        EventRecord& event = add(site, EventKind::apply);
        event.operation.function = function;
        event.read = result;
        add_operands(event, {argument});
    }

    /// The arrival has ordinal 0, and the departure 1.
    void wait_at_barrier(SiteId site, std::uint32_t count) {
        for (const EventKind kind : {EventKind::barrier_arrive, EventKind::barrier_leave}) {
            EventRecord& event = add_at(site, kind, barrier);
            event.ordinal = kind == EventKind::barrier_leave ? 1 : 0;
            event.operation.hidden = true;
            event.operation.size = sizeof(Bits);
            event.operation.barrier_count = count;
        }
    }

    /// Valid until the builder changes.
    Trace trace() const {
        Trace view{};
        view.contexts = contexts_;
        view.terms = terms_;
        view.events = events_;
        view.operands = operands_;
        view.objects = objects_;
        view.initials = initials_;
        return view;
    }

private:
    TraceTerm add_term(const TermRecord& record) {
        terms_.push_back(record);
        return static_cast<TraceTerm>(terms_.size() - 1);
    }

    TraceTerm latest_result() {
        const auto event = static_cast<TraceEvent>(events_.size() - 1);
        return add_term({Operator::variable, word_bits, {event, value_result}, 0});
    }

    EventRecord& add_at(SiteId site, EventKind kind, Address address) {
        EventRecord& event = add(site, kind);
        event.operation.subject = constant(address, 64);
        event.address = address;
        return event;
    }

    EventRecord& add_access(SiteId site, EventKind kind, Address address) {
        EventRecord& event = add_at(site, kind, address);
        event.operation.size = word_bytes;
        return event;
    }

    void write(EventRecord& event, TraceTerm term, Bits value) {
        event.operation.value = term;
        event.operation.condition = constant(1, 1);
        event.wrote = true;
        event.written = value;
    }

    void add_operands(EventRecord& event, const std::vector<OperandRecord>& operands) {
        event.first_operand = static_cast<std::uint32_t>(operands_.size());
        event.operand_count = static_cast<std::uint32_t>(operands.size());
        operands_.insert(operands_.end(), operands.begin(), operands.end());
    }

    std::vector<ContextRecord> contexts_ = std::vector<ContextRecord>(1);
    std::vector<TermRecord> terms_ = std::vector<TermRecord>(1);
    std::vector<EventRecord> events_;
    std::vector<OperandRecord> operands_;
    std::vector<ObjectRecord> objects_;
    std::vector<InitialRecord> initials_;
    ThreadId thread_ = 0;
    TraceContext context_ = 0;
};

/// The first node of a site.
inline NodeId node_at(const EventGraph& graph, SiteId site) {
    for (NodeId id = 1; id < graph.node_limit(); ++id) {
        if (graph[id].site == site) {
            return id;
        }
    }
    throw std::logic_error("no run has been to this site");
}

}  // namespace plait::runtime
