#include "drivers/report/order_changes.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "drivers/report/report.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {

std::string OrderChange::text() const {
    std::string sentence;
    switch (action) {
        case Action::strengthen:
        case Action::weaken:
            sentence = fmt::format("make {} {} instead of {}", operation, new_order, order);
            break;
        case Action::add_fence:
            sentence = fmt::format("add {} {} fence before this statement",
                                   new_order.starts_with('a') ? "an" : "a", new_order);
            break;
        case Action::remove_fence: sentence = fmt::format("remove the {} fence", order); break;
    }
    if (!unreached.empty()) {
        sentence += fmt::format(
            "; this also changes {}{}, which no run reaches", unreached.front().text(),
            unreached.size() > 1 ? " and " + counted(unreached.size() - 1, "more line") : "");
    }
    return sentence;
}

std::vector<std::string> Patch::command() const {
    if (directory.empty()) {
        return {"patch", "-p1", "-i", file};
    }
    return {"patch", "-p1", "-d", directory, "-i", std::filesystem::absolute(file)};
}

std::string_view name_of(OrderChange::Action action) {
    switch (action) {
        case OrderChange::Action::strengthen: return "strengthen";
        case OrderChange::Action::weaken: return "weaken";
        case OrderChange::Action::add_fence: return "add-fence";
        case OrderChange::Action::remove_fence: break;
    }
    return "remove-fence";
}

std::string_view name_of(Repair::Status status) {
    switch (status) {
        case Repair::Status::proved: return "proved";
        case Repair::Status::unproved: return "unproved";
        case Repair::Status::none: break;
    }
    return "none";
}

std::vector<StackedNote> change_notes(const Patch& patch) {
    std::vector<StackedNote> notes;
    notes.reserve(patch.changes.size());
    for (const OrderChange& change : patch.changes) {
        notes.push_back({change.location, change.text()});
    }
    return notes;
}

std::string summary_of(const Repair& repair, std::string_view model_name) {
    const bool is_one = repair.patch.changes.size() == 1;
    switch (repair.status) {
        case Repair::Status::proved:
            return fmt::format("Proved: with {}, no schedule breaks the program under {}.",
                               is_one ? "this change" : "these changes", model_name);
        case Repair::Status::unproved:
            return fmt::format("Not proved: {}. {} the failing runs that were found.",
                               repair.reason,
                               is_one ? "This change removes" : "These changes remove");
        case Repair::Status::none: break;
    }
    return fmt::format("No repair was found: {}.", repair.reason);
}

std::string summary_of(const Weakening& weakening, runtime::MemoryModel model) {
    if (weakening.patch.changes.empty()) {
        return "The patch is empty: no order was made weaker.";
    }
    return fmt::format(
        "With all of these changes, this test is still verified under {}.\n"
        "That holds for this test alone: other threads, calls or inputs may need stronger "
        "orders.{}",
        long_name_of(model),
        keeps_old_stores(model)
            ? ""
            : "\nThis model takes weak orders as stronger than C does; check with --model rc11.");
}

}  // namespace plait::drivers
