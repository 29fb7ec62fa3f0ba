#pragma once

#include <vector>

#include "encoder/problem/problem.hpp"
#include "encoder/reductions.hpp"
#include "encoder/sat/cell_code.hpp"
#include "solver/order.hpp"

namespace plait::encoder {

using Point = solver::Order::Point;
using solver::always;
using solver::never;

struct StepLiterals {
    /// The thread's path goes through the step, unless it ends in a sink before.
    Literal on_path;
    Literal executed;
    /// The thread is cut just before the step, which must begin its transaction.
    Literal next;
    /// Its transaction, and where its reads and writes meet memory. Only a store buffer parts the
    /// two.
    Point point = 0;
    Point effect = 0;
};

struct PointInfo {
    /// `none` for a barrier round.
    ThreadId thread = none;
    StepId first = 0;
    StepId last = 0;
    bool in_buffer = false;
    /// In a buffer: the first later step that is sure to find it drained.
    StepId drained_by = none;
};

/// One step's reading or writing of a cell, or both. Values are in the cell's code.
struct CellAccess {
    StepRef step;
    Point point = 0;
    bool reads = false;
    bool writes = false;
    /// The value is right for the thread, since no other thread writes to the cell.
    bool resolved = false;
    /// What the cell holds just before; empty if nothing needs that.
    BitVector before = {};
    BitVector written = {};
    /// The write is made, and has reached memory. Both also say that the step is executed.
    Literal issued = {};
    Literal committed = {};
    /// The write is made if its point is reached.
    Literal happens = {};
};

struct CellState {
    CellCode code;
    BitVector initial;
    /// By thread and step.
    std::vector<CellAccess> accesses;
};

/// A write of a value that does not fit its cell's code.
struct Misfit {
    StepRef step;
    Literal happens;
};

/// The clauses of one problem, and what their literals mean. A model is a prefix of an execution:
/// each thread stops at a cut. Each family of clauses has a file, and a function below.
struct Formula {
    Formula(const Problem& source, const Reductions& wanted, solver::SatOptions options);

    const Problem& problem;
    Reductions reductions;
    solver::Sat sat;
    solver::Gates gates;
    solver::Order order;
    Blaster blaster;

    std::vector<std::vector<StepLiterals>> steps;
    std::vector<PointInfo> points;
    std::vector<CellState> cells;
    /// Per round: that all its threads have arrived.
    std::vector<Literal> full_rounds;
    /// Each implies that its goal is reached.
    std::vector<Literal> goals;
    std::vector<Misfit> misfits;

    const StepLiterals& operator[](StepRef at) const { return steps[at.thread][at.step]; }
    Point add_point(std::uint32_t chain, Literal reached, const PointInfo& info);
    BitVector fresh_bits(std::size_t count);
    /// Under all of `conditions`, the two are equal.
    void equate(std::vector<Literal> conditions, const BitVector& first, const BitVector& second);
    /// Whether every model puts one point before another, of a different chain.
    bool is_fixed(Point first, Point second) const;
    /// The same for two steps, and the literal for that. Neither knows of store buffers.
    bool is_fixed(StepRef first, StepRef second) const;
    Literal before(StepRef first, StepRef second);
    /// That the thread has ended.
    Literal ended(ThreadId thread) const;
};

/// Paths, cuts and the values that threads compute.
void encode_threads(Formula& formula);
/// Creation, joins and barrier rounds.
void encode_synchronisation(Formula& formula);
/// The ordering rules of x86-TSO.
void encode_store_buffers(Formula& formula);
/// What each read finds.
void encode_memory(Formula& formula);
void encode_races(Formula& formula);

}  // namespace plait::encoder
