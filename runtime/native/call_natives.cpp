#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "runtime/linearizability/causal_check.hpp"
#include "runtime/linearizability/monitor.hpp"
#include "runtime/lookup_tables.hpp"
#include "runtime/native/call_natives.hpp"
#include "runtime/native/ending.hpp"
#include "runtime/native/memory.hpp"
#include "runtime/native/serial_runs.hpp"
#include "runtime/protocol/reserved_keys.hpp"

/// The books of a test of linearizability, for the library's linearizable.c.
///
/// Under SC the monitor's state is a hidden cell, which each call updates as it begins and returns.
/// Those updates are relaxed, so they order nothing. Under a weak model even that could order
/// fences, so each call has a cell of its own, which is read after the joins.
namespace plait::runtime {

namespace {

using linearizability::Judgement;
using linearizability::Monitor;
using linearizability::Specification;

constexpr unsigned word_width = 64;
constexpr unsigned column_width = 32;
constexpr std::uint64_t most_causal_orders = 3000;
constexpr const char* smaller_test = "give it fewer threads, calls, operations or arguments";

Value word(std::uint64_t number) {
    return {word_width, number};
}

Access book_cell(SiteId site, unsigned number, CallPart part) {
    return {.spot = {site, number},
            .address = word(call_keys + number),
            .size = word_width / 8,
            .order = MemoryOrder::relaxed,
            .hidden = true,
            .unfenced = true,
            .call_part = part};
}

Access cell_of_call(SiteId site, unsigned caller, unsigned position, CallPart part) {
    return book_cell(site, 1 + caller * most_calls_each + position, part);
}

Access announcement(SiteId site, plait_value address, MemoryOrder order) {
    return {.spot = {site},
            .address = as_address(address),
            .size = sizeof(unsigned),
            .order = order,
            .call_part = CallPart::orders};
}

/// Arithmetic on one table, with terms.
struct TableWords {
    using Word = Value;

    TableName table = 0;

    static Value constant(std::uint64_t number) { return word(number); }
    Value next(const Value& state, const Value& column) const {
        return apply(Operator::lookup, word(table), state + column);
    }
    static Value either(const Value& first, const Value& second) { return first | second; }
    static Value unless_beyond(const Value& state, const Value& follows, unsigned caller,
                               unsigned count) {
        const Value seen = follows & Bits{most_calls_each} * one_call_of(caller);
        return select(apply(Operator::unsigned_at_most, seen, Bits{count} * one_call_of(caller)),
                      state, word(0));
    }
};

using CausalCheck = linearizability::CausalCheck<TableWords>;

class Books {
public:
    TestDescription test;

    void specify(SiteId site) {
        is_causal_ = !is_interleaving(machine->settings.model);
        if (const std::string mistake = test.find_mistake(); !mistake.empty()) {
            refuse(site, mistake);
        }
        if (is_causal_ && test.has_waits()) {
            refuse(site,
                   "an operation may wait for another, which only --model sc can judge; use that, "
                   "or test a form that returns at once");
        }
        const linearizability::Plan plan = test.plan(machine->settings.call_quotas);
        if (is_causal_ && count_orders(plan, most_causal_orders) > most_causal_orders) {
            refuse(site, fmt::format("under a weak memory model the test's calls may have at most "
                                     "{} orders; give it fewer threads or calls",
                                     most_causal_orders));
        }
        machine->recorder.area().test.items[0] = test.record(is_causal_);
        publish();
        specification_ = specification_of(site, plan);
        if (is_causal_) {
            adopt(specification_.table);
            return;
        }
        monitor_ = required(site, build_monitor(specification_, limits::table_entries));
        adopt(monitor_.table);
        machine->hidden_cells[book_cell(site, 0, CallPart::none).address.address()].value =
            monitor_.start;
    }

    /// Each run begins with empty columns, but their items stay.
    void publish() const {
        TraceArea& area = machine->recorder.area();
        area.test.size = 1;
        area.table.size = table_size_;
    }

    bool has_begun() const { return test.threads != 0; }
    bool is_causal() const { return is_causal_; }

    std::size_t call_count(unsigned caller) const {
        return caller < plan().callers() ? plan().menus[caller].size() : 0;
    }
    const linearizability::Menu& menu(unsigned caller) const {
        return plan().menu(caller, returned_);
    }
    const linearizability::Call& call(unsigned caller, std::size_t choice) const {
        return plan().calls[menu(caller)[choice]];
    }

    unsigned current_caller() const {
        const auto calls = machine->recorder.area().calls.view();
        const auto own = std::ranges::find(calls, current_thread().id, &CallRecord::thread);
        return own != calls.end() ? own->caller : 0;
    }

    Value begin_call(SiteId site, unsigned caller, const Value& follows) {
        const auto alternatives = static_cast<std::uint32_t>(menu(caller).size());
        const Value choice =
            alternatives > 1 ? resize(choose({site, ~0U}, alternatives), word_width) : word(0);
        if (is_causal_) {
            load(cell_of_call(site, caller, count_for(returned_, caller), CallPart::begins));
        } else {
            begin_in_monitor(site, caller, choice);
        }
        const linearizability::Call& chosen = call(caller, choice.address());
        CallRecord record{};
        record.thread = current_thread().id;
        record.caller = static_cast<std::uint8_t>(caller);
        record.operation = static_cast<std::uint8_t>(chosen.operation);
        record.has_argument = chosen.argument != 0;
        record.argument = chosen.argument;
        record.follows = static_cast<CallCounts>(follows.bits);
        record.begin = machine->recorder.last_event();
        record.end = no_event;
        records_[caller].push_back(
            machine->recorder.append(machine->recorder.area().calls, record));
        return choice;
    }

    void end_call(SiteId site, unsigned caller, const Value& choice, const Value& follows,
                  const Value& result) {
        const unsigned position = count_for(returned_, caller);
        const Value number = number_of(result);
        if (is_causal_) {
            const Value column =
                apply(Operator::multiply, choice, Bits{specification_.column(0, 1, 0)}) + number +
                Bits{specification_.column(caller, 0, 0)};
            store(cell_of_call(site, caller, position, CallPart::returns),
                  column | apply(Operator::shift_left, follows, Bits{column_width}));
        } else {
            return_in_monitor(site, caller, number);
        }
        CallRecord& record = record_of(caller, position);
        record.has_returned = true;
        record.result = static_cast<std::int64_t>(result.bits);
        record.end = machine->recorder.last_event();
        returned_ += one_call_of(caller);
    }

    Value await_judgement(SiteId site) const {
        const auto judge = [this](const Value& state) {
            return words_.next(state, word(Monitor::judgement_column));
        };
        const auto has_come = [&](const Value& state) {
            return ~equal(judge(state), Bits{static_cast<unsigned>(Judgement::open)});
        };
        return judge(update(
            book_cell(site, 0, CallPart::judges),
            {.change =
                 [&](const Value& state) { return Change{state, truth(false), has_come(state)}; },
             .can_go = [&](Bits state) { return has_come({word_width, state}).bits != 0; }}));
    }

    Value is_causally_linearizable(SiteId site) {
        CausalCheck::History history(plan().callers());
        for (unsigned caller = 0; caller < plan().callers(); ++caller) {
            for (unsigned position = 0; position < call_count(caller); ++position) {
                const Value cell = load(cell_of_call(site, caller, position, CallPart::judges));
                history[caller].push_back(
                    {cell & low_bits(column_width),
                     apply(Operator::shift_right_logical, cell, Bits{column_width})});
            }
        }
        const Value holds = ~equal(CausalCheck(specification_, history, words_).run(), Bits{0});
        if (holds.bits == 0) {
            blame_causally(history);
        }
        return holds;
    }

private:
    const linearizability::Plan& plan() const { return specification_.plan; }

    CallRecord& record_of(unsigned caller, unsigned position) const {
        return machine->recorder.area().calls.items[records_[caller][position]];
    }

    template <class Automaton>
    static Automaton required(SiteId site, std::optional<Automaton> automaton) {
        if (!automaton) {
            refuse(site, fmt::format("the test has too many linearizations to keep track of; {}",
                                     smaller_test));
        }
        return std::move(*automaton);
    }

    Specification specification_of(SiteId site, const linearizability::Plan& plan) const {
        const linearizability::SerialHistories histories = run_serially(site, test, plan);
        if (results_in(histories).size() > Specification::most_results) {
            refuse(site, fmt::format("the calls have over {} different results; return values "
                                     "instead of addresses, or try fewer arguments",
                                     Specification::most_results));
        }
        return required(site, linearizability::specify(plan, histories, limits::table_entries));
    }

    void adopt(const std::vector<std::uint32_t>& table) {
        words_.table = add_table(table);
        std::ranges::copy(table, machine->recorder.area().table.items.begin());
        table_size_ = table.size();
    }

    Value number_of(const Value& result) const {
        Value number = word(0);
        for (unsigned each = 1; each <= specification_.result_count(); ++each) {
            const Value known = word(static_cast<std::uint64_t>(specification_.results[each - 1]));
            number = select(equal(result, known), word(each), number);
        }
        return number;
    }

    Value after(const Value& state, unsigned caller, const Value& event) const {
        return words_.next(state, event + Bits{monitor_.column(caller, 0)});
    }

    void begin_in_monitor(SiteId site, unsigned caller, const Value& choice) const {
        update(book_cell(site, 0, CallPart::begins), {.change = [&](const Value& state) {
                   return Change{after(state, caller, choice)};
               }});
    }

    void return_in_monitor(SiteId site, unsigned caller, const Value& number) const {
        const Value before = update(
            book_cell(site, 0, CallPart::returns),
            {.change = [&](const Value& state) { return Change{after(state, caller, number)}; }});
        const auto is_possible = [&](std::uint64_t result) {
            return monitor_.table[before.address() + monitor_.column(caller, result)] != 0;
        };
        if (before.bits != 0 && !is_possible(number.address())) {
            CallRecord& record = record_of(caller, count_for(returned_, caller));
            record.is_blamed = true;
            note_expected(record, is_possible);
        }
    }

    template <class IsPossible>
    void note_expected(CallRecord& record, IsPossible is_possible) const {
        for (unsigned result = 1; result <= specification_.result_count(); ++result) {
            if (record.expected_count < record.expected.size() && is_possible(result)) {
                record.expected[record.expected_count++] = specification_.results[result - 1];
            }
        }
    }

    /// The last call to return whose result alone is at fault, if there is one.
    void blame_causally(CausalCheck::History history) const {
        std::vector<std::pair<unsigned, unsigned>> calls;
        for (unsigned caller = 0; caller < history.size(); ++caller) {
            for (unsigned position = 0; position < history[caller].size(); ++position) {
                calls.emplace_back(caller, position);
                history[caller][position].column.term = history[caller][position].follows.term = 0;
            }
        }
        std::ranges::sort(calls, std::greater(), [this](const auto& each) {
            return record_of(each.first, each.second).end;
        });
        for (const auto& [caller, position] : calls) {
            CallRecord& record = record_of(caller, position);
            Value& column = history[caller][position].column;
            const Value actual = column;
            note_expected(record, [&](unsigned result) {
                column.bits = actual.bits - actual.bits % specification_.column(0, 1, 0) + result;
                return CausalCheck(specification_, history, words_).run().bits != 0;
            });
            column = actual;
            if (record.expected_count != 0) {
                record.is_blamed = true;
                return;
            }
        }
    }

    bool is_causal_ = false;
    Specification specification_;
    Monitor monitor_;
    TableWords words_;
    std::size_t table_size_ = 0;
    CallCounts returned_ = 0;
    /// By caller and position: indices into the trace's calls.
    std::array<std::vector<std::uint32_t>, most_callers> records_;
};

Books books;

/// The description is read once, so it must be the same in every run.
void require_set_up(SiteId site) {
    if (machine->tracing || books.has_begun()) {
        refuse(site,
               "a run can have one test of linearizability, before any thread or input; give each "
               "test a function of its own, and name that with --entry");
    }
}

std::string name_at(SiteId site, Address address) {
    std::string name;
    while (const auto letter =
               static_cast<char>(checked_object(site, address, 1, false).read(address, 1).value)) {
        name += letter;
        ++address;
    }
    return name;
}

unsigned small_number(plait_value value) {
    return static_cast<unsigned>(value.bits);
}

std::int64_t signed_number(plait_value value) {
    return static_cast<std::int64_t>(value.bits);
}

}  // namespace

void publish_test() {
    if (books.has_begun()) {
        books.publish();
    }
}

extern "C" {

plait_value __plait_native_add_operation(plait_site site, unsigned, const plait_value* arguments) {
    require_set_up(site);
    books.test.operations.push_back(
        {arguments[0].bits != 0 ? name_at(site, as_address(arguments[0]).address()) : "",
         as_address(arguments[1]).address(), as_address(arguments[2]).address(),
         signed_number(arguments[3]), signed_number(arguments[4]), arguments[5].bits != 0});
    return {};
}

plait_value __plait_native_specify(plait_site site, unsigned, const plait_value* arguments) {
    require_set_up(site);
    books.test.threads = signed_number(arguments[0]);
    books.test.calls = signed_number(arguments[1]);
    books.test.create = as_address(arguments[2]).address();
    books.test.destroy = as_address(arguments[3]).address();
    books.test.create_model = as_address(arguments[4]).address();
    books.specify(site);
    return {};
}

plait_value __plait_native_is_causal(plait_site, unsigned, const plait_value*) {
    return {books.is_causal(), 0};
}

plait_value __plait_native_call_count(plait_site, unsigned, const plait_value* arguments) {
    return {books.call_count(small_number(arguments[0])), 0};
}

plait_value __plait_native_menu_length(plait_site, unsigned, const plait_value* arguments) {
    return {books.menu(small_number(arguments[0])).size(), 0};
}

plait_value __plait_native_menu_function(plait_site, unsigned, const plait_value* arguments) {
    const auto& call = books.call(small_number(arguments[0]), small_number(arguments[1]));
    return {books.test.operations[call.operation].call, 0};
}

plait_value __plait_native_menu_argument(plait_site, unsigned, const plait_value* arguments) {
    return word(books.call(small_number(arguments[0]), small_number(arguments[1])).argument).pair();
}

plait_value __plait_native_caller_index(plait_site, unsigned, const plait_value*) {
    return {books.current_caller(), 0};
}

plait_value __plait_native_look_for_return(plait_site site, unsigned,
                                           const plait_value* arguments) {
    return load(announcement(site, arguments[0], MemoryOrder::acquire)).pair();
}

plait_value __plait_native_announce_return(plait_site site, unsigned,
                                           const plait_value* arguments) {
    const Access access = announcement(site, arguments[0], MemoryOrder::release);
    store(access, Value(access.width(), arguments[1]));
    return {};
}

plait_value __plait_native_begin_call(plait_site site, unsigned, const plait_value* arguments) {
    return books.begin_call(site, small_number(arguments[0]), {word_width, arguments[1]}).pair();
}

plait_value __plait_native_end_call(plait_site site, unsigned, const plait_value* arguments) {
    books.end_call(site, small_number(arguments[0]), {word_width, arguments[1]},
                   {word_width, arguments[2]}, {word_width, arguments[3]});
    return {};
}

plait_value __plait_native_await_judgement(plait_site site, unsigned, const plait_value*) {
    return books.await_judgement(site).pair();
}

plait_value __plait_native_is_causally_linearizable(plait_site site, unsigned, const plait_value*) {
    return books.is_causally_linearizable(site).pair();
}

}  // extern "C"

}  // namespace plait::runtime
