#include "runtime/protocol/channel.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <functional>

#include "runtime/graph/event_graph.hpp"

namespace plait::runtime {
namespace {

template <class Item, std::size_t Capacity>
void fill(Column<Item, Capacity>& column, std::initializer_list<Item> items) {
    std::ranges::copy(items, column.items.begin());
    column.size = items.size();
}

/// The main thread reads a byte at address 8, and branches on whether it is 8.
void record_small_run(Channel& channel) {
    channel.post({});
    TraceArea& area = channel.area();
    area.outcome.ending = Ending::completed;
    fill(area.contexts, {{}, {0, 0, ContextKind::thread, 0}});
    fill(area.terms, {{},
                      {Operator::constant, 8, {}, 8},
                      {Operator::variable, 8, {0, value_result}, 0},
                      {Operator::equal, 1, {1, 2}, 0}});
    fill(area.events, {{}, {}});
    for (SiteId site = 0; site < 2; ++site) {
        EventRecord& event = area.events.items[site];
        event.context = 1;
        event.site = site;
        event.operation.kind = site == 0 ? EventKind::load : EventKind::branch;
        event.operation.subject = site == 0 ? 1 : 3;
    }
    fill(area.objects, {{}});
    fill(area.remarks, {{}});
    fill(area.passed, {{.kind = ViolationKind::data_race, .culprit = {}, .rival = Remark{}}});
}

TEST(Channel, PassesOnASoundTrace) {
    Channel channel;
    record_small_run(channel);
    EventGraph graph;
    graph.merge(channel.trace());
    EXPECT_EQ(graph.node_limit(), 3);
}

TEST(Channel, RefusesADamagedTrace) {
    Channel channel;
    TraceArea& area = channel.area();
    EventRecord& event = area.events.items[1];
    TermRecord& term = area.terms.items[3];
    auto* rival = reinterpret_cast<unsigned char*>(&area.passed.items[0].rival);
    const std::vector<std::function<void()>> damages{
        [&] { area.events.size = ~std::size_t{0}; },
        [&] { area.contexts.size = 0; },
        [&] { area.outcome.text.fill('x'); },
        [&] { area.outcome.violation = ViolationKind{99}; },
        [&] { area.outcome.ending = Ending::diverged, area.remarks.size = 0; },
        [&] { area.contexts.items[1].parent = 1; },
        [&] { term.operands[0] = 3; },
        [&] { term.operands[1] = 0; },
        [&] { term.op = Operator{99}; },
        [&] { term.width = 8; },
        [&] { area.terms.items[1].width = 16; },
        [&] { area.terms.items[2].operands[0] = 2; },
        [&] { event.operation.value = 4; },
        [&] { event.operation.size = 17; },
        [&] { event.context = 2; },
        [&] { event.thread = limits::threads; },
        [&] { event.first_operand = ~0U, event.operand_count = 1; },
        [&] { event.operation.kind = EventKind::join, event.address = limits::threads; },
        [&] { event.operation.kind = EventKind::commit, event.issue = 1; },
        [&] { event.operation.order = MemoryOrder{9}; },
        [&] { event.operation.cut_reason = CutReason{9}; },
        [&] { std::memset(&event.wrote, 2, 1); },
        [&] { std::memset(&event.operation.draft, 2, 1); },
        [&] { rival[sizeof(Remark)] = 2; },
        [&] { area.objects.items[0].birth = 2; },
        [&] { area.remarks.items[0].event = 2; },
    };
    for (std::size_t index = 0; index < damages.size(); ++index) {
        record_small_run(channel);
        damages[index]();
        EXPECT_THROW(channel.trace(), DamagedTrace) << index;
    }
}

TEST(Channel, DropsTheHalfWrittenTraceOfALostRun) {
    Channel channel;
    record_small_run(channel);
    channel.area().outcome.ending = Ending::lost;
    EXPECT_EQ(channel.trace().events.size(), 2);
    channel.area().terms.size = 3;
    EXPECT_EQ(channel.trace().events.size(), 0);
}

}  // namespace
}  // namespace plait::runtime
