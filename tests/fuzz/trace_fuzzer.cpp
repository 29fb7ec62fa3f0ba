// Reads runs from a channel that holds any bytes, and merges them into one graph.
#include "runtime/graph/event_graph.hpp"
#include "tests/fuzz/recording.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace plait::runtime;
    static Channel channel;
    EventGraph graph;
    RunRequest request;
    try {
        for (std::string_view rest(bytes, size); !rest.empty();) {
            channel.post(request);
            plait::fuzz::play_back(rest, channel.area());
            const Trace trace = channel.trace();
            if (trace.outcome.ending == Ending::lost) {
                break;
            }
            graph.merge(trace);
            request.schedule = schedule_of(request, trace);
        }
    } catch (const DamagedTrace&) {
        return 0;
    } catch (const Contradiction& contradiction) {
        graph.call_chain(contradiction.context, contradiction.site);
    }
    return 0;
}
