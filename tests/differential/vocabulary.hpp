#pragma once

#include <map>
#include <vector>

#include "tests/differential/generator.hpp"

namespace plait::differential {

/// What a thread has seen ends up in these registers, in rotation.
inline constexpr Register first_result = thread_local_register + 1;
inline constexpr int result_count = 3;

/// The result registers that the block writes.
std::vector<Register> results_of(const Block& block);
/// Returns them all in one number. Empty if there are none.
Block return_of_results(const Block& block);

/// What a global is for. It is made when it is first needed.
enum class Purpose : std::uint8_t {
    array,
    overlay,
    targets,
    target_pointer,
    heap_pointer,
    spin_lock,
    spin_locked,
    mutex_guarded,
    rwlock_guarded,
    spinlock_guarded,
    once_guarded,
};

/// The small parts of one program: its variables, and random values, lvalues and accesses.
class Vocabulary {
public:
    Vocabulary(Dice& source, const Style& chosen);

    bool has(Feature feature) const { return style.features.contains(feature); }
    /// Whether to make a mistake here.
    bool slips() { return style.careless && dice.chance(20); }

    Lvalue add_global(const Global& global);
    Lvalue global_for(Purpose purpose, Expression index = {});
    /// One of the variables that all threads fight over, and not the last one if possible.
    Lvalue shared_lvalue();
    /// A variable that is not _Atomic.
    Lvalue add_data() { return add_global({Shape::integer, program.word_bytes}); }

    Register scratch() { return next_scratch_++; }
    /// A register of main's that is part of the outcome.
    Register observe() { return program.observed.emplace_back(scratch()); }
    Register next_result();
    Expression last_result() const { return read(last_result_); }
    Expression small() { return constant(dice.between(1, 3)); }
    Expression value();
    Expression condition();
    /// Below `length`, but for a slip.
    Expression index(int length);

    Order load_order();
    Order store_order();
    Order update_order();
    Statement some_fence();

    Statement some_load(const Lvalue& lvalue);
    Statement some_store(const Lvalue& lvalue);
    Statement compare_exchange(const Lvalue& lvalue, Register expected, Expression desired);
    Block some_access(const Lvalue& lvalue);
    /// Plain accesses, for an lvalue that something is meant to protect.
    Block guarded_access(const Lvalue& lvalue);
    /// A try, now and then by the timed call.
    Statement attempt(Action action, Expression which, Register target);
    /// Runs `routine`, unless some thread has begun to run one.
    Statement once(Block routine);
    /// Observes some of the first `globals`. Unless main is `alone`, other threads may still run.
    Block final_loads(int globals, bool alone);

    /// The program whose main starts a thread for each body, joins them, and observes their
    /// results.
    /// The functions from 0 to the number of bodies must have been set aside.
    Program in_threads(const std::vector<Block>& bodies);
    /// Returns its number. Callees must come after their callers.
    int add_function(Function function);

    Dice& dice;
    const Style& style;
    Program program;

private:
    Expression some_register();
    Expression some_constant();
    Expression arithmetic(int depth);
    Expression blend();
    Order perhaps_plain(const Lvalue& lvalue, Order order);
    Order some_order(std::initializer_list<Order> weaker);

    std::vector<Lvalue> scalars_;
    std::map<Purpose, Lvalue> by_purpose_;
    int last_scalar_ = 0;
    /// In percent.
    int seq_cst_share_;
    Register last_result_ = first_result;
    Register next_scratch_ = first_result + result_count;
};

}  // namespace plait::differential
