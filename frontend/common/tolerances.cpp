#include "frontend/common/tolerances.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

/// As in ThreadSanitizer: any part of a name, with `*` for any text and `^` and `$` for its ends.
class NamePattern {
public:
    explicit NamePattern(llvm::StringRef text)
        : names_folder_(text.contains('/')), expression_(expression_of(text)) {}

    bool matches(const std::string& name) {
        const auto [entry, is_new] = answers_.try_emplace(name);
        if (is_new) {
            entry->second = !name.empty() && expression_.match(name);
        }
        return entry->second;
    }

    /// A name alone does not match folders, or `race:queue` would cover all of `~/queue`.
    bool matches_file(const std::string& file) {
        const auto [entry, is_new] = files_.try_emplace(file);
        if (is_new) {
            const std::filesystem::path path(file);
            entry->second = names_folder_
                                ? matches(path.lexically_normal()) ||
                                      matches(std::filesystem::absolute(path).lexically_normal())
                                : matches(path.filename());
        }
        return entry->second;
    }

private:
    static std::string expression_of(llvm::StringRef text) {
        const bool starts = text.consume_front("^");
        const bool ends = text.consume_back("$");
        llvm::SmallVector<llvm::StringRef> pieces;
        text.split(pieces, '*');
        return (starts ? "^" : "^.*") +
               llvm::join(llvm::to_vector(llvm::map_range(pieces, llvm::Regex::escape)), ".*") +
               (ends ? "$" : "");
    }

    bool names_folder_;
    llvm::Regex expression_;
    std::map<std::string, bool> answers_;
    std::map<std::string, bool> files_;
};

class ToleranceMarker {
public:
    explicit ToleranceMarker(Module& module)
        : module_(module), functions_(reachable_functions(module)) {}

    Tolerance apply(const Suppression& suppression) {
        NamePattern pattern(suppression.pattern);
        constexpr unsigned whole_stack = PLAIT_TOLERATE_ACCESS | PLAIT_TOLERATE_CALLEES;
        std::set<Origin> places;
        for_each_effect([&](const Function& function, const Instruction& step) {
            const Site& site = module_.origins[step.origin];
            if (pattern.matches(site.function) || pattern.matches_file(site.file)) {
                module_.tolerated[step.origin] |=
                    suppression.top_only ? unsigned{PLAIT_TOLERATE_ACCESS} : whole_stack;
                places.insert(function.origin);
            } else if (pattern.matches(library_callee(step))) {
                module_.tolerated[step.origin] |= whole_stack;
                places.insert(step.origin);
            }
        });
        for (const Global& global : module_.globals) {
            const Site& site = module_.origins[global.origin];
            if (!suppression.top_only && !site.in_library &&
                (global.flags & PLAIT_READ_ONLY) == 0 && !llvm::is_contained(site.text, ' ') &&
                pattern.matches(site.text)) {
                module_.tolerated[global.origin] |= PLAIT_TOLERATE_VARIABLE;
                places.insert(global.origin);
            }
        }
        Tolerance tolerance{Tolerance::Kind::suppression, suppression.text(), {}};
        for (const Origin place : places) {
            tolerance.places.push_back(module_.origins[place]);
        }
        return tolerance;
    }

    void add_those_of_the_source(std::vector<Tolerance>& tolerances) {
        std::set<Origin> attributed;
        for_each_effect([&](const Function& function, const Instruction& step) {
            if (function.tolerates_races) {
                module_.tolerated[step.origin] |= PLAIT_TOLERATE_ACCESS;
                if (attributed.insert(function.origin).second) {
                    tolerances.push_back({Tolerance::Kind::attribute,
                                          function.name,
                                          {module_.origins[function.origin]}});
                }
            }
            if (step.op == Op::call && module_.functions[step.code].is_annotation) {
                tolerances.push_back({Tolerance::Kind::annotation,
                                      module_.functions[step.code].name,
                                      {module_.origins[step.origin]}});
            }
        });
    }

private:
    /// Of the user's code. The models' inner names are none that a user could mean.
    template <class Visit>
    void for_each_effect(const Visit& visit) const {
        for (const FunctionId id : functions_) {
            const Function& function = module_.functions[id];
            for (const Block& block : function.blocks) {
                for (const Instruction& step : block.instructions) {
                    if (step.has_effect() && step.op != Op::probe &&
                        !module_.origins[step.origin].in_library) {
                        visit(function, step);
                    }
                }
            }
        }
    }

    /// Empty unless the step stands for a call of the C library.
    [[nodiscard]] std::string library_callee(const Instruction& step) const {
        const Site& site = module_.origins[step.origin];
        const bool is_library =
            step.op == Op::call ? module_.origins[module_.functions[step.code].origin].in_library
                                : step.op == Op::copy_bytes || step.op == Op::fill_bytes;
        return is_library && site.kind == SiteKind::call ? site.text : "";
    }

    Module& module_;
    std::vector<FunctionId> functions_;
};

}  // namespace

std::vector<Tolerance> mark_tolerances(Module& module,
                                       const std::vector<Suppression>& suppressions) {
    ToleranceMarker marker(module);
    std::vector<Tolerance> tolerances;
    tolerances.reserve(suppressions.size());
    for (const Suppression& suppression : suppressions) {
        tolerances.push_back(marker.apply(suppression));
    }
    marker.add_those_of_the_source(tolerances);
    return tolerances;
}

}  // namespace plait::frontend
