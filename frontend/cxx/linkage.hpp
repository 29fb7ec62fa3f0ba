// What the lowering of C and that of C++ ask of each other. Both add to one module.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/cxx/unit.hpp"
#include "frontend/instrument.hpp"
#include "frontend/ir/builder.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

enum class Provider : std::uint8_t { program, models };

/// A function of the C lowering, which takes and returns each aggregate by its address.
struct CFunction {
    FunctionId id = none;
    /// For each parameter, and for the result: its size if it is an aggregate.
    std::vector<std::optional<std::uint64_t>> aggregates = {};
    std::optional<std::uint64_t> aggregate_result = {};
};

class CPart {
public:
    virtual ~CPart() = default;

    virtual bool defines(const std::string& symbol, Provider provider) = 0;
    virtual std::optional<CFunction> function(const std::string& symbol, Provider provider) = 0;
    virtual std::optional<Value> variable(const std::string& symbol, Provider provider) = 0;
    /// Whether a file of the user's, in either language, refers to the symbol.
    virtual bool is_mentioned(const std::string& symbol) = 0;
    virtual FunctionId thread_local_ender() = 0;
    /// Before a call through `pointer` that passes a small struct: refuses it if it goes to C.
    virtual void check_callee(Builder& builder, Value pointer) = 0;
    /// Work to do once the function that is being lowered is done.
    virtual void defer(std::function<void()> work) = 0;
};

class CxxPart {
public:
    struct Entry {
        FunctionId function = none;
        bool takes_arguments = false;
    };

    virtual ~CxxPart() = default;

    virtual std::optional<FunctionId> function(const std::string& symbol, Provider provider) = 0;
    virtual std::optional<Value> variable(const std::string& symbol, Provider provider) = 0;
    virtual bool mentions(const std::string& symbol) = 0;
    /// After C has called what may be C++: deals with an exception that has come out of it.
    virtual void end_unwinding(Builder& builder) = 0;

    /// Nothing if no C++ file defines it. Throws CompileError if it cannot be an entry function.
    virtual std::optional<Entry> entry(const std::string& name) = 0;
    /// Each with its priority, in the order of the files.
    virtual std::vector<std::pair<int, FunctionId>> constructors() = 0;
    virtual std::vector<std::pair<int, FunctionId>> destructors() = 0;
    /// Once all is lowered. Returns what keeps the program from starting, if anything does.
    virtual std::optional<Origin> finish() = 0;
};

/// Throws CompileError if a symbol is defined twice.
std::unique_ptr<CxxPart> link_cxx(std::vector<cxx::IrUnit> units, const Input& input,
                                  Module& module, CPart& c_part);

}  // namespace plait::frontend
