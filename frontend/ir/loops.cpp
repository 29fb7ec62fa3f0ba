#include <algorithm>
#include <numeric>
#include <utility>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

using Kind = Terminator::Kind;

class LoopStructurer {
public:
    explicit LoopStructurer(Function& function) : function_(function) {}

    void run() {
        std::vector<BlockId> all(function_.blocks.size());
        std::iota(all.begin(), all.end(), 0);
        std::vector<std::vector<BlockId>> regions{std::move(all)};
        while (!regions.empty()) {
            const std::vector<BlockId> region = std::move(regions.back());
            regions.pop_back();
            // A loop's new header is no part of its body, so the cycles left are inner loops.
            for (auto& body : cyclic_components(region, [&](BlockId id) -> const auto& {
                     return block(id).terminator.targets;
                 })) {
                make_loop(body);
                regions.push_back(std::move(body));
            }
        }
    }

private:
    Block& block(BlockId id) { return function_.blocks[id]; }

    BlockId add_block(LoopId loop, Terminator end) {
        const BlockId id = function_.add_block();
        for (const BlockId target : end.targets) {
            block(target).predecessors.push_back(id);
        }
        block(id).loop = loop;
        block(id).origin = end.origin = origin_;
        block(id).terminator = std::move(end);
        return id;
    }

    BlockId add_jump(LoopId loop, BlockId target) {
        return add_block(loop, {.kind = Kind::jump, .targets = {target}});
    }

    void redirect(BlockId from, BlockId old_target, BlockId target) {
        std::ranges::replace(block(from).terminator.targets, old_target, target);
        std::erase(block(old_target).predecessors, from);
        block(target).predecessors.push_back(from);
    }

    /// Sends every edge into one of `entries` through a chain of tests on a selector, and returns
    /// the first test.
    BlockId unify(const std::vector<BlockId>& entries, LoopId loop, std::vector<BlockId>& body) {
        const Value selector = function_.add_variable(32);
        std::vector<std::vector<BlockId>> sources;
        sources.reserve(entries.size());
        for (const BlockId entry : entries) {
            sources.push_back(block(entry).predecessors);
        }
        BlockId dispatch = entries[0];
        for (unsigned choice = 1; choice < entries.size(); ++choice) {
            const Value chosen = function_.add_variable(1);
            dispatch = add_block(
                loop,
                {.kind = Kind::branch, .targets = {entries[choice], dispatch}, .value = chosen});
            block(dispatch).instructions.push_back({.op = Op::binary,
                                                    .operands = {selector, constant(32, choice)},
                                                    .code = PLAIT_EQ,
                                                    .result = chosen.id,
                                                    .origin = origin_});
            body.push_back(dispatch);
        }
        for (unsigned choice = 0; choice < entries.size(); ++choice) {
            for (const BlockId source : sources[choice]) {
                const bool inside = block(source).loop == loop;
                const BlockId edge =
                    add_jump(inside ? loop : function_.loops[loop].parent, dispatch);
                block(edge).instructions.push_back({.op = Op::copy,
                                                    .operands = {constant(32, choice)},
                                                    .result = selector.id,
                                                    .origin = origin_});
                redirect(source, entries[choice], edge);
            }
        }
        return dispatch;
    }

    void make_loop(std::vector<BlockId>& body) {
        const LoopId id = function_.loops.size();
        function_.loops.push_back({.parent = block(body[0]).loop});
        for (const BlockId member : body) {
            block(member).loop = id;
        }
        const auto is_outside = [&](BlockId other) { return block(other).loop != id; };
        std::vector<BlockId> entries;
        for (const BlockId member : body) {
            if (std::ranges::any_of(block(member).predecessors, is_outside)) {
                entries.push_back(member);
            }
        }
        origin_ = block(entries[0]).origin;
        const BlockId entry = entries.size() == 1 ? entries[0] : unify(entries, id, body);

        const std::vector<BlockId> sources = block(entry).predecessors;
        Loop& loop = function_.loops[id];
        loop.header = add_jump(id, entry);
        block(loop.header).nesting = block(entries[0]).nesting;
        loop.preheader = add_jump(loop.parent, loop.header);
        loop.latch = add_jump(id, loop.header);
        for (const BlockId source : sources) {
            redirect(source, entry, is_outside(source) ? loop.preheader : loop.latch);
        }
    }

    Function& function_;
    Origin origin_ = 0;
};

}  // namespace

void structure_loops(Function& function) {
    LoopStructurer(function).run();
}

}  // namespace plait::frontend
