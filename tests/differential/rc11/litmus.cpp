#include "tests/differential/rc11/litmus.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <map>
#include <span>
#include <sstream>
#include <string>

namespace plait::differential::rc11 {
namespace {

Step parse_step(const std::string& word) {
    static const std::map<std::string, Order> orders{
        {"na", Order::plain},    {"rlx", Order::relaxed}, {"acq", Order::acquire},
        {"rel", Order::release}, {"ar", Order::acq_rel},  {"sc", Order::seq_cst}};
    std::vector<std::string> parts;
    boost::split(parts, word, boost::is_any_of("."));
    Step step{static_cast<Verb>(word.front())};
    Value* digit = &step.value;
    for (const char letter : parts.front().substr(1)) {
        if (std::isdigit(letter) != 0) {
            *std::exchange(digit, &step.desired) = letter - '0';
        } else {
            step.object = letter;
        }
    }
    step.order = parts.size() > 1 ? orders.at(parts[1]) : step.order;
    step.failure_order = parts.size() > 2 ? orders.at(parts[2]) : step.failure_order;
    return step;
}

struct LockCalls {
    Action lock;
    Action try_lock;
    Action unlock;
};

LockCalls calls_on(char object) {
    switch (object) {
        case 's': return {Action::spin_lock, Action::try_spin_lock, Action::spin_unlock};
        case 'r': return {Action::read_lock, Action::try_read_lock, Action::unlock_rwlock};
        case 'w': return {Action::write_lock, Action::try_write_lock, Action::unlock_rwlock};
        case 'p': return {Action::take, Action::try_take, Action::post};
        default: return {Action::lock, Action::try_lock, Action::unlock};
    }
}

/// Function i + 1 is the body of thread i.
class LitmusWriter {
public:
    explicit LitmusWriter(const Litmus& litmus) : litmus_(litmus) {}

    Program write() {
        const int count = static_cast<int>(litmus_.threads.size());
        program_.functions.resize(count + 1, {.is_thread = true});
        program_.functions.front().is_thread = false;
        program_.weak_failures = litmus_.weak_failures;
        program_.barrier_count =
            std::max<int>(1, std::ranges::count_if(litmus_.threads, [](const Steps& steps) {
                              return std::ranges::count(steps, Verb::barrier, &Step::verb) != 0;
                          }));
        for (thread_ = 0; thread_ < count; ++thread_) {
            add_thread(thread_ == count - 1);
        }
        const Block finally = write_steps(litmus_.finally);
        std::ranges::copy(results_, std::back_inserter(program_.observed));
        program_.functions.front().body = start_ + joins_ + collection_ + finally;
        return program_;
    }

private:
    static constexpr Register own_block = 0;
    static constexpr Register found_block = 1;
    static constexpr Value result_base = 16;

    void add_thread(bool is_last) {
        const bool is_nested = std::exchange(forks_, false);
        Block body = write_steps(litmus_.threads[thread_]);
        const std::vector<Register> results = std::exchange(results_, {});
        if (is_last && litmus_.main_is_last_thread && !is_nested) {
            start_ = start_ + body;
            std::ranges::copy(results, std::back_inserter(program_.observed));
            return;
        }
        Register returned = no_register;
        if (litmus_.returns_results && !is_nested && !results.empty()) {
            Expression all = read(results.front());
            for (const Register result : std::span(results).subspan(1)) {
                all = binary(Operator::add, binary(Operator::multiply, all, constant(result_base)),
                             read(result));
            }
            body.push_back(act(Action::give_back, all));
            returned = program_.observed.emplace_back(next_register_++);
        } else {
            for (const Register result : results) {
                const Lvalue copy = add_global({Shape::integer});
                body.push_back(store(copy, read(result)));
                collection_.push_back(load(program_.observed.emplace_back(next_register_++), copy));
            }
        }
        program_.functions[thread_ + 1].body = body;
        if (!is_nested) {
            start_.push_back(create(thread_, thread_ + 1));
            joins_.push_back(join(thread_, returned));
        }
    }

    Lvalue add_global(const Global& global) {
        program_.globals.push_back(global);
        return {static_cast<int>(program_.globals.size()) - 1};
    }

    /// `_Atomic`, unless some access to it is plain.
    Lvalue variable_of(const Step& step) {
        const bool is_pointer = step.object == 0;
        if (!variables_.contains(step.object)) {
            variables_[step.object] = add_global(is_pointer ? Global{Shape::pointer, 8} : Global{});
        }
        const Lvalue& lvalue = variables_[step.object];
        if (step.order == Order::plain && !is_pointer) {
            program_.globals[lvalue.global].shape = Shape::integer;
        }
        return lvalue;
    }

    Register result() { return results_.emplace_back(next_register_++); }

    Statement attempt(const Step& step, Register expected, Expression desired, Register success) {
        return {.action = Action::compare_exchange,
                .target = success,
                .lvalue = variable_of(step),
                .value = std::move(desired),
                .order = step.order,
                .failure_order = step.failure_order,
                .other = expected,
                .gives_up = litmus_.weak_failures};
    }

    Block write_steps(std::span<const Step> steps) {
        Block block;
        bool owes_join = false;
        while (!steps.empty()) {
            const Step step = steps.front();
            steps = steps.subspan(1);
            if (step.verb == Verb::guard && !results_.empty()) {
                const Expression test =
                    binary(Operator::equal, read(results_.back()), constant(step.value));
                block.push_back(when(test, write_steps(std::exchange(steps, {}))));
            } else if (step.verb == Verb::try_lock) {
                const auto unlock = std::ranges::find_if(steps, [&](const Step& later) {
                    return later.verb == Verb::unlock && later.object == step.object;
                });
                const std::size_t length = unlock == steps.end() ? 0 : unlock - steps.begin() + 1;
                const Register success = result();
                block.push_back(call(calls_on(step.object).try_lock, step, success));
                block.push_back(when(read(success), write_steps(steps.first(length))));
                steps = steps.subspan(length);
            } else if (step.verb == Verb::fork) {
                if (!forks_ && thread_ + 1 < std::ssize(litmus_.threads)) {
                    block.push_back(create(0, thread_ + 2));
                    forks_ = owes_join = true;
                }
            } else if (step.verb == Verb::join) {
                block = block + perhaps(std::exchange(owes_join, false), join(0));
            } else {
                block = block + write_step(step);
            }
        }
        return block + perhaps(owes_join, join(0));
    }

    static Statement call(Action action, const Step& step, Register target = no_register) {
        return act(action, constant(step.object == 'n' ? 1 : 0), target);
    }

    Block write_step(const Step& step) {
        const Expression value = constant(step.value);
        const Lvalue own_cell{.pointer = own_block};
        switch (step.verb) {
            case Verb::load: return {load(result(), variable_of(step), step.order)};
            case Verb::store: return {store(variable_of(step), value, step.order)};
            case Verb::add:
            case Verb::exchange:
                return {update(result(), variable_of(step),
                               step.verb == Verb::add ? Operator::add : Operator::replace, value,
                               step.order)};
            case Verb::compare_exchange: {
                const Register seen = result();
                return {assign(seen, value),
                        attempt(step, seen, constant(step.desired), no_register)};
            }
            case Verb::fence: return {fence(step.order)};
            case Verb::lock: return {call(calls_on(step.object).lock, step)};
            case Verb::unlock: return {call(calls_on(step.object).unlock, step)};
            case Verb::barrier: return {act(Action::barrier)};
            case Verb::publish:
                return {act(Action::allocate, {}, own_block), store(own_cell, value),
                        store(variable_of(step), read(own_block), step.order)};
            case Verb::get:
                return {load(found_block, variable_of(step), step.order),
                        when(read(found_block), {load(result(), {.pointer = found_block})})};
            case Verb::dispose:
                return {update(found_block, variable_of(step), Operator::replace, {Operator::null},
                               step.order),
                        act(Action::free, read(found_block))};
            case Verb::guard: return {};
            default: return write_loop(step);
        }
    }

    Block write_loop(const Step& step) {
        const Register seen = step.verb == Verb::spin_while ? result() : next_register_++;
        const Register success = next_register_++;
        if (step.verb == Verb::spin_try) {
            return {
                repeat({call(calls_on(step.object).try_lock, step, success)}, is_zero(success))};
        }
        const Expression value = constant(step.value);
        const Lvalue variable = variable_of(step);
        const Block look{load(seen, variable, step.order)};
        const Expression differs = binary(Operator::unequal, read(seen), value);
        switch (step.verb) {
            case Verb::spin_until: return {repeat(look, differs)};
            case Verb::poll: return {repeat(with_mutex(look), differs)};
            case Verb::busy_poll: {
                const Step lock{Verb::test_and_set, 'l', 1, 0, Order::acquire};
                const Block unlock{store(variable_of(lock), constant(0), Order::release)};
                return {repeat(write_loop(lock) + look + unlock, differs)};
            }
            case Verb::spin_toggling: {
                const Register parity = result();
                return {repeat(look + Block{assign(parity, is_zero(parity))}, differs)};
            }
            case Verb::spin_while:
                return {repeat(look, binary(Operator::equal, read(seen), value))};
            case Verb::test_and_set:
                return {repeat({update(seen, variable, Operator::replace, value, step.order)},
                               read(seen))};
            case Verb::spin_exchange:
                return {repeat(
                    {assign(seen, value), attempt(step, seen, constant(step.desired), success)},
                    is_zero(success))};
            case Verb::increment:
                return {
                    load(seen, variable, Order::relaxed),
                    repeat({attempt(step, seen, binary(Operator::add, read(seen), value), success)},
                           is_zero(success))};
            default: throw std::invalid_argument("not a step of a litmus test");
        }
    }

    const Litmus& litmus_;
    Program program_;
    std::map<char, Lvalue> variables_;
    Register next_register_ = thread_local_register + 1;

    // The parts of main.
    Block start_;
    Block joins_;
    Block collection_;

    // Of the thread being written.
    int thread_ = 0;
    std::vector<Register> results_;
    bool forks_ = false;
};

}  // namespace

Litmus parse_litmus(std::string_view text) {
    Litmus litmus{{{}}};
    Steps* steps = &litmus.threads.back();
    std::istringstream words{std::string(text)};
    for (std::string word; words >> word;) {
        if (word == "|") {
            steps = &litmus.threads.emplace_back();
        } else if (word == ";") {
            steps = &litmus.finally;
        } else {
            steps->push_back(parse_step(word));
        }
    }
    return litmus;
}

Program program_of(const Litmus& litmus) {
    return LitmusWriter(litmus).write();
}

}  // namespace plait::differential::rc11
