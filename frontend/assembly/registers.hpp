#pragma once

#include <optional>
#include <vector>

#include "frontend/assembly/flags.hpp"
#include "frontend/assembly/instruction.hpp"
#include "frontend/assembly/word.hpp"

namespace plait::frontend::x86 {

/// Bits that may be undefined. They can be moved, but not computed with.
struct Contents {
    Word value;
    /// One bit for each byte, or for a flag. They are constants unless the statement has labels or
    /// an instruction that defines a result only for some inputs.
    std::vector<Word> known;

    /// With all bytes known.
    static Contents of(Word value);
    [[nodiscard]] Word is_known() const;
};

Contents select(Word condition, const Contents& first, const Contents& second);

/// The registers, the flags and what the statement has pushed. All start undefined.
class Registers {
public:
    /// Variables that carry the state to a label.
    using Saved = std::vector<Value>;

    explicit Registers(Builder& builder);

    [[nodiscard]] Contents get(Register part) const;
    /// Sets an input: the other bits stay as they are.
    void preset(Register part, const Contents& contents);
    /// A write of 32 bits clears those above. Unless `happens`, the register is left alone, and
    /// `contents` must be what it holds.
    void set(Register part, const Contents& contents, std::optional<Word> happens = {});
    /// Whether an input or an instruction has put anything there.
    [[nodiscard]] Word is_written(unsigned number) const { return slots_[number].is_written; }

    Contents& flag(Flag name) { return flags_[name]; }

    void push(const Contents& contents) { stack_.push_back(contents); }
    std::optional<Contents> pop();
    [[nodiscard]] bool has_pushed() const { return !stack_.empty(); }

    /// Returns false if an earlier state in `saved` had another number of pushes.
    bool save(Saved& saved);
    void restore(const Saved& saved);

private:
    struct Slot {
        Contents whole;
        Word is_written;
        /// The low bits as last written. Reading them back adds nothing to the value's term.
        std::optional<Word> latest = {};
    };

    /// The registers, the flags and then the stack.
    std::vector<Word*> words();

    Builder& builder_;
    std::vector<Slot> slots_;
    std::vector<Contents> flags_;
    std::vector<Contents> stack_;
};

}  // namespace plait::frontend::x86
