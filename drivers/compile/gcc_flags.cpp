// A flag that is not listed is refused, so a gap here never changes a verdict. Those that change
// layout, arithmetic, the dialect or predefined macros must stay out.
#include "drivers/compile/gcc_flags.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace plait::drivers {
namespace {

// clang-format off
/// How names start after `-f` or `-fno-`.
constexpr auto inert_f_stems = std::to_array<std::string_view>({
    // Families of optimisation passes.
    "branch-", "cse-", "devirtualize", "gcse", "graphite", "if-conversion", "inline-", "ipa-",
    "ira-", "isolate-erroneous-", "live-", "loop-", "lra-", "lto-", "move-loop-", "optimize-",
    "peephole", "reorder-", "rerun-", "sched", "sel-sched-", "selective-scheduling", "shrink-wrap",
    "split-", "ssa-", "tree-", "unroll-",
    // Single passes and their settings.
    "aggressive-loop-optimizations", "allocation-dce", "allow-store-data-races", "auto-inc-dec",
    "avoid-store-forwarding", "bit-tests", "code-hoisting", "combine-stack-adjustments",
    "compare-elim", "conserve-stack", "cprop-registers", "crossjumping", "dce", "delayed-branch",
    "delete-dead-exceptions", "dse", "early-inlining", "ext-dce", "fold-", "forward-propagate",
    "function-cse", "guess-branch-probability", "hoist-adjacent-loads", "indirect-inlining",
    "late-combine-instructions", "lifetime-dse", "malloc-dce", "partial-inlining",
    "predictive-commoning", "printf-return-value", "ree", "regmove", "reschedule-",
    "section-anchors", "simd-cost-model", "stack-reuse", "stdarg-opt", "store-merging",
    "thread-jumps", "toplevel-reorder", "unconstrained-commons", "vect-cost-model",
    "version-loops-", "vpt", "zee", "argument-", "btr-bb-", "check-data-deps", "force-addr",
    "fp-int-builtin-inexact", "nothrow-opt",
    // Hardening, registers, alignment of code, and what the object file keeps.
    "align-", "call-saved-", "call-used-", "fixed-", "gnu-unique", "harden", "inhibit-size-",
    "keep-", "limit-function-alignment", "min-function-alignment", "stack-check", "stack-limit",
    "stack-protector-", "strub", "sync-libcalls", "trampoline", "unreachable-traps",
    // Diagnostics, profiles and debug information.
    "analyzer", "callgraph-info", "canonical-system-headers", "checking", "compare-debug",
    "condition-coverage", "dbg-cnt", "diagnostics-", "disable-ipa-", "disable-rtl-",
    "disable-tree-", "dump-", "eliminate-", "emit-class-debug-", "emit-struct-debug-",
    "enable-ipa-", "enable-rtl-", "enable-tree-", "instrument-functions-exclude-",
    "large-source-files", "mem-report", "merge-debug-strings", "opt-info", "pch-deps", "profile-",
    "random-seed", "report-bug", "time-report", "track-macro-expansion", "var-tracking",
    "working-directory", "pre-ipa-mem-report", "post-ipa-mem-report", "stack-usage",
    // C++: messages, limits of the compiler, and what CMake adds to scan for modules.
    "concepts", "constexpr-", "deps-", "implicit-inline-templates", "module-mapper",
    "pretty-templates"});

/// After `-m` or `-mno-`.
constexpr auto inert_m_stems = std::to_array<std::string_view>({
    "8bit-idiv", "accumulate-outgoing-args", "align-stringops", "avx256-split-", "branch-cost",
    "cet-switch", "cld", "direct-extern-access", "dispatch-scheduler", "fancy-math-387", "fentry-",
    "force-drap", "force-indirect-call", "incoming-stack-boundary", "indirect-branch",
    "inline-stringops-", "instrument-return", "manual-endbr", "memcpy-strategy", "memset-strategy",
    "mitigate-rop", "move-max", "needed", "prefer-avx128", "preferred-stack-boundary", "push-args",
    "record-return", "relax-cmpxchg-loop", "store-max", "stringop-strategy", "stv", "tune-ctrl"});
// clang-format on

bool has_stem(std::string_view word, std::span<const std::string_view> stems) {
    word.remove_prefix(word.substr(2).starts_with("no-") ? 5 : 2);
    return std::ranges::any_of(stems,
                               [&](std::string_view stem) { return word.starts_with(stem); });
}

}  // namespace

bool is_inert_gcc_flag(std::string_view word) {
    return word.starts_with("-g") || word == "-pass-exit-codes" ||
           (word.starts_with("-f") && has_stem(word, inert_f_stems)) ||
           (word.starts_with("-m") && has_stem(word, inert_m_stems));
}

}  // namespace plait::drivers
