// The C++ part of <plait/linearizable.h>, for C++11 and later.
#ifndef PLAIT_LINEARIZABLE_CXX_H
#define PLAIT_LINEARIZABLE_CXX_H

#include <type_traits>
#include <utility>

namespace plait {

template <class Function>
struct Operation {
    const char* name;
    Function function;
    int arguments;
    int thread;
    bool may_wait;

    // Tries each argument from 1 to `count`, in place of a new one for each call.
    Operation with_arguments(int count) const { return {name, function, count, thread, may_wait}; }
    // Only this thread calls it; the first is 1.
    Operation in_thread(int number) const { return {name, function, arguments, number, may_wait}; }
    // It is meant to block or spin until another thread acts.
    Operation waiting() const { return {name, function, arguments, thread, true}; }
};

// `function` takes a reference to the structure, and perhaps a number. It returns nothing, an
// integer, a bool or an enumerator, or an optional one.
template <class Function>
Operation<Function> operation(const char* name, Function function) {
    return {name, function, PLAIT_UNIQUE, 0, false};
}

namespace detail {

// Overloads are tried from the most derived tag down.
struct Otherwise {};
struct Preferred : Otherwise {};

template <class Result>
long number_of(const Result& result, Otherwise) {
    static_assert(std::is_integral<Result>::value || std::is_enum<Result>::value,
                  "an operation must return nothing, an integer, or an optional integer");
    static_assert(sizeof(Result) <= sizeof(long), "an operation's result must fit in a long");
    return static_cast<long>(result);
}

template <class Result>
auto number_of(const Result& result, Preferred) -> decltype(void(result.has_value()), 0L) {
    return result.has_value() ? number_of(*result, Otherwise()) : PLAIT_EMPTY;
}

template <class Function, class... Arguments>
long result_of(std::true_type /*is_void*/, const Function& function, Arguments&... arguments) {
    function(arguments...);
    return PLAIT_NOTHING;
}

template <class Function, class... Arguments>
long result_of(std::false_type /*is_void*/, const Function& function, Arguments&... arguments) {
    return number_of(function(arguments...), Preferred());
}

template <class Function, class Structure>
auto call(const Function& function, Structure& structure, long argument, Preferred)
    -> decltype(void(function(structure, argument)), 0L) {
    return result_of(std::is_void<decltype(function(structure, argument))>(), function, structure,
                     argument);
}

template <class Function, class Structure>
long call(const Function& function, Structure& structure, long, Otherwise) {
    return result_of(std::is_void<decltype(function(structure))>(), function, structure);
}

template <class Function, class Structure>
auto takes_argument(Preferred)
    -> decltype(void(std::declval<const Function&>()(std::declval<Structure&>(),
                                                     std::declval<long&>())),
                std::true_type());

template <class Function, class Structure>
std::false_type takes_argument(Otherwise);

// Gives the C interface a plain function for the operation at `Index`.
template <class Function, int Index>
struct Binding {
    static const Function* function;

    template <class Structure>
    static long run(void* structure, long argument) noexcept {
        return call(*function, *static_cast<Structure*>(structure), argument, Preferred());
    }
};

template <class Function, int Index>
const Function* Binding<Function, Index>::function;

template <class Structure>
void* create() noexcept {
    return new Structure();
}

template <class Structure>
void destroy(void* structure) noexcept {
    delete static_cast<Structure*>(structure);
}

template <class Structure, class Model, int Index>
void bind(plait_test&) {}

template <class Structure, class Model, int Index, class Function, class... Rest>
void bind(plait_test& test, const Operation<Function>& first, const Rest&... rest) {
    static_assert(Index < PLAIT_MOST_OPERATIONS, "a test has at most 16 operations");
    typedef Binding<Function, Index> Bound;
    Bound::function = &first.function;
    plait_operation& entry = test.operations[Index];
    entry.name = first.name;
    entry.call = Bound::template run<Structure>;
    entry.model = test.create_model ? Bound::template run<Model> : nullptr;
    entry.arguments =
        decltype(takes_argument<Function, Structure>(Preferred()))::value ? first.arguments : 0;
    entry.thread = first.thread;
    entry.may_wait = first.may_wait;
    detail::bind<Structure, Model, Index + 1>(test, rest...);
}

}  // namespace detail

// Both types are made by their default constructors. With a model, each operation must take either
// type, as a lambda with an `auto&` does.
template <class Structure, class Model = Structure, class... Functions>
void check_linearizable(int threads, int calls, const Operation<Functions>&... operations) {
    plait_test test = plait_test();
    test.threads = threads;
    test.calls = calls;
    test.create = detail::create<Structure>;
    test.destroy = detail::destroy<Structure>;
    test.create_model = std::is_same<Structure, Model>::value ? nullptr : detail::create<Model>;
    detail::bind<Structure, Model, 0>(test, operations...);
    plait_check_linearizable(&test);
}

}  // namespace plait

#endif
