#include "tests/differential/flat_code.hpp"

#include <map>

#include "tests/differential/liveness.hpp"

namespace plait::differential {
namespace {

/// Where break, continue or return goes.
struct Exit {
    /// How many local arrays outlive the jump.
    std::size_t scopes = 0;
    std::vector<std::size_t> jumps = {};
};

struct Loop {
    Exit end;
    Exit next;
};

struct Frame {
    std::map<Register, Register> registers = {};
    /// By handle and index.
    std::map<std::pair<int, int>, int> threads = {};
    std::vector<Loop> loops = {};
    Exit end = {};
    Register result = no_register;
};

class Flattener {
public:
    Flattener(const Program& program, FlatCode& flat) : program_(program), flat_(flat) {}

    int add_thread(int function) {
        const std::size_t thread = flat_.threads.size();
        flat_.threads.emplace_back();
        Frame frame;
        local(frame, program_.functions.at(function).takes_pointer ? 0 : argument_register);
        thread_local_ = thread_.registers++;
        add_function(frame, function);
        if (thread == 0) {
            for (const Register observed : program_.observed) {
                flat_.observed.push_back(local(frame, observed));
            }
        }
        emit(act(thread == 0 ? Action::exit : Action::give_back, read(frame.result)));
        thread_.live = live_registers(thread_, flat_.observed);
        thread_.carries = carrying_jumps(thread_);
        flat_.threads[thread] = std::move(thread_);
        return static_cast<int>(thread);
    }

private:
    Register local(Frame& frame, Register name) {
        if (name == no_register) {
            return name;
        }
        if (name == thread_local_register) {
            return thread_local_;
        }
        const auto [entry, is_new] = frame.registers.emplace(name, thread_.registers);
        thread_.registers += is_new ? 1 : 0;
        return entry->second;
    }

    Statement localised(Frame& frame, Statement statement) {
        const auto rename = [&](Register name) { return local(frame, name); };
        statement.body.clear();
        statement.otherwise.clear();
        statement.target = rename(statement.target);
        statement.lvalue.pointer = rename(statement.lvalue.pointer);
        rename_registers(statement.lvalue.index, rename);
        rename_registers(statement.value, rename);
        rename_registers(statement.selector, rename);
        if (statement.action == Action::compare_exchange) {
            statement.other = rename(statement.other);
        }
        return statement;
    }

    std::size_t emit(Statement statement) {
        thread_.code.push_back(std::move(statement));
        return thread_.code.size() - 1;
    }

    std::size_t jump_unless(Expression condition) {
        return emit(act(Action::jump_unless, std::move(condition)));
    }

    std::size_t jump() { return jump_unless(constant(0)); }

    void land(std::size_t from) { thread_.code[from].link = static_cast<int>(thread_.code.size()); }

    void land(const Exit& exit) {
        for (const std::size_t from : exit.jumps) {
            land(from);
        }
    }

    void leave(Exit& exit) {
        for (std::size_t i = scopes_.size(); i > exit.scopes; --i) {
            emit(act(Action::end_scope, read(scopes_[i - 1])));
        }
        exit.jumps.push_back(jump());
    }

    void add_function(Frame& frame, int function) {
        frame.end.scopes = scopes_.size();
        frame.result = thread_.registers++;
        add(frame, program_.functions.at(function).body);
        land(frame.end);
    }

    void add_call(const Statement& call, int function) {
        const Register first = thread_.registers;
        Frame frame;
        emit(assign(local(frame, argument_register), call.value));
        add_function(frame, function);
        emit(assign(call.target, read(frame.result)));
        for (Register dead = first; dead < thread_.registers; ++dead) {
            emit(assign(dead, constant(0)));
        }
    }

    template <class First, class Second>
    void add_choice(const Expression& condition, const First& first, const Second& second) {
        const std::size_t to_second = jump_unless(condition);
        first();
        const std::size_t to_end = jump();
        land(to_second);
        second();
        land(to_end);
    }

    void add_once(Statement once) {
        once.target = thread_.registers++;
        emit(once);
        const std::size_t to_end = jump_unless(read(once.target));
        add_call(once, once.link);
        emit(act(Action::end_once));
        land(to_end);
    }

    void add_loop(Frame& frame, const Statement& loop, const Block& body) {
        const bool counts = loop.action == Action::count;
        frame.loops.push_back({{scopes_.size()}, {scopes_.size()}});
        const auto test = [&](Expression condition) {
            frame.loops.back().end.jumps.push_back(jump_unless(std::move(condition)));
        };
        if (counts) {
            emit(assign(loop.target, constant(0)));
        }
        const int top = static_cast<int>(thread_.code.size());
        if (counts) {
            test(binary(Operator::less, read(loop.target), loop.value));
        }
        open_repeats_ += counts ? 0 : 1;
        add(frame, body);
        open_repeats_ -= counts ? 0 : 1;
        land(frame.loops.back().next);
        if (counts) {
            emit(assign(loop.target, binary(Operator::add, read(loop.target), constant(1))));
        } else {
            test(loop.value);
        }
        const std::size_t back = jump();
        thread_.code[back].link = top;
        land(frame.loops.back().end);
        frame.loops.pop_back();
    }

    void add_scope(Frame& frame, const Statement& scope, const Block& body) {
        emit(scope);
        scopes_.push_back(thread_.registers++);
        emit(assign(scopes_.back(), read(scope.target)));
        add(frame, body);
        emit(act(Action::end_scope, read(scopes_.back())));
        scopes_.pop_back();
    }

    /// A creation or join for each element of the array of handles, from `index` on.
    void add_for_handles(Frame& frame, const Statement& statement, int index) {
        const auto add_one = [&] {
            const std::pair handle{statement.link, index};
            if (statement.action == Action::create) {
                frame.threads[handle] = Flattener(program_, flat_).add_thread(statement.other);
            } else if (!frame.threads.contains(handle)) {
                throw Unusable{};
            }
            emit(statement);
            thread_.code.back().link = frame.threads[handle];
        };
        if (index + 1 >= statement.handles) {
            add_one();
        } else {
            add_choice(binary(Operator::equal, statement.selector, constant(index)), add_one,
                       [&] { add_for_handles(frame, statement, index + 1); });
        }
    }

    void add(Frame& frame, const Block& block) {
        for (const Statement& statement : block) {
            add(frame, statement);
        }
    }

    void add(Frame& frame, const Statement& source) {
        Statement flat = localised(frame, source);
        if (flat.action == Action::allocate || flat.action == Action::scope) {
            thread_.allocates = true;
            thread_.recycles |= open_repeats_ > 0;
        }
        switch (flat.action) {
            case Action::branch:
                add_choice(
                    flat.value, [&] { add(frame, source.body); },
                    [&] { add(frame, source.otherwise); });
                return;
            case Action::call:
                add_choice(
                    flat.selector, [&] { add_call(flat, flat.other); },
                    [&] { add_call(flat, flat.link); });
                return;
            case Action::once: add_once(flat); return;
            case Action::count:
            case Action::repeat: add_loop(frame, flat, source.body); return;
            case Action::scope: add_scope(frame, flat, source.body); return;
            case Action::leave_loop:
            case Action::next_round:
                if (frame.loops.empty()) {
                    throw Unusable{};
                }
                leave(flat.action == Action::leave_loop ? frame.loops.back().end
                                                        : frame.loops.back().next);
                return;
            case Action::give_back:
                emit(assign(frame.result, flat.value));
                leave(frame.end);
                return;
            case Action::wait:
                emit(flat);
                flat = act(Action::lock, flat.value);
                break;
            case Action::create:
            case Action::join: add_for_handles(frame, flat, 0); return;
            default: break;
        }
        emit(std::move(flat));
    }

    const Program& program_;
    FlatCode& flat_;
    FlatThread thread_;
    Register thread_local_ = no_register;
    /// Registers that point to the live local arrays.
    std::vector<Register> scopes_;
    int open_repeats_ = 0;
};

}  // namespace

FlatCode flatten(const Program& program) {
    FlatCode flat;
    Flattener(program, flat).add_thread(0);
    return flat;
}

}  // namespace plait::differential
