#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frontend/assembly/assembly.hpp"
#include "frontend/assembly/flags.hpp"
#include "frontend/assembly/instruction.hpp"
#include "frontend/assembly/registers.hpp"
#include "frontend/assembly/word.hpp"

namespace plait::frontend::x86 {

/// The refusal for a reason, with the way out.
std::string assembly_refusal(const std::string& reason);

/// What an instruction works on. Memory has x86's order: a load acquires, a store releases, and a
/// locked update is sequentially consistent. Whatever computes with undefined bits is refused.
class Machine {
public:
    /// How the runtime makes a change in one step.
    struct AtomicUpdate {
        plait_update kind;
        Word operand;
    };
    struct Exchange {
        Word succeeded;
        Word found;
    };

    Machine(Builder& builder, const AssemblyStatement& statement, const AssemblyHost& host)
        : builder_(builder), statement_(statement), host_(host), registers_(builder) {}

    Builder& builder() { return builder_; }
    Registers& registers() { return registers_; }
    Word number(unsigned width, Bits bits) { return {builder_, constant(width, bits)}; }
    /// Goes back to the statement's own origin.
    void resume() { builder_.set_origin(origin_); }

    /// Only the low `width` bits of the registers need be defined.
    Word address(const Argument& argument, unsigned width = address_width);
    Contents fetch(const Argument& argument);
    void put(const Argument& argument, const Contents& contents);
    Word read(const Argument& argument);
    void write(const Argument& argument, Word value) { put(argument, Contents::of(value)); }
    Word read(Register part);
    void write(Register part, Word value, std::optional<Word> happens = {});

    /// Replaces the argument by `change` of it, and returns the old value. In memory that is a load
    /// and a store, unless it is locked.
    Word modify(const Argument& argument, bool is_locked, const std::function<Word(Word)>& change,
                std::optional<AtomicUpdate> update = {});
    Exchange compare_exchange(const Argument& argument, bool is_locked, Word expected,
                              Word desired);

    Word read(Flag name);
    Word holds(const std::string& condition);
    /// Without a value, the flag becomes undefined.
    void write(Flag name, std::optional<Word> value);
    void write(const Flags& flags);

    Word call_model(const std::string& name, std::vector<Value> arguments, unsigned width);
    void refuse(const std::string& reason) { builder_.refuse(assembly_refusal(reason)); }
    void refuse_unless(Word condition, const std::string& reason);

private:
    Word sum(const Argument& argument, unsigned width);
    /// The address, with the origin set for an access there.
    Value approach(const Argument& argument);
    Word defined(const Contents& contents);

    Builder& builder_;
    const AssemblyStatement& statement_;
    const AssemblyHost& host_;
    Registers registers_;
    Origin origin_ = builder_.origin();
};

}  // namespace plait::frontend::x86
