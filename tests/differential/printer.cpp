#include "tests/differential/printer.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "tests/differential/back_offs.hpp"

namespace plait::differential {
namespace {

constexpr std::string_view headers = R"(#define _GNU_SOURCE
#include <assert.h>
#include <plait.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
)";

std::string_view symbol_of(Operator op) {
    if (op == Operator::tally || op == Operator::reached) {
        return op == Operator::tally ? "+" : ">=";
    }
    constexpr std::array symbols{"+",  "-",  "*",  "/",  "%", "&", "|",  "^",
                                 "<<", ">>", "==", "!=", "<", "<", "&&", "||"};
    return symbols.at(static_cast<int>(op) - static_cast<int>(Operator::add));
}

/// Whether C gives the result another type than that of the operands.
bool gives_int(Operator op) {
    return op == Operator::equal || op == Operator::unequal || op == Operator::less ||
           op == Operator::signed_less || op == Operator::both || op == Operator::either ||
           op == Operator::reached;
}

std::string_view update_name(Operator op, bool c11) {
    switch (op) {
        case Operator::add: return "fetch_add";
        case Operator::subtract: return "fetch_sub";
        case Operator::bit_and: return "fetch_and";
        case Operator::bit_or: return "fetch_or";
        case Operator::bit_xor: return "fetch_xor";
        default: return c11 ? "exchange" : "exchange_n";
    }
}

std::string name_of(Order order) {
    constexpr std::array names{"", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
    return fmt::format("memory_order_{}", names.at(static_cast<int>(order)));
}

std::string integer_type(int bytes) {
    return fmt::format("uint{}_t", 8 * bytes);
}

/// The library's calls. {0} is the statement's value, and {1} assigns to its target.
const std::map<Action, std::string_view>& call_patterns() {
    static const std::map<Action, std::string_view> patterns{
        {Action::assign, "{1}{0};"},
        {Action::require, "assert({0});"},
        {Action::assume, "__VERIFIER_assume(!!({0}));"},
        {Action::leave_loop, "break;"},
        {Action::next_round, "continue;"},
        {Action::free, "free({0});"},
        {Action::lock, "pthread_mutex_lock(&mutexes$[{0}]);"},
        {Action::try_lock, "{1}pthread_mutex_trylock(&mutexes$[{0}]) == 0;"},
        {Action::unlock, "pthread_mutex_unlock(&mutexes$[{0}]);"},
        {Action::read_lock, "pthread_rwlock_rdlock(&shared_lock$);"},
        {Action::write_lock, "pthread_rwlock_wrlock(&shared_lock$);"},
        {Action::try_read_lock, "{1}pthread_rwlock_tryrdlock(&shared_lock$) == 0;"},
        {Action::try_write_lock, "{1}pthread_rwlock_trywrlock(&shared_lock$) == 0;"},
        {Action::unlock_rwlock, "pthread_rwlock_unlock(&shared_lock$);"},
        {Action::spin_lock, "pthread_spin_lock(&spinlock$);"},
        {Action::try_spin_lock, "{1}pthread_spin_trylock(&spinlock$) == 0;"},
        {Action::spin_unlock, "pthread_spin_unlock(&spinlock$);"},
        {Action::post, "sem_post(&permits$);"},
        {Action::take, "sem_wait(&permits$);"},
        {Action::try_take, "{1}sem_trywait(&permits$) == 0;"},
        {Action::wait, "pthread_cond_wait(&changed$, &mutexes$[{0}]);"},
        {Action::signal, "pthread_cond_signal(&changed$);"},
        {Action::broadcast, "pthread_cond_broadcast(&changed$);"},
    };
    return patterns;
}

/// By `InputForm`. {0} assigns to the target, and {1} is the highest value.
constexpr std::array input_patterns{
    "{0}plait_choose(0, {1});",
    "{{ long wide = plait_choose(-99999, 99999); {0}wide > 77 ? 0 : wide != -5 ? 1 : {1}; }}",
    "{{ unsigned wide = __VERIFIER_nondet_uint() + 9; plait_assume(wide <= {1}); {0}wide; }}",
    "{0}(__VERIFIER_nondet_uint() >> 27) % ({1} + 1);"};

/// Those of statements that give up.
const std::map<Action, std::string_view>& timed_patterns() {
    static const std::map<Action, std::string_view> patterns{
        {Action::try_lock, "{1}pthread_mutex_timedlock(&mutexes$[{0}], &deadline$) == 0;"},
        {Action::try_read_lock, "{1}pthread_rwlock_timedrdlock(&shared_lock$, &deadline$) == 0;"},
        {Action::try_write_lock, "{1}pthread_rwlock_timedwrlock(&shared_lock$, &deadline$) == 0;"},
        {Action::try_take, "{1}sem_timedwait(&permits$, &deadline$) == 0;"},
        {Action::wait, "{1}pthread_cond_timedwait(&changed$, &mutexes$[{0}], &deadline$) == 0;"},
    };
    return patterns;
}

/// Each name at file scope ends in `$`, which stands for what tells the programs of a batch apart.
class Printer {
public:
    Printer(const Program& program, const std::set<Outcome>& outcomes,
            const std::optional<Outcome>& forbidden)
        : program_(program), outcomes_(outcomes), forbidden_(forbidden) {}

    std::string print(const std::string& suffix) {
        functions_.insert(0);
        for (int function = 0; function < std::ssize(program_.functions); ++function) {
            if (functions_.contains(function)) {
                code_.insert(0, definition(function));
            }
        }
        std::vector<std::string_view> mutexes(mutex_count, "PTHREAD_MUTEX_INITIALIZER");
        if (program_.recursive) {
            mutexes[last_mutex] = "PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP";
        }
        std::string text = fmt::format("\ntypedef {} word$;\n", integer_type(program_.word_bytes));
        for (const auto& [name, declaration] : std::map<std::string_view, std::string>{
                 {"__VERIFIER_assume", "void __VERIFIER_assume(int);"},
                 {"__VERIFIER_atomic",
                  "void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);"},
                 {"__VERIFIER_nondet", "unsigned __VERIFIER_nondet_uint(void);"},
                 {"__tsan_ignore",
                  "void __tsan_ignore_thread_begin(void), __tsan_ignore_thread_end(void);"},
                 {"&mutexes$", fmt::format("static pthread_mutex_t mutexes$[] = {{{}}};",
                                           fmt::join(mutexes, ", "))},
                 {"&shared_lock$",
                  "static pthread_rwlock_t shared_lock$ = PTHREAD_RWLOCK_INITIALIZER;"},
                 {"&deadline$", "static const struct timespec deadline$ = {1, 0};"},
                 {"own$", "static _Thread_local word$ own$;"},
                 {"&spinlock$", "static pthread_spinlock_t spinlock$;"},
                 {"&once$", "static pthread_once_t once$ = PTHREAD_ONCE_INIT;"},
                 {"&permits$", "static sem_t permits$;"},
                 {"&changed$", "static pthread_cond_t changed$ = PTHREAD_COND_INITIALIZER;"},
                 {"&meeting$", "static pthread_barrier_t meeting$;"}}) {
            if (code_.find(name) != std::string::npos) {
                text += declaration + "\n";
            }
        }
        for (const int global : globals_) {
            text += declaration_of(global);
        }
        for (const int kind : all_back_offs_) {
            text += back_offs()[kind].definitions;
        }
        return boost::replace_all_copy(text + code_, "$", suffix);
    }

private:
    std::string declaration_of(int number) const {
        const Global& global = program_.globals[number];
        const std::string type = integer_type(global.bytes);
        const std::string values =
            fmt::format("{}u", fmt::join(std::vector(global.length, global.initial), "u, "));
        if (global.shape == Shape::pointer) {
            return fmt::format("static {} *g{}$;\n", integer_type(pointee_bytes), number);
        }
        if (global.shape == Shape::overlay) {
            return fmt::format(
                "static union {{ {} by1[4]; {} by2[2]; {} by4[1]; }} g{}$ = {{{{{}}}}};\n", type,
                integer_type(2 * global.bytes), integer_type(4 * global.bytes), number, values);
        }
        return fmt::format("static {}{} g{}${};\n", global.shape == Shape::atomic ? "_Atomic " : "",
                           type, number,
                           global.length > 1 ? "[] = {" + values + "}" : " = " + values);
    }

    std::string name(Register source) {
        if (source == thread_local_register) {
            return "own$";
        }
        registers_.insert(source);
        return fmt::format("{}{}", source < pointer_registers ? 'p' : 'r', source);
    }

    std::string literal(Value value) const {
        return fmt::format("{}{}", truncate(value, program_.word_bytes),
                           program_.word_bytes == 8 ? "ul" : "u");
    }

    std::string operand(const Expression& expression) {
        std::string inner = text(expression);
        if (!is_binary(expression.op)) {
            return inner;
        }
        return fmt::format("{}({})", gives_int(expression.op) ? "(word$)" : "", inner);
    }

    std::string text(const Expression& expression) {
        switch (expression.op) {
            case Operator::constant: return literal(expression.value);
            case Operator::read: return name(static_cast<Register>(expression.value));
            case Operator::null: return "NULL";
            case Operator::address:
                return "&" +
                       text(Lvalue{static_cast<int>(expression.value), expression.operands[0]});
            case Operator::blend:
                return fmt::format("(word$)((uint16_t){} * 1.5 + (uint16_t){})",
                                   operand(expression.operands[0]),
                                   operand(expression.operands[1]));
            default: break;
        }
        const std::string cast = expression.op == Operator::signed_less
                                     ? fmt::format("(int{}_t)", 8 * program_.word_bytes)
                                     : "";
        return fmt::format("{0}{1} {2} {0}{3}", cast, operand(expression.operands[0]),
                           symbol_of(expression.op), operand(expression.operands[1]));
    }

    std::string text(const Lvalue& lvalue) {
        if (lvalue.pointer != no_register) {
            return fmt::format("{}[{}]", name(lvalue.pointer), text(lvalue.index));
        }
        globals_.insert(lvalue.global);
        const Global& global = program_.globals[lvalue.global];
        if (global.shape == Shape::overlay) {
            return fmt::format("g{}$.by{}[{}]", lvalue.global, lvalue.span, text(lvalue.index));
        }
        return global.length == 1 ? fmt::format("g{}$", lvalue.global)
                                  : fmt::format("g{}$[{}]", lvalue.global, text(lvalue.index));
    }

    std::string into(Register target) { return target == no_register ? "" : name(target) + " = "; }

    template <class... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        body_.append(4 * depth_, ' ');
        body_ += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
    }

    void print_nested(const Block& block) {
        ++depth_;
        for (const Statement& statement : block) {
            print(statement);
        }
        --depth_;
    }

    void print_compare_exchange(const Statement& statement, bool c11) {
        const Lvalue& lvalue = statement.lvalue;
        const bool weak = statement.gives_up;
        const auto call = [&](const std::string& expected) {
            return fmt::format("{}{}(&{}, &{}, {}, {}{}, {});", into(statement.target),
                               !c11   ? "__atomic_compare_exchange_n"
                               : weak ? "atomic_compare_exchange_weak_explicit"
                                      : "atomic_compare_exchange_strong_explicit",
                               text(lvalue), expected, text(statement.value),
                               c11    ? ""
                               : weak ? "1, "
                                      : "0, ",
                               name_of(statement.order), name_of(statement.failure_order));
        };
        const int bytes = lvalue.pointer == no_register
                              ? program_.globals[lvalue.global].bytes * lvalue.span
                              : pointee_bytes;
        const std::string expected = name(statement.other);
        if (statement.other < pointer_registers || bytes == program_.word_bytes) {
            line("{}", call(expected));
        } else {
            line("{{ {} seen = {}; {} {} = seen; }}", integer_type(bytes), expected, call("seen"),
                 expected);
        }
    }

    void print_access(const Statement& statement) {
        const bool c11 = statement.lvalue.pointer == no_register &&
                         program_.globals[statement.lvalue.global].shape == Shape::atomic;
        const bool loads = statement.action == Action::load;
        const std::string lvalue = text(statement.lvalue);
        const std::string value = text(statement.value);
        if (statement.action == Action::compare_exchange) {
            print_compare_exchange(statement, c11);
        } else if (statement.order == Order::plain) {
            line("{}{};", loads ? into(statement.target) : lvalue + " = ", loads ? lvalue : value);
        } else {
            const std::string operation =
                statement.action == Action::update
                    ? std::string(update_name(statement.op, c11))
                    : fmt::format("{}{}", loads ? "load" : "store", c11 ? "" : "_n");
            line("{}{}atomic_{}{}(&{}, {}{});", into(statement.target), c11 ? "" : "__", operation,
                 c11 ? "_explicit" : "", lvalue, loads ? "" : value + ", ",
                 name_of(statement.order));
        }
    }

    void print_compound(const Statement& statement) {
        const std::string value = text(statement.value);
        if (statement.action == Action::branch) {
            line("if ({}) {{", value);
        } else if (statement.action == Action::count) {
            line("for ({0} = 0; {0} < {1}; {0}++) {{", name(statement.target),
                 operand(statement.value));
        } else if (statement.action == Action::repeat) {
            line("do {{");
        } else {
            line("{{");
            line("    {} local[{}];", integer_type(pointee_bytes), block_length);
            line("    {}local;", into(statement.target));
        }
        print_nested(statement.body);
        if (!statement.otherwise.empty()) {
            line("}} else {{");
            print_nested(statement.otherwise);
        }
        line("}}{}", statement.action == Action::repeat ? fmt::format(" while ({});", value) : "");
    }

    std::string function_name(int function) {
        functions_.insert(function);
        return fmt::format("f{}$", function);
    }

    std::string handle(const Statement& statement) {
        const bool in_array = statement.handles > 0;
        handles_[statement.link] = in_array ? fmt::format("[{}]", statement.handles) : "";
        return in_array ? fmt::format("t{}[{}]", statement.link, text(statement.selector))
                        : fmt::format("t{}", statement.link);
    }

    void print(const Statement& statement) {
        if (statement.tolerated) {
            line("__tsan_ignore_thread_begin();");
        }
        print_action(statement);
        if (statement.tolerated) {
            line("__tsan_ignore_thread_end();");
        }
    }

    void print_action(const Statement& statement) {
        const std::string value = text(statement.value);
        const std::string target = into(statement.target);
        switch (statement.action) {
            case Action::load:
            case Action::store:
            case Action::update:
            case Action::compare_exchange: print_access(statement); break;
            case Action::branch:
            case Action::count:
            case Action::repeat:
            case Action::scope: print_compound(statement); break;
            case Action::fence:
                line("{};", statement.order == Order::plain
                                ? "atomic_signal_fence(memory_order_seq_cst)"
                                : fmt::format("atomic_thread_fence({})", name_of(statement.order)));
                break;
            case Action::give_back:
                line("return {};",
                     in_thread_ ? "(void *)(uintptr_t)" + operand(statement.value) : value);
                break;
            case Action::call:
                line("{}{}({});", target,
                     statement.link == statement.other
                         ? function_name(statement.link)
                         : fmt::format("({} ? {} : {})", operand(statement.selector),
                                       function_name(statement.other),
                                       function_name(statement.link)),
                     value);
                break;
            case Action::once:
                routines_.insert(statement.link);
                line("pthread_once(&once$, once_{});", function_name(statement.link));
                break;
            case Action::back_off:
                back_offs_.insert(statement.link);
                line("{}", back_offs()[statement.link].statement);
                break;
            case Action::input:
                line(fmt::runtime(input_patterns.at(statement.link)), target, value);
                break;
            case Action::allocate:
                line("{}malloc({});", target, block_length * pointee_bytes);
                break;
            case Action::barrier:
                line("{}pthread_barrier_wait(&meeting$){};", target,
                     target.empty() ? "" : " == PTHREAD_BARRIER_SERIAL_THREAD");
                break;
            case Action::create:
                line("pthread_create(&{}, NULL, {}, (void *)(uintptr_t){});", handle(statement),
                     function_name(statement.other), operand(statement.value));
                break;
            case Action::join:
                if (target.empty()) {
                    line("pthread_join({}, NULL);", handle(statement));
                } else {
                    line("{{ void *result; pthread_join({}, &result); {}(uintptr_t)result; }}",
                         handle(statement), target);
                }
                break;
            default:
                if (program_.has_sections && domain_of(statement.action) == Domain::mutex) {
                    line("__VERIFIER_atomic_{}();",
                         statement.action == Action::lock ? "begin" : "end");
                    break;
                }
                const auto& patterns = statement.gives_up ? timed_patterns() : call_patterns();
                line(fmt::runtime(patterns.at(statement.action)), value, target);
        }
    }

    void print_set_up() {
        const auto anyone_uses = [&](Domain domain) {
            bool used = false;
            for (const Function& function : program_.functions) {
                for_each_statement(function.body, [&](const Statement& statement) {
                    used |= domain_of(statement.action) == domain;
                });
            }
            return used;
        };
        if (anyone_uses(Domain::spinlock)) {
            line("    pthread_spin_init(&spinlock$, PTHREAD_PROCESS_PRIVATE);");
        }
        if (anyone_uses(Domain::semaphore)) {
            line("    sem_init(&permits$, 0, {});", program_.semaphore_start);
        }
        if (anyone_uses(Domain::barrier)) {
            line("    pthread_barrier_init(&meeting$, NULL, {});", program_.barrier_count);
        }
    }

    /// One branch for each outcome, so that a checker has to reach them all.
    void print_outcomes() {
        std::string_view keyword = "if";
        for (const Outcome& outcome : outcomes_) {
            std::vector<std::string> tests;
            tests.reserve(outcome.size());
            for (std::size_t i = 0; i < outcome.size(); ++i) {
                tests.push_back(
                    fmt::format("({} == {})", name(program_.observed[i]), literal(outcome[i])));
            }
            line("    {} ({}) {};", keyword,
                 tests.empty() ? "1" : fmt::to_string(fmt::join(tests, " & ")),
                 outcome == forbidden_ ? "assert(!\"this outcome is possible\")"
                                       : fmt::format("puts(\"{}\")", output_of(outcome)));
            keyword = "else if";
        }
        line("    {}assert(!\"no other outcome is possible\");", outcomes_.empty() ? "" : "else ");
    }

    std::string definition(int number) {
        const Function& function = program_.functions[number];
        in_thread_ = function.is_thread;
        if (number == 0) {
            print_set_up();
        }
        print_nested(function.body);
        if (number == 0) {
            print_outcomes();
        }
        if (function.body.empty() || function.body.back().action != Action::give_back) {
            line("    return 0;");
        }
        std::string text = number == 0 ? "\nint main$(void)\n{\n"
                           : in_thread_
                               ? fmt::format("\nstatic void *f{}$(void *arg)\n{{\n", number)
                               : fmt::format("\nstatic word$ f{}$(word$ arg)\n{{\n", number);
        const Register argument = number == 0              ? no_register
                                  : function.takes_pointer ? 0
                                                           : argument_register;
        for (const Register local : std::exchange(registers_, {})) {
            text += local < pointer_registers
                        ? fmt::format("    {} *p{} = {};\n", integer_type(pointee_bytes), local,
                                      local == argument ? "arg" : "NULL")
                        : fmt::format("    word$ r{} = {};\n", local,
                                      local == argument ? "(uintptr_t)arg" : "0");
        }
        for (const auto& [local, length] : std::exchange(handles_, {})) {
            text += fmt::format("    pthread_t t{}{};\n", local, length);
        }
        for (const int kind : std::exchange(back_offs_, {})) {
            all_back_offs_.insert(kind);
            if (const std::string_view local = back_offs()[kind].local; !local.empty()) {
                text += fmt::format("    {}\n", local);
            }
        }
        text += std::exchange(body_, {}) + "}\n";
        if (routines_.contains(number)) {
            text += fmt::format("\nstatic void once_f{0}$(void)\n{{\n    f{0}$(0);\n}}\n", number);
        }
        return text;
    }

    const Program& program_;
    const std::set<Outcome>& outcomes_;
    const std::optional<Outcome>& forbidden_;
    std::string code_;
    /// Only what is mentioned gets declared.
    std::set<int> functions_;
    std::set<int> globals_;
    std::set<int> all_back_offs_;
    /// The functions that `pthread_once` is given.
    std::set<int> routines_;

    // Of the function being printed.
    std::set<Register> registers_;
    std::set<int> back_offs_;
    /// With the brackets, for an array.
    std::map<int, std::string> handles_;
    std::string body_;
    std::size_t depth_ = 0;
    bool in_thread_ = false;
};

}  // namespace

std::string output_of(const Outcome& outcome) {
    return fmt::format("outcome {}", fmt::join(outcome, " "));
}

std::string print_c(const Program& program, const std::set<Outcome>& outcomes,
                    const std::optional<Outcome>& forbidden) {
    return std::string(headers) + Printer(program, outcomes, forbidden).print("");
}

std::string print_batch(const std::vector<std::pair<Program, std::set<Outcome>>>& programs) {
    std::string text(headers);
    std::string cases;
    for (int number = 0; const auto& [program, outcomes] : programs) {
        text += Printer(program, outcomes, std::nullopt).print(fmt::format("_{}", number));
        cases += fmt::format("    case {0}: return main_{0}();\n", number++);
    }
    return fmt::format(
        "{}\nint chosen_program(void);\n\nint main(void)\n{{\n"
        "    switch (chosen_program()) {{\n{}    }}\n    abort();\n}}\n",
        text, cases);
}

}  // namespace plait::differential
