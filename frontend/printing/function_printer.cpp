// Prints a function's control flow: blocks, phis, and the hooks of branches and loops.
#include "frontend/printing/function_printer.hpp"

#include <algorithm>

#include "frontend/ir/graph.hpp"
#include "frontend/printing/instruction_printer.hpp"

namespace plait::frontend {
namespace {

class FunctionPrinter {
public:
    FunctionPrinter(Output& out, const Module& module, const Function& function)
        : out_(out),
          function_(function),
          values_(out, module, function),
          counted_from_(function.blocks.size(), none),
          saves_count_(function.blocks.size()) {
        find_counting_points();
    }

    void print(const std::string& name, std::string_view preamble) {
        out_.move_to(function_.origin);
        out_.write("static plait_value {}(unsigned _count, const plait_value* _in) {{ ", name);
        values_.declare_variables();
        for (BlockId block = 0; block < function_.blocks.size(); ++block) {
            if (saves_count_[block]) {
                out_.write("{}_u64 _branches{}; ", out_.hidden(), block);
            }
        }
        out_.write_text(preamble);
        if (function_.parameter_count > 0) {
            out_.write("if (_count < {}) __plait_refuse({}); ", function_.parameter_count,
                       out_.new_site(function_.too_few_arguments));
        }
        for (const BlockId block : reverse_postorder(function_)) {
            print_block(block);
        }
        out_.write("}} ");
    }

private:
    /// A phi needs a term only if a branch with a term can have chosen the way to it. All such
    /// branches come after the last instruction of its block's immediate dominator or, if that is
    /// in loops which the block is outside, of the outermost one's preheader.
    void find_counting_points() {
        const std::vector<BlockId> dominators = immediate_dominators(function_);
        for (BlockId block = 0; block < function_.blocks.size(); ++block) {
            if (function_.blocks[block].phis.empty() || function_.is_header(block)) {
                continue;
            }
            BlockId from = dominators[block];
            while (!function_.contains(function_.blocks[from].loop, block)) {
                from = function_.loops[function_.blocks[from].loop].preheader;
            }
            counted_from_[block] = from;
            saves_count_[from] = true;
        }
    }

    void print_phi_terms(const Block& block) {
        for (const Phi& phi : block.phis) {
            const Value result = function_.value_of(phi.result);
            out_.write("{} = _phi{}({}, {}); ", values_.term(result), wrapper_suffix(result.width),
                       result.width, values_.pair(result));
        }
    }

    void print_block(BlockId id) {
        const Block& block = function_.blocks[id];
        out_.write("_block{}: ", id);
        if (counted_from_[id] != none) {
            out_.move_to(block.origin);
            out_.write("if (__plait_branches != _branches{}) {{ __plait_merge({}); ",
                       counted_from_[id], out_.new_site(block.origin, SiteKind::other));
            print_phi_terms(block);
            out_.write("}} ");
        } else if (function_.is_header(id) && values_.may_be_cyclic(block.loop)) {
            out_.move_to(block.origin);
            out_.write("if (__plait_loop_header({})) {{ ",
                       out_.new_site(block.origin, SiteKind::other));
            print_phi_terms(block);
            out_.write("__plait_loop_resume(); }} ");
        }
        // Clang's time grows with the square of a basic block's length.
        constexpr std::size_t longest_stretch = 64;
        for (std::size_t count = 0; const Instruction& instruction : block.instructions) {
            if (++count % longest_stretch == 0) {
                out_.write_break();
            }
            values_.print(instruction);
        }
        if (saves_count_[id]) {
            out_.write("_branches{} = __plait_branches; ", id);
        }
        print_terminator(id);
    }

    void print_terminator(BlockId id) {
        const Terminator& end = function_.blocks[id].terminator;
        out_.move_to(end.origin);
        switch (end.kind) {
            case Terminator::Kind::jump: print_edge(id, end.targets[0]); break;
            case Terminator::Kind::branch:
                if (values_.may_have_term(end.value)) {
                    out_.write("if (_branch({}, {}, {})) {{ ",
                               out_.new_site(end.origin, SiteKind::branch), values_.pair(end.value),
                               end.exits);
                } else {
                    out_.write("if ({}) {{ ", values_.bits(end.value));
                }
                print_direction(id, 0);
                out_.write("}} ");
                print_direction(id, 1);
                break;
            case Terminator::Kind::give_back:
                out_.write("_put{}(_out, {}); return *_out; ", wrapper_suffix(end.value.width),
                           values_.pair(end.value));
                break;
            case Terminator::Kind::refuse:
                out_.write("__plait_refuse({}); ", out_.new_site(end.origin));
                break;
            case Terminator::Kind::fail:
            case Terminator::Kind::stop:
                out_.write("__plait_fail({}, {}); ", out_.new_site(end.origin),
                           static_cast<unsigned>(end.failure));
                break;
        }
    }

    void print_direction(BlockId from, std::size_t edge) {
        const Terminator& end = function_.blocks[from].terminator;
        for (const ProbeId probe : end.probes.at(edge)) {
            out_.write_probe(probe);
        }
        print_edge(from, end.targets[edge]);
    }

    struct Move {
        Value target;
        Value source;
    };

    void print_edge(BlockId from, BlockId to) {
        const Block& target = function_.blocks[to];
        const auto edge =
            std::ranges::find(target.predecessors, from) - target.predecessors.begin();
        std::vector<Move> moves;
        moves.reserve(target.phis.size());
        for (const Phi& phi : target.phis) {
            moves.push_back({function_.value_of(phi.result), phi.incoming[edge]});
        }
        if (!function_.is_header(to)) {
            print_leaving(from, to);
            print_moves(moves);
        } else if (const Loop& loop = function_.loops[target.loop]; from == loop.latch) {
            print_latch(loop, moves, target.origin);
        } else {
            const plait_loop_exit foreign =
                loop.may_end_in_call ? PLAIT_EXIT_IN_CALL : PLAIT_NO_EXIT;
            out_.write("__plait_loop_enter({}, {}); ", out_.new_site(target.origin, SiteKind::loop),
                       static_cast<unsigned>(loop.endless ? foreign : PLAIT_OWN_EXIT));
            print_moves(moves);
        }
        out_.write("goto _block{}; ", to);
    }

    void print_leaving(BlockId from, BlockId to) {
        unsigned count = 0;
        for (LoopId loop = function_.blocks[from].loop; !function_.contains(loop, to);
             loop = function_.loops[loop].parent) {
            ++count;
        }
        if (count > 0) {
            out_.write("__plait_loop_leave({}); ", count);
        }
    }

    void print_move(const Value& target, const std::string& bits, const std::string& term) {
        out_.write("{} = {}; ", values_.bits(target), bits);
        if (values_.may_have_term(target)) {
            out_.write("{} = {}; ", values_.term(target), term);
        }
    }

    void print_moves(const std::vector<Move>& moves) {
        for (const auto& [target, source] : moves) {
            print_move(target, values_.bits(source), values_.term(source));
        }
    }

    void print_steering(const std::vector<VariableId>& phis, const std::vector<Move>& moves) {
        out_.write("{{ _u64 _digest = 0; ");
        for (const auto& [before, after] : moves) {
            if (std::ranges::count(phis, before.id) != 0) {
                out_.write("_digest = _digest * 0x9e3779b97f4a7c15 + (_u64){}; ",
                           values_.bits(after));
            }
        }
        out_.write("__plait_loop_steering(_digest); }} ");
    }

    void print_latch(const Loop& loop, const std::vector<Move>& moves, Origin origin) {
        if (loop.steering) {
            print_steering(*loop.steering, moves);
        }
        std::vector<Move> compared = moves;
        std::erase_if(compared, [&](const Move& move) { return move.target.id == loop.is_first; });
        const auto counts = [&](const Value& phi) {
            return phi.id == loop.reread ? "!" + values_.bits(function_.value_of(loop.is_first))
                                         : std::string("1");
        };
        out_.write("if (");
        for (const auto& [before, after] : compared) {
            out_.write("{} && ", counts(before));
            if (values_.may_have_term(before)) {
                out_.write("!({} | {}) && ", values_.term(before), values_.term(after));
            }
            out_.write("{} != {} || ", values_.bits(before), values_.bits(after));
        }
        out_.write("0) __plait_loop_advance(); else {{ ");
        for (const auto& [before, after] : compared) {
            if (values_.may_have_term(before)) {
                out_.write("if ({}) _carry{}({}, {}, {}); ", counts(before),
                           wrapper_suffix(before.width), before.width, values_.pair(before),
                           values_.pair(after));
            }
        }
        const plait_site site = out_.new_site(origin, SiteKind::other);
        out_.write("if (__plait_loop_latch({})) goto _stutter{}; }} {{ ", site, site);
        // One phi may feed another, so all are read before any is written.
        for (const auto& [before, after] : moves) {
            out_.write("{0} _next{1} = {2}; plait_term _next_t{1} = {3}; ", container(before.width),
                       before.id, values_.bits(after), values_.term(after));
        }
        for (const auto& [before, after] : moves) {
            print_move(before, fmt::format("_next{}", before.id),
                       fmt::format("_next_t{}", before.id));
        }
        out_.write("}} _stutter{}: ", site);
    }

    Output& out_;
    const Function& function_;
    InstructionPrinter values_;
    /// For a block with phis, the block at whose end the count of branches is saved.
    std::vector<BlockId> counted_from_;
    std::vector<bool> saves_count_;
};

}  // namespace

void print_function(Output& out, const Module& module, FunctionId function) {
    FunctionPrinter(out, module, module.functions[function])
        .print(function_name(module, function),
               module.for_debugger && function == module.start ? "_mirror_globals(); " : "");
}

}  // namespace plait::frontend
