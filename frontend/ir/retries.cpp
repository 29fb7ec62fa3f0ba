// A retry loop carries what it has just read into its next attempt:
//
//     old = load(x);                      for (first = 1;; first = 0) {
//     while (!cas(x, &old, f(old))) {}        if (first) old = load(x);
//                                             if (cas(x, &old, f(old))) break;
//                                         }
//
// On the left each failure changes `old`, so the loop is unrolled once for each other thread's
// success. But a first attempt that changes nothing else is as good as a later load. On the right
// it is a stutter, since the latch of the first iteration compares neither `first` nor `old`.
#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

bool acquires(plait_order order) {
    switch (order) {
        case PLAIT_ACQUIRE:
        case PLAIT_ACQ_REL:
        case PLAIT_SEQ_CST: return true;
        case PLAIT_PLAIN:
        case PLAIT_RELAXED:
        case PLAIT_RELEASE: break;
    }
    return false;
}

class FirstReads {
public:
    FirstReads(Function& function, bool moves_seq_cst)
        : function_(function), moves_seq_cst_(moves_seq_cst) {}

    /// All loops are judged before any is changed, while the tables hold.
    void run() {
        std::vector<Retry> retries;
        index();
        for (LoopId loop = 0; loop < function_.loops.size(); ++loop) {
            if (const std::optional<Retry> retry = find_retry(loop)) {
                retries.push_back(*retry);
            }
        }
        for (const Retry& retry : retries) {
            move_load(retry);
        }
    }

private:
    struct Retry {
        LoopId loop;
        std::size_t phi;
        BlockId block;
        VariableId loaded;
    };

    void index() {
        const std::vector<bool> needed = needed_variables(function_);
        definitions_ = definitions_of(function_);
        uses_.resize(function_.variables.size());
        const auto use = [this](const Value& value) {
            if (value.is_variable()) {
                ++uses_[value.id];
            }
        };
        for (const Block& block : function_.blocks) {
            for (const Phi& phi : block.phis) {
                if (needed[phi.result]) {
                    std::ranges::for_each(phi.incoming, use);
                }
            }
            for (const Instruction& step : block.instructions) {
                if (step.has_effect() || (step.op != Op::show && needed[step.result])) {
                    std::ranges::for_each(step.operands, use);
                }
            }
            use(block.terminator.value);
        }
    }

    std::size_t edge_from(BlockId source, BlockId target) const {
        const std::vector<BlockId>& sources = function_.blocks[target].predecessors;
        return std::ranges::find(sources, source) - sources.begin();
    }

    /// The last effect on the one way to `block`'s end, or null.
    const Instruction* last_effect(BlockId id) const {
        while (true) {
            const Block& block = function_.blocks[id];
            for (auto step = block.instructions.rbegin(); step != block.instructions.rend();
                 ++step) {
                if (step->has_effect() && step->op != Op::probe) {
                    return &*step;
                }
            }
            if (block.predecessors.size() != 1) {
                return nullptr;
            }
            id = block.predecessors[0];
            if (function_.blocks[id].terminator.targets.size() != 1) {
                return nullptr;
            }
        }
    }

    bool is_same_address(const Value& left, const Value& right, unsigned depth = 4) const {
        if (left == right) {
            return true;
        }
        if (!left.is_variable() || !right.is_variable() || depth == 0) {
            return false;
        }
        const Instruction* one = definitions_[left.id].instruction;
        const Instruction* other = definitions_[right.id].instruction;
        return one != nullptr && other != nullptr && one->op == other->op &&
               class_of(one->op) == OpClass::arithmetic && one->code == other->code &&
               left.width == right.width &&
               std::ranges::equal(one->operands, other->operands,
                                  [&](const Value& first, const Value& second) {
                                      return is_same_address(first, second, depth - 1);
                                  });
    }

    /// The load must not acquire more than the read that it stands for, or races would be hidden.
    /// Nor may it be `seq_cst` unless that is, or RC11 would forbid more.
    bool can_stand_for(const Instruction& load, const Instruction& read, VariableId result) const {
        const bool is_exchange = read.op == Op::compare_exchange && result == read.found;
        const bool read_acquires =
            acquires(read.order) && (!is_exchange || acquires(read.failure_order));
        const bool is_stronger = load.order == PLAIT_SEQ_CST &&
                                 (is_exchange ? read.failure_order : read.order) != PLAIT_SEQ_CST;
        return (read.op == Op::load || is_exchange) && (moves_seq_cst_ || !is_stronger) &&
               (read_acquires || !acquires(load.order)) &&
               is_same_address(load.operands[0], read.operands[0]);
    }

    /// Whether, on every path, `value` was read in this iteration from where `load` reads.
    bool is_fresh(const Value& value, LoopId loop, const Instruction& load) const {
        std::set<VariableId> seen;
        for (std::vector<Value> pending{value}; !pending.empty();) {
            const Value next = pending.back();
            pending.pop_back();
            if (!next.is_variable()) {
                return false;
            }
            if (!seen.insert(next.id).second) {
                continue;
            }
            const auto [block, instruction, phi] = definitions_[next.id];
            if (block == none || !function_.contains(loop, block) ||
                (phi != nullptr ? block == function_.loops[loop].header
                                : !can_stand_for(load, *instruction, next.id))) {
                return false;
            }
            if (phi != nullptr) {
                pending.insert(pending.end(), phi->incoming.begin(), phi->incoming.end());
            }
        }
        return true;
    }

    std::optional<Retry> find_retry(LoopId id) const {
        const Loop& loop = function_.loops[id];
        const Instruction* load = last_effect(loop.preheader);
        if (load == nullptr || load->op != Op::load || uses_[load->result] != 1) {
            return std::nullopt;
        }
        const std::vector<Phi>& phis = function_.blocks[loop.header].phis;
        for (std::size_t index = 0; index < phis.size(); ++index) {
            const std::vector<Value>& incoming = phis[index].incoming;
            if (uses_[phis[index].result] != 0 &&
                incoming[edge_from(loop.preheader, loop.header)] ==
                    function_.value_of(load->result) &&
                is_fresh(incoming[edge_from(loop.latch, loop.header)], id, *load)) {
                return Retry{id, index, definitions_[load->result].block, load->result};
            }
        }
        return std::nullopt;
    }

    /// Takes the load out of its block, with what shows its result to a debugger.
    std::vector<Instruction> extract_load(const Retry& retry) {
        std::vector<Instruction>& steps = function_.blocks[retry.block].instructions;
        const Value loaded = function_.value_of(retry.loaded);
        const auto moves = [&](const Instruction& step) {
            return step.op == Op::show ? step.operands[0] == loaded : step.result == loaded.id;
        };
        std::vector<Instruction> extracted;
        std::ranges::copy_if(steps, std::back_inserter(extracted), moves);
        std::erase_if(steps, moves);
        // Dead code may still name the old result.
        const Value renamed = function_.add_variable(loaded.width);
        extracted[0].result = renamed.id;
        for (Instruction& show : std::span(extracted).subspan(1)) {
            show.operands[0] = renamed;
        }
        return extracted;
    }

    void move_load(const Retry& retry) {
        std::vector<Instruction> load = extract_load(retry);
        const BlockId reader = function_.add_block();
        const BlockId body = function_.add_block();
        Loop& loop = function_.loops[retry.loop];
        Block& header = function_.blocks[loop.header];
        const std::size_t entry = edge_from(loop.preheader, loop.header);
        const Value loaded = function_.value_of(load[0].result);
        const Value is_first = function_.add_variable(1);
        const Value carried = function_.add_variable(loaded.width);
        loop.is_first = is_first.id;
        loop.reread = carried.id;

        const VariableId current = std::exchange(header.phis[retry.phi].result, carried.id);
        header.phis[retry.phi].incoming[entry] = constant(loaded.width, 0);
        header.phis.push_back({is_first.id, {constant(1, entry == 0), constant(1, entry == 1)}});
        const Terminator onward = header.terminator;
        header.terminator.kind = Terminator::Kind::branch;
        header.terminator.targets = {reader, body};
        header.terminator.value = is_first;
        std::ranges::replace(function_.blocks[onward.targets[0]].predecessors, loop.header, body);

        const auto fill = [&](BlockId id, Block block) {
            block.origin = header.origin;
            block.loop = retry.loop;
            function_.blocks[id] = std::move(block);
        };
        Terminator to_body = onward;
        to_body.targets = {body};
        fill(reader, {{}, std::move(load), to_body, {loop.header}});
        fill(body, {{{current, {loaded, carried}}},
                    std::exchange(header.instructions, {}),
                    onward,
                    {reader, loop.header}});
    }

    Function& function_;
    bool moves_seq_cst_;
    /// By variable.
    std::vector<Definition> definitions_;
    std::vector<unsigned> uses_;
};

}  // namespace

void move_first_reads(Function& function, bool moves_seq_cst) {
    if (!function.loops.empty()) {
        FirstReads(function, moves_seq_cst).run();
    }
}

}  // namespace plait::frontend
