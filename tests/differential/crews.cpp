#include "tests/differential/crews.hpp"

#include <map>

#include "tests/differential/phrases.hpp"

namespace plait::differential {
namespace {

/// How a member of the crew learns which one it is.
enum class Identity : std::uint8_t { none, number, pointer };

/// What keeps the changes of a counter apart.
enum class Discipline : std::uint8_t { mutex, fetch, retry, spin_lock, semaphore, none };

Expression plus(Expression left, Value right) {
    return binary(Operator::add, std::move(left), constant(right));
}

class Crew {
public:
    Crew(Dice& dice, const Style& style)
        : words_(dice, style),
          dice_(dice),
          program_(words_.program),
          size_(has_laps() ? dice.pick({1, 2, 2}) : dice.pick({2, 3, 3, 3, 3, 4, 4, 5})),
          identity_(dice.pick({Identity::none, Identity::none, Identity::number, Identity::number,
                               Identity::pointer})),
          discipline_(
              dice.pick({Discipline::mutex, Discipline::mutex, Discipline::mutex, Discipline::fetch,
                         Discipline::fetch, Discipline::fetch, Discipline::retry,
                         Discipline::spin_lock, Discipline::semaphore, Discipline::none})) {}

    Program generate() {
        // Helpers come after their callers, so the threads' numbers are taken first.
        program_.functions.resize(1 + most_groups, {.is_thread = true});
        program_.functions.front().is_thread = false;
        program_.semaphore_start = 1;
        add_group(member(), size_);
        if (words_.has(Feature::readers)) {
            add_group(reader(), size_ < 4 ? dice_.between(1, 2) : 1);
            if (size_ < 4 && dice_.chance(40)) {
                add_group(reader(), 1);
            }
        } else if (has_laps() && (size_ == 1 || dice_.chance(35))) {
            add_group(dice_.chance(50) ? in_loop(lap()) : reader(), 1);
        } else if (dice_.chance(35)) {
            add_group(outsider(), 1);
        }
        write_main();
        return program_;
    }

private:
    static constexpr int most_groups = 3;

    bool has_laps() const { return words_.has(Feature::laps); }

    void add_group(Block body, int copies) {
        copies_.push_back(copies);
        program_.functions[copies_.size()].body = std::move(body);
    }

    /// A crew without ids has 0 for each.
    static Expression id() { return read(argument_register); }
    Expression id_or_small() {
        return identity_ != Identity::none && dice_.chance(70) ? plus(id(), 1) : words_.small();
    }

    /// Counters are narrow now and then, and start just before they wrap.
    Lvalue counter(int number = 0) {
        if (!counters_.contains(number)) {
            const bool wraps = dice_.chance(10);
            const Shape shape = is_locked() || dice_.chance(30) ? Shape::integer : Shape::atomic;
            counters_[number] = words_.add_global(
                {shape, wraps ? 1 : program_.word_bytes, 1, wraps ? Value{0xfe} : 0});
        }
        return counters_[number];
    }

    Lvalue element(Expression index) {
        if (elements_ < 0) {
            elements_ = words_.add_global({Shape::integer, pointee_bytes, size_}).global;
        }
        return {elements_, std::move(index)};
    }

    Expression wrapped(Expression index) const {
        return binary(Operator::remainder, std::move(index), constant(size_));
    }

    bool is_locked() const {
        return discipline_ == Discipline::mutex || discipline_ == Discipline::spin_lock ||
               discipline_ == Discipline::semaphore;
    }

    Block section(const Block& body) {
        if (!is_locked() || words_.slips()) {
            return body;
        }
        if (discipline_ == Discipline::mutex) {
            return with_mutex(body);
        }
        if (discipline_ == Discipline::semaphore) {
            return Block{act(Action::take)} + body + Block{act(Action::post)};
        }
        const Lvalue lock = words_.global_for(Purpose::spin_lock);
        const Register seen = words_.scratch();
        const Statement grab = update(seen, lock, Operator::replace, constant(1), Order::acquire);
        return Block{repeat({grab}, read(seen))} + body +
               Block{store(lock, constant(0), Order::release)};
    }

    static Block section_of_last_mutex(const Block& body) {
        const Expression which = constant(last_mutex);
        return Block{act(Action::lock, which)} + body + Block{act(Action::unlock, which)};
    }

    Statement look(Register target, const Lvalue& lvalue) {
        return load(target, lvalue, is_locked() ? Order::plain : words_.load_order());
    }

    /// Without the lock. Leaves the old value in `old`.
    Block change(const Lvalue& lvalue, Operator op, const Expression& amount, Register old) {
        if (discipline_ == Discipline::fetch && op != Operator::multiply) {
            return {update(old, lvalue, op, amount, words_.update_order())};
        }
        const Expression changed = binary(op, read(old), amount);
        if (discipline_ == Discipline::fetch || discipline_ == Discipline::retry) {
            const Statement attempt = words_.compare_exchange(lvalue, old, changed);
            return {look(old, lvalue), repeat({attempt}, is_zero(attempt.target))};
        }
        Statement write = store(lvalue, changed, is_locked() ? Order::plain : words_.store_order());
        if (dice_.chance(12)) {
            write = when(binary(Operator::less, read(old), words_.small()), {write});
        }
        return {look(old, lvalue), write};
    }

    Block increment(Register old) {
        const Operator op =
            dice_.chance(85)
                ? Operator::add
                : dice_.pick({Operator::subtract, Operator::bit_or, Operator::bit_xor});
        const Expression amount = dice_.chance(60) ? constant(1) : id_or_small();
        const Block first = change(counter(), op, amount, old);
        if (!dice_.chance(size_ < 4 ? 25 : 8)) {
            return section(first);
        }
        // A second change, which makes a pair that others may see apart, or undoes the first.
        const bool undoes = dice_.chance(35);
        const Block second = change(counter(undoes ? 0 : 1), undoes ? Operator::subtract : op,
                                    amount, words_.scratch());
        if (dice_.chance(60)) {
            return section(first + second);
        }
        const Block block = section(first);
        return block + section(second);
    }

    Block in_loop(const Block& body) {
        const int rounds = has_laps() ? dice_.between(4, 9)
                                      : dice_.between(size_ < 4 ? 2 : 1, std::max(2, 6 - size_));
        return {count(words_.scratch(), constant(rounds), body)};
    }

    Block counting() {
        return in_loop(increment(dice_.chance(12) ? words_.next_result() : words_.scratch()));
    }

    Block ticket() {
        const Register mine = dice_.chance(50) ? words_.next_result() : words_.scratch();
        const Block block = increment(mine);
        return block + Block{store(element(wrapped(read(mine))), id_or_small(), element_order())};
    }

    Order element_order() { return dice_.chance(50) ? Order::plain : words_.store_order(); }

    Block own_element() {
        Block block{store(element(id()), id_or_small(), element_order())};
        if (dice_.chance(60)) {
            const Expression whose = dice_.chance(70) ? wrapped(plus(id(), 1)) : constant(0);
            block.front().order = words_.store_order();
            block.push_back(load(words_.next_result(), element(whose), words_.load_order()));
        }
        return block;
    }

    /// Each leaves its mark, and acts if the mark is still there.
    Block claim() {
        const Lvalue owner = words_.shared_lvalue();
        const Expression mark = id_or_small();
        const Register seen = words_.scratch();
        const Statement put = dice_.chance(50)
                                  ? store(owner, mark, words_.store_order())
                                  : words_.compare_exchange(owner, words_.scratch(), mark);
        return {put, load(seen, owner, words_.load_order()),
                when(binary(Operator::equal, read(seen), mark), increment(words_.scratch()))};
    }

    Block leader() {
        const Operator op = dice_.pick({Operator::equal, Operator::less, Operator::bit_and});
        return {when(binary(op, id(), constant(dice_.between(1, std::max(1, size_ - 1)))),
                     outsider(), dice_.chance(70) ? increment(words_.scratch()) : Block{})};
    }

    /// Rounds of writing, meeting and reading. Only a second meeting keeps the rounds apart.
    Block phases() {
        program_.barrier_count = size_ == 4 && dice_.chance(15) ? 2 : size_;
        const Register sum = words_.next_result();
        const Register seen = words_.scratch();
        const Register serial = dice_.chance(25) ? words_.scratch() : no_register;
        const bool in_elements = identity_ != Identity::none && dice_.chance(65);
        const bool meets_again = dice_.chance(65);
        const Order order = meets_again || words_.style.racy ? Order::plain : Order::relaxed;
        Block round = in_elements ? Block{store(element(id()), plus(read(sum), 1), order)}
                                  : increment(words_.scratch());
        round.push_back(act(Action::barrier, {}, serial));
        const Block use{in_elements ? load(seen, element(wrapped(plus(id(), 1))), order)
                                    : look(seen, counter()),
                        assign(sum, binary(Operator::add, read(sum), read(seen)))};
        round = round + (serial == no_register ? use : Block{when(read(serial), use)});
        return in_loop(round + perhaps(meets_again, act(Action::barrier)));
    }

    /// The body of a long loop. Some leave memory as they found it, and some count.
    Block lap() {
        const Register seen = words_.scratch();
        const Order order = is_locked() ? Order::plain : words_.store_order();
        switch (dice_.below(5)) {
            case 0: return section(change(counter(), Operator::bit_xor, constant(1), seen));
            case 1: {
                const Expression mark = id_or_small();
                return section({store(counter(), mark, order), look(seen, counter()),
                                act(Action::require, binary(Operator::equal, read(seen), mark)),
                                store(counter(), constant(0), order)});
            }
            case 2: return increment(seen);
            default: return some_phrase(words_);
        }
    }

    Block some_task() {
        switch (dice_.below(identity_ == Identity::none ? 6 : 9)) {
            case 0: return counting();
            case 1: return increment(words_.next_result());
            case 2: return ticket();
            case 3: return claim();
            case 4:
            case 5: return some_phrase(words_);
            case 6: return leader();
            default: return own_element();
        }
    }

    Block member() {
        Block body = has_laps()                     ? in_loop(lap())
                     : words_.has(Feature::phases)  ? phases()
                     : words_.has(Feature::totals)  ? counting()
                     : words_.has(Feature::readers) ? increment(words_.scratch())
                                                    : some_task();
        if (words_.has(Feature::readers) && discipline_ == Discipline::mutex && dice_.chance(40)) {
            body = section_of_last_mutex(body);
        }
        if (size_ < 4 && dice_.chance(words_.has(Feature::crews) ? 50 : 15)) {
            const Block task = some_task();
            body = dice_.chance(50) ? body + task : task + body;
        }
        return body;
    }

    /// Takes both mutexes, in either order, perhaps only after it has seen a certain value.
    Block nesting(const Block& body, Register seen) {
        const bool in_order = dice_.chance(50);
        Block inner = in_order ? with_mutex({}) : section_of_last_mutex({});
        if (dice_.chance(60)) {
            inner = {when(binary(Operator::equal, read(seen), words_.small()), inner)};
        }
        return in_order ? section_of_last_mutex(body + inner) : with_mutex(body + inner);
    }

    /// Writes nothing but locks. It may claim that it never sees some combination of values.
    Block reader() {
        const bool locks = dice_.chance(40);
        const bool claims = dice_.chance(60);
        Block body;
        Expression claim = constant(0);
        for (int loads = dice_.between(1, result_count); loads > 0; --loads) {
            const Lvalue lvalue = elements_ >= 0 && dice_.chance(50)
                                      ? element(constant(dice_.below(size_)))
                                  : counters_.empty() ? words_.shared_lvalue()
                                                      : counter(dice_.below(counters_.size()));
            const Register seen = claims ? words_.scratch() : words_.next_result();
            body.push_back(locks ? look(seen, lvalue) : load(seen, lvalue, words_.load_order()));
            claim = binary(Operator::either, claim,
                           binary(Operator::unequal, read(seen), constant(dice_.below(5))));
        }
        const Register first = body.front().target;
        if (dice_.chance(locks && discipline_ != Discipline::mutex ? 0 : 35)) {
            body = nesting(body, first);
        } else if (locks) {
            body = section(body);
        }
        if (dice_.chance(15)) {
            body = {repeat(body, is_zero(first))};
        }
        return body + perhaps(claims, act(Action::require, claim));
    }

    /// Does what does not commute with the crew's work.
    Block outsider() {
        switch (dice_.below(5)) {
            case 0: return section({look(words_.next_result(), counter())});
            case 1:
                return section(
                    change(counter(), Operator::multiply, constant(2), words_.scratch()));
            case 2:
                return section({store(counter(), words_.small(),
                                      is_locked() ? Order::plain : words_.store_order())});
            case 3: return words_.some_access(counter());
            default: return main_phrase(words_);
        }
    }

    static Statement indexed(Statement statement, int handles, Expression index) {
        statement.handles = handles;
        statement.selector = std::move(index);
        return statement;
    }

    /// Function and handle have the same number.
    Statement creations(int function, int copies, Identity identity) {
        const Register i = words_.scratch();
        Block body;
        Expression argument = identity == Identity::number ? read(i) : constant(0);
        if (identity == Identity::pointer) {
            const Lvalue ids = words_.add_global({Shape::integer, pointee_bytes, copies});
            const Expression index = words_.slips() ? constant(0) : read(i);
            body.push_back(store({ids.global, index}, read(i)));
            argument = {Operator::address, static_cast<Value>(ids.global), {index}};
            Function& start = program_.functions[function];
            start.takes_pointer = true;
            start.body = Block{load(argument_register, {.pointer = 0})} + start.body;
        }
        body.push_back(indexed(create(function, function, argument), copies, read(i)));
        return count(i, constant(copies), body);
    }

    /// Of the first `joined`. Main ignores what they return, adds it up, or tells them apart.
    Block joins(int function, int copies, int joined) {
        Block& body = program_.functions[function].body;
        const Block ending = dice_.chance(75) ? return_of_results(body) : Block{};
        body = body + ending;
        if (!ending.empty() && dice_.chance(60)) {
            Block block;
            for (int i = 0; i < joined; ++i) {
                const Register result = dice_.chance(70) ? words_.observe() : no_register;
                block.push_back(indexed(join(function, result), copies, constant(i)));
            }
            dice_.shuffle(block);
            return block;
        }
        const Register i = words_.scratch();
        const Register result = ending.empty() ? no_register : words_.scratch();
        Block round{indexed(join(function, result), copies, read(i))};
        if (result != no_register) {
            const Register sum = words_.observe();
            round.push_back(assign(sum, binary(Operator::add, read(sum), read(result))));
        }
        return {count(i, constant(joined), round)};
    }

    void write_main() {
        const Block meanwhile = dice_.chance(12) ? outsider() : Block{};
        const bool joins_all = dice_.chance(90);
        // The first observations are the last to be dropped.
        const Block ending =
            words_.final_loads(static_cast<int>(program_.globals.size()), joins_all);
        Block starts{creations(1, size_, identity_)};
        Block waits = joins(1, size_, joins_all ? size_ : size_ - 1);
        for (int function = 2; function <= std::ssize(copies_); ++function) {
            const int copies = copies_[function - 1];
            starts.push_back(creations(function, copies, Identity::none));
            waits = waits + joins(function, copies, copies);
        }
        dice_.shuffle(starts);
        for (const Register result : results_of(meanwhile)) {
            program_.observed.push_back(result);
        }
        program_.functions.front().body = starts + meanwhile + waits + ending;
    }

    Vocabulary words_;
    Dice& dice_;
    Program& program_;
    int size_;
    Identity identity_;
    Discipline discipline_;
    /// How many threads run each function, from 1.
    std::vector<int> copies_;
    std::map<int, Lvalue> counters_;
    int elements_ = -1;
};

}  // namespace

Program generate_crew(Dice& dice, const Style& style) {
    return Crew(dice, style).generate();
}

}  // namespace plait::differential
