#include "tests/differential/generator.hpp"

#include <numeric>

#include "tests/differential/crews.hpp"
#include "tests/differential/handovers.hpp"
#include "tests/differential/phrases.hpp"
#include "tests/differential/store_buffering.hpp"
#include "tests/differential/vocabulary.hpp"
#include "tests/differential/waiting_loops.hpp"

namespace plait::differential {
namespace {

/// Function i is the body of worker i, from 1.
class Generator {
public:
    Generator(Dice& dice, const Style& style)
        : words_(dice, style),
          dice_(dice),
          program_(words_.program),
          workers_(style.waits() ? dice.pick({2, 2, 3}) : dice.pick({2, 2, 2, 2, 3, 3, 3, 4})) {}

    Program generate() {
        program_.functions.resize(workers_ + 1, {.is_thread = true});
        program_.functions.front().is_thread = false;
        const std::vector<Block> bodies = write_bodies();
        for (int worker = 1; worker <= workers_; ++worker) {
            program_.functions[worker].body = bodies[worker - 1];
        }
        write_main();
        return program_;
    }

private:
    std::vector<Block> write_bodies() {
        std::vector<std::vector<Block>> phrases(workers_);
        std::vector<int> order(workers_);
        std::iota(order.begin(), order.end(), 0);
        int budget = dice_.between(4, words_.style.features.size() > 3 ? 6 : 9);
        const auto deal = [&](const std::vector<Block>& parts) {
            dice_.shuffle(order);
            for (int i = 0; const Block& part : parts) {
                phrases[order[i++]].push_back(part);
                --budget;
            }
        };
        const bool waits = words_.style.waits();
        if (waits) {
            deal(some_waiting(words_, workers_));
        }
        for (const Feature feature : words_.style.features) {
            deal(some_protocol(words_, feature, workers_));
        }
        if (words_.style.overtaking) {
            deal(overtaking_ring(words_, workers_));
            budget -= 2;
        }
        std::vector<Block> bodies(workers_);
        for (int worker = 0; worker < workers_; ++worker) {
            std::vector<Block>& own = phrases[worker];
            // Each step beside a loop multiplies its states.
            const int share =
                waits ? (dice_.chance(30) ? 1 : 0) : (std::max(budget, 1) + worker) / workers_;
            for (int count = std::max(share, own.empty() ? 1 : 0); count > 0; --count) {
                const int position = dice_.chance(50) ? dice_.below(own.size() + 1) : own.size();
                own.insert(own.begin() + position, some_phrase(words_));
            }
            bodies[worker] = std::accumulate(own.begin(), own.end(), Block{});
        }
        return bodies;
    }

    /// Returns the globals that hold the results, unless the function returns them.
    std::vector<Lvalue> export_results(int worker, bool by_return) {
        Block& body = program_.functions[worker].body;
        std::vector<Lvalue> lvalues;
        if (by_return) {
            body = body + return_of_results(body);
            return lvalues;
        }
        for (const Register result : results_of(body)) {
            lvalues.push_back(words_.add_data());
            body.push_back(store(lvalues.back(), read(result)));
        }
        return lvalues;
    }

    Block perhaps_conditional(Block& creation, Block joining) {
        if (!words_.has(Feature::nesting) || dice_.chance(70)) {
            return joining;
        }
        const Statement look = words_.some_load(words_.shared_lvalue());
        const Register wanted = words_.scratch();
        creation = {look, assign(wanted, words_.condition()), when(read(wanted), creation)};
        return {when(read(wanted), std::move(joining))};
    }

    /// The last worker becomes a child of the first.
    void nest() {
        export_results(workers_, true);
        Block creation{create(0, workers_, words_.last_result())};
        const Block joining = perhaps_conditional(creation, {join(0, words_.next_result())});
        Block& body = program_.functions[1].body;
        body.insert(body.begin() + dice_.below(body.size() + 1), creation.begin(), creation.end());
        body = body + joining;
    }

    /// Main does the worker's part itself.
    Statement call_instead(int worker) {
        export_results(worker, true);
        program_.functions[worker].is_thread = false;
        return {
            .action = Action::call, .target = words_.observe(), .link = worker, .other = worker};
    }

    void write_main() {
        const int shared_globals = static_cast<int>(program_.globals.size());
        int children = workers_;
        if (words_.has(Feature::nesting) && dice_.chance(60)) {
            nest();
            --children;
        }
        Block body;
        std::vector<Block> joins;
        bool joins_all = true;
        for (int worker = 1; worker <= children; ++worker) {
            const bool may_vary = words_.style.waits() && worker == children;
            if (may_vary && dice_.chance(15)) {
                body.push_back(call_instead(worker));
                break;
            }
            const bool twinned = (words_.has(Feature::twins) && worker == children) ||
                                 (may_vary && workers_ == 2 && dice_.chance(25));
            const bool by_return = twinned || dice_.chance(40);
            const std::vector<Lvalue> lvalues = export_results(worker, by_return);
            for (int copy = twinned ? dice_.pick({2, 2, 3}) : 1; copy > 0; --copy) {
                const int handle = 10 * worker + copy;
                Block creation{create(handle, worker, constant(dice_.chance(50) ? 0 : copy))};
                Block joining{join(handle, by_return ? words_.observe() : no_register)};
                for (const Lvalue& lvalue : lvalues) {
                    joining.push_back(load(words_.observe(), lvalue));
                }
                joining = perhaps_conditional(creation, joining);
                body = body + creation + (dice_.chance(6) ? main_phrase(words_) : Block{});
                if (words_.has(Feature::unjoined) && dice_.chance(50)) {
                    joins_all = false;
                } else {
                    joins.push_back(joining);
                }
            }
        }
        body = body + (dice_.chance(children == 1 ? 80 : 15) ? main_phrase(words_) : Block{});
        dice_.shuffle(joins);
        body = std::accumulate(joins.begin(), joins.end(), body);
        for (const Register result : results_of(body)) {
            program_.observed.push_back(result);
        }
        program_.functions.front().body = body + words_.final_loads(shared_globals, joins_all);
    }

    Vocabulary words_;
    Dice& dice_;
    Program& program_;
    int workers_;
};

}  // namespace

Program generate(Dice& dice, const Style& style) {
    if (style.waits()) {
        return Generator(dice, style).generate();
    }
    if (style.has_handover()) {
        return generate_handover(dice, style);
    }
    if (style.features.contains(Feature::drains)) {
        return generate_store_buffering(dice, style);
    }
    return style.has_crew() ? generate_crew(dice, style) : Generator(dice, style).generate();
}

}  // namespace plait::differential
