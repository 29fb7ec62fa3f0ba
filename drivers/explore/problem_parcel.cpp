#include "drivers/explore/problem_parcel.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace cereal {

using namespace plait::encoder;
namespace runtime = plait::runtime;

/// What has no pointers goes as its bytes. The library's own wrappers have their own ways.
template <class Archive, class Value>
    requires plait::search::Plain<Value> && std::is_aggregate_v<Value> && (!std::is_array_v<Value>)
void serialize(Archive& archive, Value& value) {
    archive(binary_data(&value, sizeof value));
}

template <class Archive>
void serialize(Archive& archive, std::optional<runtime::Cut>& cut) {
    archive(binary_data(&cut, sizeof cut));
}

template <class Archive, class Item, std::size_t Inline>
void serialize(Archive& archive, boost::container::small_vector<Item, Inline>& items) {
    size_type size = items.size();
    archive(size);
    items.resize(size);
    for (Item& item : items) {
        archive(item);
    }
}

// A binding must name every member, so none can be added and left out here.
// NOLINTNEXTLINE(cppcoreguidelines-macro-usage)
#define PLAIT_MEMBERS(Type, ...)                    \
    template <class Archive>                        \
    void serialize(Archive& archive, Type& whole) { \
        auto& [__VA_ARGS__] = whole;                \
        archive(__VA_ARGS__);                       \
    }

PLAIT_MEMBERS(runtime::Edge, direction, target, arguments, cut)
PLAIT_MEMBERS(runtime::Node, operation, thread, context, site, ordinal, edges, addresses, arguments)
PLAIT_MEMBERS(runtime::Writes, values, undefined)
PLAIT_MEMBERS(Transfer, value, target, arguments)
PLAIT_MEMBERS(RaceGoal, goal, sides)
PLAIT_MEMBERS(Step, kind, node, target, transaction, commits, reads, writes, enabled, order,
              failure_order, buffered, drains, footprint, exposure, location, is_early, overwrites,
              mutexes, keeps_locked, tolerated, may_race, only_races, known_wait, steers,
              keeps_transaction, selector, mirrors_event, representatives, guards, parameters, next)
PLAIT_MEMBERS(Move, step, commits, values, writes, lag)
PLAIT_MEMBERS(Witness, moves, goals, is_trapped)

/// The first three follow from the graph.
template <class Archive>
void serialize(Archive& archive, Problem& problem) {
    auto& [graph, layout, order, settings, spares_drafts, has_cycles, terms, variable_count,
           threads, cells, mutex_count, locations, goals, deadlock, races, follows_happens_before,
           ghosts_steer, bounds, bounds_to_raise, busy_waits, longest_loop] = problem;
    archive(settings, spares_drafts, has_cycles, terms, variable_count, threads, cells, mutex_count,
            locations, goals, deadlock, races, follows_happens_before, ghosts_steer, bounds,
            bounds_to_raise, busy_waits, longest_loop);
}

}  // namespace cereal

namespace plait::drivers {
namespace {

template <class Value>
void save(search::Parcel& parcel, const Value& value) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(value);
    search::put_all(parcel, stream.view());
}

template <class Value>
Value load(search::ParcelReader& reader) {
    std::vector<char> bytes;
    reader.get_all(bytes);
    std::istringstream stream(std::string(bytes.begin(), bytes.end()));
    Value value;
    cereal::BinaryInputArchive{stream}(value);
    return value;
}

}  // namespace

void put_graph(search::Parcel& parcel, const runtime::EventGraph& graph) {
    save(parcel, graph);
}

runtime::EventGraph get_graph(search::ParcelReader& reader) {
    return load<runtime::EventGraph>(reader);
}

void put_problem(search::Parcel& parcel, const encoder::Problem& problem) {
    save(parcel, problem);
}

encoder::Problem get_problem(search::ParcelReader& reader, const runtime::EventGraph& graph,
                             const encoder::Reductions& reductions) {
    auto problem = load<encoder::Problem>(reader);
    problem.graph = &graph;
    problem.layout = std::make_shared<const encoder::Layout>(graph);
    problem.order = std::make_shared<const encoder::StaticOrder>(graph, *problem.layout,
                                                                 reductions.same_barrier_round);
    return problem;
}

void put_witness(search::Parcel& parcel, const encoder::Witness& witness) {
    save(parcel, witness);
}

encoder::Witness get_witness(search::ParcelReader& reader) {
    return load<encoder::Witness>(reader);
}

}  // namespace plait::drivers
