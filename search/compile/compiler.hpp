#pragma once

#include <vector>

#include "search/compile/program.hpp"
#include "search/compile/sharing.hpp"

namespace plait::search {

/// Turns a thread's steps into code. A term is computed in the step that sets the last of its
/// variables, so that a state holds what is still needed of a value and not the value itself.
class Compiler {
public:
    Compiler(const Problem& problem, const Sharing& sharing, Values& values, bool merges_clocks,
             const std::set<SharedVariable>& doubtful_marks, const std::set<StepRef>& guesses);

    Code compile(ThreadId thread);

private:
    struct Binding {
        ThreadId thread = none;
        /// `none` for a constant.
        StepId step = none;
        Register home = 0;
        /// The one step that needs it, or `none`.
        StepId user = none;
    };

    Register add_register(Word initial, bool is_constant);
    Register constant(Bits value, unsigned width);
    void schedule(TermId root);
    void schedule_terms();
    void put_off_crowded_terms();
    void emit(Instruction instruction);
    Register home(TermId term) const { return bindings_[term].home; }
    void emit_term(TermId id);
    void emit_waits(const Step& step);
    bool is_needless_selection(const Step& step) const;
    void emit_reads(const Step& step);
    void emit_writes(const Step& step);
    void emit_clocks(const Step& step);

    // In weak_code.cpp.
    void emit_pick(const Step& step);
    void emit_weak_steps(const Step& step);
    void emit_weak(const WeakStep& step, TermId condition = Terms::yes);

    void emit_effects(const Step& step);
    void emit_resets(const Step& stutter);
    Register emit_selector(const Step& step);
    Range add_exits(const Step& step);
    Range add_guards(const Step& step);
    Range add_sides();
    Range add_marks(const Step& step);
    bool serves(const Step& back_edge) const;
    void add_block();

    const Problem& problem_;
    const Sharing& sharing_;
    Values& values_;
    bool merges_clocks_;
    const std::set<SharedVariable>& doubtful_marks_;
    const std::set<StepRef>& guesses_;
    /// By term.
    std::vector<Binding> bindings_;

    StepRef at_;
    Code code_;
    /// If not 0: it tells apart local states that differ in their fresh accesses; see `SetClocks`.
    Register fresh_marks_ = 0;
    std::unordered_map<Word, Register> constants_;
    /// By step, operands first.
    std::vector<Few<TermId>> computed_;
};

}  // namespace plait::search
