#include "drivers/report/certificate.hpp"

#include <fmt/format.h>

#include "drivers/report/progress.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"
#include "solver/sat.hpp"

namespace plait::drivers {

Certificate write_certificate(const std::optional<std::string>& formula,
                              const std::filesystem::path& folder, Watchdog& watchdog) try {
    namespace fs = std::filesystem;
    // Asking for one of no goals is a contradiction. Not every checker reads an empty clause.
    constexpr std::string_view no_goal = "p cnf 1 2\n1 0\n-1 0\n";
    Certificate certificate{folder / "formula.cnf", folder / "proof.drat", !formula};
    make_folder(folder);
    const TemporaryFolder drafts(folder);
    const fs::path formula_draft = drafts.path() / "formula";
    const fs::path proof_draft = drafts.path() / "proof";
    write_file(formula_draft, formula ? *formula : no_goal);

    Progress progress("certifying");
    const solver::Answer answer = solver::refute(formula_draft, proof_draft, [&] {
        progress.show({});
        return watchdog.expired();
    });
    if (answer == solver::Answer::unknown) {
        throw Interrupted{};
    }
    if (answer == solver::Answer::satisfiable) {
        throw std::logic_error("the formula that closed the search is satisfiable");
    }
    // An older proof must never stand beside the new formula.
    fs::remove(certificate.proof);
    fs::rename(formula_draft, certificate.formula);
    fs::rename(proof_draft, certificate.proof);
    return certificate;
} catch (const std::system_error& failure) {
    throw Refusal(fmt::format("cannot write in {}: {}", folder.string(), failure.code().message()));
}

}  // namespace plait::drivers
