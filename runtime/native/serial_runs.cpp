#include "runtime/native/serial_runs.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <set>

#include "runtime/native/debugging.hpp"
#include "runtime/native/ending.hpp"
#include "runtime/native/machine.hpp"

namespace plait::runtime {

namespace {

using linearizability::CallId;

constexpr std::uint64_t most_serial_runs = 2'000'000;
/// Objects are never made twice, so a child grows with each run.
constexpr unsigned runs_per_child = 2048;
constexpr std::size_t most_decisions = 4096;
constexpr Bits most_alternatives = 256;
constexpr std::size_t longest_sequence = std::size_t{most_callers} * most_calls_each;

constexpr const char* unrepeatable =
    "the same calls, made one at a time, did different things on two structures; make `create` "
    "reset all that the calls use, and return values instead of addresses";

/// Where the children are in the tree of calls and choices. It outlives each of them.
struct SerialProgress {
    struct Decision {
        std::uint32_t taken;
        std::uint32_t alternatives;
    };

    struct Return {
        std::uint32_t position;
        CallId call;
        /// How many decisions the run had made by then.
        std::uint32_t decisions;
        std::int64_t result;
    };

    /// The next run repeats these, and takes the first alternative from there on.
    Column<Decision, most_decisions> decisions;
    /// Of the current run.
    Column<Return, longest_sequence> returns;
    /// How many of those an earlier run has had.
    std::size_t repeated;
    /// The returns that are new, depth first, since the parent last looked.
    Column<Return, runs_per_child * longest_sequence> news;
    std::optional<CallId> pending;
    /// That call has had a spurious failure.
    bool has_been_spurious;
    std::uint64_t runs;
    bool is_done;
    bool has_paused;

    /// Goes on to the next run.
    void advance() {
        while (decisions.size > 0 && ++decisions.items[decisions.size - 1].taken ==
                                         decisions.items[decisions.size - 1].alternatives) {
            --decisions.size;
        }
        is_done = decisions.size == 0;
        repeated = std::ranges::count_if(
            returns.view(), [this](const Return& each) { return each.decisions < decisions.size; });
        ++runs;
    }
};

class SerialRunner {
public:
    SerialRunner(SiteId site, const TestDescription& test, const linearizability::Plan& plan)
        : site_(site),
          test_(test),
          plan_(plan),
          sequences_(plan, most_serial_runs),
          progress_(static_cast<SerialProgress*>(mmap(nullptr, sizeof(SerialProgress),
                                                      PROT_READ | PROT_WRITE,
                                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
        if (progress_ == MAP_FAILED) {
            machine->recorder.end_run(Ending::overflow, "the program ran out of memory");
        }
    }
    SerialRunner(const SerialRunner&) = delete;
    SerialRunner& operator=(const SerialRunner&) = delete;
    ~SerialRunner() { munmap(progress_, sizeof(SerialProgress)); }

    linearizability::SerialHistories run() && {
        while (!progress_->is_done) {
            if (std::max(sequences_.count(), progress_->runs) > most_serial_runs) {
                refuse(site_, fmt::format("the test has over {} sequences of calls and choices; "
                                          "give it fewer threads, calls, operations or arguments",
                                          most_serial_runs));
            }
            const Outcome outcome = run_child();
            take_news();
            if (!progress_->has_paused) {
                settle(outcome);
            }
        }
        for (const auto& [node, stops] : stops_) {
            allow_waits(histories_.nodes[node], stops);
        }
        return std::move(histories_);
    }

    std::uint32_t choose(SiteId site, Bits alternatives, bool is_spurious) {
        if (is_spurious && (!progress_->pending || progress_->has_been_spurious)) {
            return 0;
        }
        if (!progress_->pending) {
            refuse(site, "`create` and `destroy` cannot take inputs; make the choice an operation");
        }
        if (alternatives > most_alternatives) {
            refuse(site, fmt::format("an operation may choose among at most {} values",
                                     most_alternatives));
        }
        const std::uint32_t taken = decide(static_cast<std::uint32_t>(alternatives));
        progress_->has_been_spurious |= is_spurious && taken != 0;
        return taken;
    }

private:
    /// The calls that did not return at one node, in some run.
    struct Stops {
        std::set<CallId> blocked;
        /// In a spin loop, or after a spurious failure. Such a run may only have been unlucky.
        std::set<CallId> spun;
        std::set<CallId> assumed;
    };

    /// A call may block for a bug, as when one before it forgot to unlock. So that is allowed only
    /// if the test expects it, and not where every operation blocks. The threads will then come to
    /// the same place, and be in a deadlock.
    void allow_waits(linearizability::SerialHistories::Node& node, Stops stops) const {
        std::set<std::uint32_t> operations;
        for (const std::set<CallId>* stuck : {&stops.blocked, &stops.spun}) {
            for (const CallId call : *stuck) {
                operations.insert(plan_.calls[call].operation);
            }
        }
        if (node.edges.empty() && operations.size() == test_.operations.size()) {
            return;
        }
        for (const auto& edge : node.edges) {
            stops.spun.erase(edge.call);
            stops.assumed.erase(edge.call);
        }
        stops.blocked.merge(stops.spun);
        stops.blocked.merge(stops.assumed);
        std::ranges::copy_if(stops.blocked, std::back_inserter(node.waiting), [this](CallId call) {
            return test_.operations[plan_.calls[call].operation].may_wait;
        });
    }

    /// What the child writes to the trace is dropped, but for how it ended.
    Outcome run_child() {
        TraceArea& area = machine->recorder.area();
        const auto sizes =
            area.with_columns([](const auto&... columns) { return std::array{columns.size...}; });
        progress_->has_paused = false;
        const pid_t parent = getpid();
        const pid_t child = fork();
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            if (getppid() == parent) {
                run_batch();
            }
            _exit(0);
        }
        if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0)) != child) {
            machine->recorder.end_run(Ending::overflow, "no process could be made for a run");
        }
        area.with_columns(
            [size = sizes.begin()](auto&... columns) mutable { ((columns.size = *size++), ...); });
        return std::exchange(area.outcome, {});
    }

    void run_batch() {
        debugging = machine->detailed = false;
        machine->settings.deadlocks = machine->settings.livelocks = true;
        for (unsigned run = 0; run < runs_per_child && !progress_->is_done; ++run) {
            run_sequence(false);
            progress_->advance();
        }
        progress_->has_paused = true;
    }

    void run_sequence(bool is_traced) {
        const bool has_model = test_.create_model != 0;
        progress_->returns.size = 0;
        progress_->pending.reset();
        decisions_made_ = 0;
        const plait_value subject = invoke(has_model ? test_.create_model : test_.create, {});
        for (std::uint32_t stage = 0; !sequences_.after(stage).empty();) {
            const auto& edges = sequences_.after(stage);
            const auto [id, next] = edges[decide(static_cast<std::uint32_t>(edges.size()))];
            const linearizability::Call& call = plan_.calls[id];
            const TestDescription::Operation& operation = test_.operations[call.operation];
            CallRecord* record = is_traced ? &record_beginning(call) : nullptr;
            progress_->pending = id;
            progress_->has_been_spurious = false;
            const auto result = static_cast<std::int64_t>(
                invoke(has_model ? operation.model : operation.call,
                       {subject, {static_cast<std::uint64_t>(call.argument), 0}})
                    .bits);
            progress_->pending.reset();
            if (record != nullptr) {
                record->has_returned = true;
                record->result = result;
            }
            note_return(id, result);
            stage = next;
        }
        if (!has_model && test_.destroy != 0) {
            invoke(test_.destroy, {subject});
        }
    }

    plait_value invoke(Address function, std::initializer_list<plait_value> arguments) const {
        const plait_value result = __plait_call_indirect(site_, {function, 0})(
            static_cast<unsigned>(arguments.size()), arguments.begin());
        __plait_call_leave();
        return result;
    }

    static CallRecord& record_beginning(const linearizability::Call& call) {
        auto& calls = machine->recorder.area().calls;
        CallRecord record{};
        record.operation = static_cast<std::uint8_t>(call.operation);
        record.has_argument = call.argument != 0;
        record.argument = call.argument;
        record.begin = record.end = no_event;
        return calls.items[machine->recorder.append(calls, record)];
    }

    std::uint32_t decide(std::uint32_t alternatives) {
        auto& decisions = progress_->decisions;
        if (decisions_made_ == decisions.size) {
            if (decisions.full()) {
                refuse(site_, "an operation keeps making choices; bound its loop");
            }
            decisions.items[decisions.size++] = {0, alternatives};
        }
        const SerialProgress::Decision& decision = decisions.items[decisions_made_++];
        if (decision.alternatives != alternatives) {
            refuse(site_, unrepeatable);
        }
        return decision.taken;
    }

    void note_return(CallId call, std::int64_t result) {
        const auto position = static_cast<std::uint32_t>(progress_->returns.size++);
        SerialProgress::Return& entry = progress_->returns.items[position];
        if (position >= progress_->repeated) {
            entry = {position, call, decisions_made_, result};
            progress_->news.items[progress_->news.size++] = entry;
        } else if (entry.result != result || entry.decisions != decisions_made_) {
            refuse(site_, unrepeatable);
        }
    }

    void take_news() {
        for (const SerialProgress::Return& each : progress_->news.view()) {
            path_.resize(each.position + 1);
            path_.push_back(histories_.extend(path_.back(), each.call, each.result));
        }
        progress_->news.size = 0;
    }

    /// A run has ended its child.
    void settle(const Outcome& outcome) {
        const bool blocks = outcome.ending == Ending::violation && is_stuck(outcome.violation);
        if (outcome.ending == Ending::completed) {
            refuse(site_, "an operation ends its thread or the program; make it return");
        }
        if (outcome.ending == Ending::lost) {
            machine->recorder.end_run(Ending::overflow, "the process of a serial run was killed");
        }
        const std::optional<CallId> pending = progress_->pending;
        if (!pending || !(blocks || outcome.ending == Ending::stopped)) {
            // The same ending is now that of the whole run, unless an earlier run was to blame.
            run_sequence(true);
            machine->recorder.area().calls.size = 0;
            refuse(site_, unrepeatable);
        }
        if (progress_->returns.size < progress_->repeated) {
            refuse(site_, unrepeatable);
        }
        Stops& stops = stops_[path_[progress_->returns.size]];
        const bool spins =
            outcome.violation == ViolationKind::livelock || progress_->has_been_spurious;
        std::set<CallId>& stuck = spins ? stops.spun : stops.blocked;
        (blocks ? stuck : stops.assumed).insert(*pending);
        progress_->advance();
    }

    SiteId site_;
    const TestDescription& test_;
    const linearizability::Plan& plan_;
    linearizability::CallSequences sequences_;
    SerialProgress* progress_;
    std::uint32_t decisions_made_ = 0;

    linearizability::SerialHistories histories_;
    /// The nodes that the latest run has been through.
    std::vector<std::uint32_t> path_{0};
    std::map<std::uint32_t, Stops> stops_;
};

SerialRunner* serial_runner = nullptr;

}  // namespace

linearizability::SerialHistories run_serially(SiteId site, const TestDescription& test,
                                              const linearizability::Plan& plan) {
    SerialRunner runner(site, test, plan);
    // These need a trace, and say nothing about what the calls ought to return.
    const Settings settings = machine->settings;
    machine->settings.leaks = machine->settings.reuses_addresses = false;
    machine->settings.allocation_failures = 0;
    serial_runner = &runner;
    linearizability::SerialHistories histories = std::move(runner).run();
    serial_runner = nullptr;
    machine->settings = settings;
    return histories;
}

bool is_running_serially() {
    return serial_runner != nullptr;
}

std::uint32_t choose_serially(SiteId site, Bits alternatives, bool is_spurious) {
    return serial_runner->choose(site, alternatives, is_spurious);
}

void wait_serially(SiteId site) {
    fail(ViolationKind::livelock, site, "no thread can end the wait of a spin loop");
}

void refuse_to_trace(SiteId site) {
    refuse(site,
           "a test of linearizability first makes its calls in one thread, so they cannot create "
           "threads, or keep counting while they wait; give the test a model");
}

}  // namespace plait::runtime
