#pragma once

#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

/// A little concurrent language, which both prints as C and runs in the oracle.
namespace plait::differential {

using Value = std::uint64_t;

/// Registers are a function's local variables, and start at 0. The first two hold pointers.
using Register = int;
inline constexpr Register no_register = -1;
inline constexpr Register pointer_registers = 2;
/// Starts with the argument of the call or thread.
inline constexpr Register argument_register = 2;
/// The one register that all functions of a thread share.
inline constexpr Register thread_local_register = 3;

/// What pointers point to, and how many of those a heap block or a local array has.
inline constexpr int pointee_bytes = 4;
inline constexpr int block_length = 2;
inline constexpr int mutex_count = 2;
/// The mutex that `Program::recursive` is about.
inline constexpr int last_mutex = mutex_count - 1;

/// No test tells this count from a higher one, so the oracle need not either.
inline constexpr Value highest_tally = 4;

enum class Operator : std::uint8_t {
    constant,
    read,  // value: a register
    null,
    address,  // value: a global; operand: an index
    add,
    subtract,
    multiply,
    divide,
    remainder,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    equal,
    unequal,
    less,
    signed_less,
    both,
    either,
    blend,    // 1.5 * left + right in floating point, of the low 16 bits of each
    replace,  // only in an update, which is then an exchange
    tally,    // left + right, which the oracle stops at `highest_tally`
    reached,  // left >= right: the one test that may be made of a tally
};

constexpr bool is_binary(Operator op) {
    return op != Operator::constant && op != Operator::read && op != Operator::null &&
           op != Operator::address;
}

/// Touches no memory. Arithmetic is unsigned, and wraps at the program's word.
struct Expression {
    Operator op = Operator::constant;
    Value value = 0;
    std::vector<Expression> operands = {};
};

inline Expression constant(Value value) {
    return {Operator::constant, value};
}

inline Expression read(Register source) {
    return {Operator::read, static_cast<Value>(source)};
}

inline Expression binary(Operator op, Expression left, Expression right) {
    return {op, 0, {std::move(left), std::move(right)}};
}

inline Expression is_zero(Register source) {
    return binary(Operator::equal, read(source), constant(0));
}

constexpr Value truncate(Value value, int bytes) {
    return bytes == sizeof(Value) ? value : value & ((Value{1} << (8 * bytes)) - 1);
}

enum class Shape : std::uint8_t {
    atomic,   // _Atomic integers
    integer,  // accessed plainly, or with the compiler's atomic builtins
    overlay,  // a union of the elements, pairs of them, and all four
    pointer,
};

struct Global {
    Shape shape = Shape::atomic;
    int bytes = 4;
    int length = 1;
    /// Of each element. Pointers start null.
    Value initial = 0;
    /// Then its value must not be part of an outcome.
    bool holds_tally = false;
};

/// An element of a global, or else of what a register points to.
struct Lvalue {
    int global = -1;
    Expression index = {};
    /// How many elements of an overlay the access spans. The index counts in such units.
    int span = 1;
    Register pointer = no_register;
};

enum class Order : std::uint8_t { plain, relaxed, acquire, release, acq_rel, seq_cst };

enum class Action : std::uint8_t {
    // Private to a thread.
    assign,
    require,  // assert
    assume,
    branch,      // if (value) body else otherwise
    count,       // for (target = 0; target < value; target++) body
    repeat,      // do body while (value)
    leave_loop,  // break
    next_round,  // continue
    give_back,   // return value
    call,        // target = (selector ? other : link)(value)
    allocate,
    scope,        // body, while target points to a new local array
    back_off,     // link: one of `back_offs()`, which mean nothing to the oracle
    jump_unless,  // only in flat code: to `link`

    // Steps, which interleave.
    input,  // target = any number from 0 to `value`; link: an InputForm
    load,
    store,
    update,
    compare_exchange,  // register `other` is the expected value, and gets the one read
    fence,             // a compiler barrier if plain
    free,
    lock,  // value: which mutex
    try_lock,
    unlock,
    read_lock,
    write_lock,
    try_read_lock,
    try_write_lock,
    unlock_rwlock,
    spin_lock,
    try_spin_lock,
    spin_unlock,
    post,
    take,
    try_take,
    wait,  // value: which mutex; target: whether it was woken
    signal,
    broadcast,
    barrier,    // target: whether this is the serial thread
    once,       // link: the routine; in flat code, target: whether this thread is to run it
    end_once,   // only in flat code
    create,     // link: the handle, or an array of them with `selector` as index; other: function
    join,       // link and selector: the handle
    end_scope,  // only in flat code
    exit,       // only in flat code
};

/// How C gets a small input: as it is, or from a wide one. Only the last has no few classes.
enum InputForm : std::uint8_t { small_input, tested_input, assumed_input, computed_input };

/// What an action works on.
enum class Domain : std::uint8_t {
    registers,
    input,
    memory,
    mutex,
    rwlock,
    spinlock,
    semaphore,
    condition,
    barrier,
    once,
    threads,
};

constexpr Domain domain_of(Action action) {
    switch (action) {
        case Action::assign:
        case Action::require:
        case Action::assume:
        case Action::branch:
        case Action::count:
        case Action::repeat:
        case Action::leave_loop:
        case Action::next_round:
        case Action::give_back:
        case Action::call:
        case Action::allocate:
        case Action::scope:
        case Action::back_off:
        case Action::jump_unless: return Domain::registers;
        case Action::input: return Domain::input;
        case Action::load:
        case Action::store:
        case Action::update:
        case Action::compare_exchange:
        case Action::fence:
        case Action::free:
        case Action::end_scope: return Domain::memory;
        case Action::lock:
        case Action::try_lock:
        case Action::unlock: return Domain::mutex;
        case Action::read_lock:
        case Action::write_lock:
        case Action::try_read_lock:
        case Action::try_write_lock:
        case Action::unlock_rwlock: return Domain::rwlock;
        case Action::spin_lock:
        case Action::try_spin_lock:
        case Action::spin_unlock: return Domain::spinlock;
        case Action::post:
        case Action::take:
        case Action::try_take: return Domain::semaphore;
        case Action::wait:
        case Action::signal:
        case Action::broadcast: return Domain::condition;
        case Action::barrier: return Domain::barrier;
        case Action::once:
        case Action::end_once: return Domain::once;
        case Action::create:
        case Action::join:
        case Action::exit: return Domain::threads;
    }
    throw std::logic_error("not an action");
}

struct Statement;
using Block = std::vector<Statement>;

/// Actions that try give 1 for success.
struct Statement {
    Action action = Action::assign;
    Register target = no_register;
    Lvalue lvalue = {};
    Expression value = {};
    Expression selector = {};
    Order order = Order::plain;
    Order failure_order = Order::relaxed;
    Operator op = Operator::replace;
    int link = 0;
    int other = 0;
    /// The length of the array of handles, if it is one.
    int handles = 0;
    /// A wait that may time out, a try by a timed call, or a weak compare-and-swap.
    bool gives_up = false;
    /// An access or a free that races with nothing.
    bool tolerated = false;
    Block body = {};
    Block otherwise = {};
};

struct Function {
    bool is_thread = false;
    Block body = {};
    /// The argument is then in register 0.
    bool takes_pointer = false;
};

/// Has `mutex_count` mutexes, and one of each other kind of synchronisation object.
struct Program {
    int word_bytes = 4;
    std::vector<Global> globals = {};
    /// The first is main. Each calls and starts only later ones.
    std::vector<Function> functions = {};
    /// Main's registers whose last values are the outcome.
    std::vector<Register> observed = {};
    int semaphore_start = 0;
    int barrier_count = 1;
    bool recursive = false;
    /// Whether a weak compare-and-swap may fail, and a wait end, for no reason.
    bool weak_failures = false;
    bool spurious_wakeups = false;
    /// Its loops are meant to store while they wait. So a thread pauses when its store buffer is
    /// long, which would otherwise make the program too large for the oracle.
    bool waits_busily = false;
    /// Its only mutex stands for atomic sections. Under SC they hold up the accesses of others.
    bool has_sections = false;
};

/// Calls `visit` on each statement, outer ones first.
template <class Statements, class Visit>
void for_each_statement(Statements& block, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement);
        for_each_statement(statement.body, visit);
        for_each_statement(statement.otherwise, visit);
    }
}

/// Replaces each register in the expression by what `visit` makes of it.
template <class Visit>
void rename_registers(Expression& expression, const Visit& visit) {
    if (expression.op == Operator::read) {
        expression.value = visit(static_cast<Register>(expression.value));
    }
    for (Expression& operand : expression.operands) {
        rename_registers(operand, visit);
    }
}

inline Statement assign(Register target, Expression value) {
    return {.target = target, .value = std::move(value)};
}

inline Statement load(Register target, Lvalue lvalue, Order order = Order::plain) {
    return {.action = Action::load, .target = target, .lvalue = std::move(lvalue), .order = order};
}

inline Statement store(Lvalue lvalue, Expression value, Order order = Order::plain) {
    return {.action = Action::store,
            .lvalue = std::move(lvalue),
            .value = std::move(value),
            .order = order};
}

inline Statement update(Register target, Lvalue lvalue, Operator op, Expression value,
                        Order order) {
    return {.action = Action::update,
            .target = target,
            .lvalue = std::move(lvalue),
            .value = std::move(value),
            .order = order,
            .op = op};
}

inline Statement fence(Order order) {
    return {.action = Action::fence, .order = order};
}

inline Statement act(Action action, Expression value = {}, Register target = no_register) {
    return {.action = action, .target = target, .value = std::move(value)};
}

inline Statement when(Expression condition, Block body, Block otherwise = {}) {
    return {.action = Action::branch,
            .value = std::move(condition),
            .body = std::move(body),
            .otherwise = std::move(otherwise)};
}

inline Statement repeat(Block body, Expression condition) {
    return {.action = Action::repeat, .value = std::move(condition), .body = std::move(body)};
}

inline Statement count(Register counter, Expression bound, Block body) {
    return {.action = Action::count,
            .target = counter,
            .value = std::move(bound),
            .body = std::move(body)};
}

inline Statement create(int handle, int function, Expression argument = {}) {
    return {
        .action = Action::create, .value = std::move(argument), .link = handle, .other = function};
}

inline Statement join(int handle, Register target = no_register) {
    return {.action = Action::join, .target = target, .link = handle};
}

inline Block perhaps(bool wanted, Statement statement) {
    return wanted ? Block{std::move(statement)} : Block{};
}

inline Block with_mutex(const Block& body) {
    Block block{act(Action::lock)};
    block.insert(block.end(), body.begin(), body.end());
    block.push_back(act(Action::unlock));
    return block;
}

inline Block operator+(Block first, const Block& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace plait::differential
