#include "tests/differential/vocabulary.hpp"

#include <optional>

namespace plait::differential {
namespace {

constexpr int array_length = 3;
constexpr int overlay_length = 4;

}  // namespace

std::vector<Register> results_of(const Block& block) {
    std::set<Register> written;
    for_each_statement(block, [&](const Statement& statement) {
        if (first_result <= statement.target && statement.target < first_result + result_count) {
            written.insert(statement.target);
        }
    });
    return {written.begin(), written.end()};
}

Block return_of_results(const Block& block) {
    std::optional<Expression> digest;
    for (const Register result : results_of(block)) {
        digest = digest ? binary(Operator::add, binary(Operator::multiply, *digest, constant(8)),
                                 read(result))
                        : read(result);
    }
    return digest ? Block{act(Action::give_back, *digest)} : Block{};
}

Vocabulary::Vocabulary(Dice& source, const Style& chosen)
    : dice(source), style(chosen), seq_cst_share_(dice.pick({0, 15, 15, 40, 80})) {
    program.word_bytes = has(Feature::wide) && dice.chance(75) ? 8 : 4;
    program.recursive = has(Feature::relocks);
    program.weak_failures = has(Feature::weak) && dice.chance(80);
    program.spurious_wakeups = has(Feature::timeouts) && dice.chance(30);
    for (int count = dice.pick({1, 2, 2, 2, 3}); count > 0; --count) {
        const int bytes =
            has(Feature::wide) ? dice.pick({1, 2, 4, program.word_bytes}) : program.word_bytes;
        const Shape shape =
            dice.chance(has(Feature::plain) ? 70 : 20) ? Shape::integer : Shape::atomic;
        const Value initial = dice.chance(80) ? 0 : truncate(some_constant().value, bytes);
        scalars_.push_back(add_global({shape, bytes, 1, initial}));
    }
}

Lvalue Vocabulary::add_global(const Global& global) {
    program.globals.push_back(global);
    return {static_cast<int>(program.globals.size()) - 1};
}

Lvalue Vocabulary::global_for(Purpose purpose, Expression index) {
    if (!by_purpose_.contains(purpose)) {
        Global global{Shape::integer};
        switch (purpose) {
            case Purpose::array:
                global = {dice.pick({Shape::atomic, Shape::integer}), 4, array_length};
                break;
            case Purpose::overlay:
                global = {Shape::overlay, program.word_bytes / overlay_length, overlay_length};
                break;
            case Purpose::targets: global = {Shape::integer, pointee_bytes, array_length}; break;
            case Purpose::target_pointer:
            case Purpose::heap_pointer: global = {Shape::pointer, sizeof(void*)}; break;
            case Purpose::spin_lock: global.shape = Shape::atomic; break;
            case Purpose::mutex_guarded: global.length = mutex_count; break;
            default: break;
        }
        by_purpose_[purpose] = add_global(global);
    }
    return {by_purpose_[purpose].global, std::move(index)};
}

Lvalue Vocabulary::shared_lvalue() {
    if (has(Feature::arrays) && dice.chance(50)) {
        return global_for(Purpose::array, index(array_length));
    }
    if (has(Feature::unions) && dice.chance(60)) {
        const int span = dice.pick({1, 2, overlay_length});
        Lvalue lvalue = global_for(Purpose::overlay, constant(dice.below(overlay_length / span)));
        lvalue.span = span;
        return lvalue;
    }
    last_scalar_ += dice.chance(70) ? 1 : dice.below(scalars_.size());
    return scalars_[last_scalar_ % scalars_.size()];
}

Register Vocabulary::next_result() {
    last_result_ = first_result + (last_result_ - first_result + 1) % result_count;
    return last_result_;
}

Expression Vocabulary::some_register() {
    if (dice.chance(65)) {
        return last_result();
    }
    return read(dice.chance(25) ? argument_register : first_result + dice.below(result_count));
}

Expression Vocabulary::some_constant() {
    if ((has(Feature::wide) || has(Feature::arithmetic)) && dice.chance(30)) {
        return constant(dice.pick<Value>({0x7f, 0xff, 0x100, 0xffff, 0x7fffffff, 0x80000000,
                                          0xffffffff, 0x100000001, ~Value{0}, ~Value{1}}));
    }
    return has(Feature::unions) && dice.chance(50) ? constant(0x0102030405060708) : small();
}

Expression Vocabulary::arithmetic(int depth) {
    if (depth == 0) {
        return dice.chance(50) ? some_register() : some_constant();
    }
    const auto op = static_cast<Operator>(
        dice.between(static_cast<int>(Operator::add), static_cast<int>(Operator::either)));
    Expression left = depth == 1 ? some_register() : arithmetic(depth - 1);
    Expression right = arithmetic(dice.below(depth));
    if (op == Operator::shift_left || op == Operator::shift_right) {
        right = binary(Operator::bit_and, std::move(right), constant(8 * program.word_bytes - 1));
    } else if ((op == Operator::divide || op == Operator::remainder) && !slips()) {
        right = binary(Operator::bit_or, std::move(right), constant(2));
    }
    return binary(op, std::move(left), std::move(right));
}

Expression Vocabulary::blend() {
    Expression left = some_register();
    return binary(Operator::blend, std::move(left), dice.chance(50) ? some_register() : small());
}

Expression Vocabulary::value() {
    if (has(Feature::floats) && dice.chance(50)) {
        return blend();
    }
    if (has(Feature::arithmetic) && dice.chance(60)) {
        return arithmetic(dice.between(1, 2));
    }
    return dice.chance(25) ? binary(Operator::add, some_register(), constant(1)) : some_constant();
}

Expression Vocabulary::condition() {
    Expression left = has(Feature::arithmetic) && dice.chance(40) ? arithmetic(1) : some_register();
    if (has(Feature::floats) && dice.chance(40)) {
        left = blend();
    }
    const Operator op = dice.pick({Operator::equal, Operator::equal, Operator::unequal,
                                   Operator::unequal, Operator::less, Operator::signed_less});
    const int least = op == Operator::less || op == Operator::signed_less ? 1 : 0;
    Expression right =
        dice.chance(15) ? some_register() : constant(least + dice.pick({0, 0, 1, 2}));
    Expression test = binary(op, std::move(left), std::move(right));
    if (!dice.chance(12)) {
        return test;
    }
    const Operator connective = dice.pick({Operator::both, Operator::either});
    return binary(connective, std::move(test), condition());
}

Expression Vocabulary::index(int length) {
    if (dice.chance(35)) {
        return constant(dice.below(length));
    }
    Expression source = some_register();
    return binary(Operator::remainder, std::move(source), constant(length + (slips() ? 1 : 0)));
}

Order Vocabulary::some_order(std::initializer_list<Order> weaker) {
    return dice.chance(seq_cst_share_) ? Order::seq_cst : dice.pick(weaker);
}

Order Vocabulary::load_order() {
    return some_order({Order::relaxed, Order::acquire, Order::acquire});
}

Order Vocabulary::store_order() {
    return some_order({Order::relaxed, Order::release, Order::release});
}

Order Vocabulary::update_order() {
    return some_order({Order::relaxed, Order::acquire, Order::release, Order::acq_rel});
}

Statement Vocabulary::some_fence() {
    return fence(dice.pick({Order::plain, Order::acquire, Order::release, Order::acq_rel,
                            Order::seq_cst, Order::seq_cst, Order::seq_cst}));
}

Order Vocabulary::perhaps_plain(const Lvalue& lvalue, Order order) {
    const bool may_be_plain =
        has(Feature::plain) &&
        (lvalue.pointer != no_register || program.globals[lvalue.global].shape != Shape::atomic);
    return may_be_plain && dice.chance(style.racy ? 60 : 12) ? Order::plain : order;
}

Statement Vocabulary::some_load(const Lvalue& lvalue) {
    const Order order = perhaps_plain(lvalue, load_order());
    return load(next_result(), lvalue, order);
}

Statement Vocabulary::some_store(const Lvalue& lvalue) {
    const Order order = perhaps_plain(lvalue, store_order());
    return store(lvalue, value(), order);
}

Statement Vocabulary::compare_exchange(const Lvalue& lvalue, Register expected,
                                       Expression desired) {
    Statement statement =
        update(scratch(), lvalue, Operator::replace, std::move(desired), update_order());
    statement.action = Action::compare_exchange;
    statement.other = expected;
    statement.gives_up = has(Feature::weak) && dice.chance(75);
    if (statement.order != Order::relaxed && statement.order != Order::release && dice.chance(50)) {
        statement.failure_order = Order::acquire;
    }
    return statement;
}

Block Vocabulary::some_access(const Lvalue& lvalue) {
    if (!(has(Feature::updates) || has(Feature::weak)) || dice.chance(55)) {
        return {dice.chance(50) ? some_load(lvalue) : some_store(lvalue)};
    }
    Expression operand = value();
    if (dice.chance(has(Feature::weak) ? 70 : 35)) {
        Expression guess = dice.chance(30) ? last_result() : constant(dice.pick({0, 0, 1, 2}));
        const Register expected = next_result();
        return {assign(expected, std::move(guess)),
                compare_exchange(lvalue, expected, std::move(operand))};
    }
    const Operator op = dice.pick({Operator::replace, Operator::replace, Operator::add,
                                   Operator::add, Operator::add, Operator::subtract,
                                   Operator::bit_and, Operator::bit_or, Operator::bit_xor});
    const Register target = dice.chance(70) ? next_result() : no_register;
    return {update(target, lvalue, op, std::move(operand), update_order())};
}

Block Vocabulary::guarded_access(const Lvalue& lvalue) {
    if (dice.chance(25)) {
        return {store(lvalue, small())};
    }
    Block block{load(next_result(), lvalue)};
    if (dice.chance(65)) {
        block.push_back(store(lvalue, binary(Operator::add, last_result(), small())));
    }
    return block;
}

Statement Vocabulary::attempt(Action action, Expression which, Register target) {
    Statement statement = act(action, std::move(which), target);
    statement.gives_up =
        action != Action::try_spin_lock && has(Feature::timeouts) && dice.chance(70);
    return statement;
}

int Vocabulary::add_function(Function function) {
    program.functions.push_back(std::move(function));
    return static_cast<int>(program.functions.size()) - 1;
}

Statement Vocabulary::once(Block routine) {
    return {.action = Action::once, .link = add_function({.body = std::move(routine)})};
}

Program Vocabulary::in_threads(const std::vector<Block>& bodies) {
    Block creations;
    Block joins;
    for (int number = 1; const Block& body : bodies) {
        const Block ending = return_of_results(body);
        program.functions[number] = {.is_thread = true, .body = body + ending};
        creations.push_back(create(number, number));
        joins.push_back(join(number++, ending.empty() ? no_register : observe()));
    }
    program.functions.front().body = creations + joins;
    return program;
}

/// Some variables stay unobserved, so that a checker has something to slice away.
Block Vocabulary::final_loads(int globals, bool alone) {
    Block loads;
    for (int number = 0; number < globals; ++number) {
        const Global& global = program.globals[number];
        const bool atomic = global.shape == Shape::atomic || !alone;
        for (int i = 0; i < global.length && global.shape != Shape::pointer && !global.holds_tally;
             ++i) {
            if (dice.chance(alone ? 75 : 40)) {
                loads.push_back(
                    load(observe(), {number, constant(i)}, atomic ? Order::seq_cst : Order::plain));
            }
        }
    }
    return loads;
}

}  // namespace plait::differential
