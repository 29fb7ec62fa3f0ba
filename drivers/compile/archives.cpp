#include "drivers/compile/archives.hpp"

#include <algorithm>

namespace plait::drivers {
namespace {

class MemberSelection {
public:
    MemberSelection(const std::vector<LinkInput>& inputs, std::set<std::string> required)
        : inputs_(inputs), is_taken_(inputs.size()), referenced_(std::move(required)) {}

    std::vector<std::size_t> run() && {
        std::vector<std::string> archives;
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            const std::string& archive = inputs_[index].archive;
            if (archive.empty()) {
                take(index);
            } else if (std::ranges::count(archives, archive) == 0) {
                archives.push_back(archive);
            }
        }
        for (bool grew = true; grew;) {
            grew = false;
            for (const std::string& archive : archives) {
                while (search(archive)) {
                    grew = true;
                }
            }
        }
        return std::move(taken_);
    }

private:
    /// One pass. Returns whether it took a member.
    bool search(const std::string& archive) {
        const std::size_t before = taken_.size();
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            if (inputs_[index].archive == archive && !is_taken_[index] &&
                is_needed(inputs_[index].symbols)) {
                take(index);
            }
        }
        return taken_.size() > before;
    }

    /// A common symbol settles a reference, yet GNU ld still takes a member that initialises it.
    bool is_needed(const frontend::ObjectSymbols& member) const {
        const auto is_missing = [&](const std::string& name) {
            return referenced_.contains(name) && !defined_.contains(name) &&
                   !common_.contains(name);
        };
        const auto is_only_common = [&](const std::string& name) {
            return common_.contains(name) && !defined_.contains(name);
        };
        return std::ranges::any_of(member.strong, is_missing) ||
               std::ranges::any_of(member.weak, is_missing) ||
               std::ranges::any_of(member.common, is_missing) ||
               std::ranges::any_of(member.strong, is_only_common);
    }

    void take(std::size_t index) {
        const frontend::ObjectSymbols& symbols = inputs_[index].symbols;
        is_taken_[index] = true;
        taken_.push_back(index);
        defined_.insert(symbols.strong.begin(), symbols.strong.end());
        defined_.insert(symbols.weak.begin(), symbols.weak.end());
        common_.insert(symbols.common.begin(), symbols.common.end());
        referenced_.insert(symbols.undefined.begin(), symbols.undefined.end());
    }

    const std::vector<LinkInput>& inputs_;
    std::vector<std::size_t> taken_;
    std::vector<bool> is_taken_;
    std::set<std::string> referenced_;
    std::set<std::string> defined_;
    std::set<std::string> common_;
};

}  // namespace

std::vector<std::size_t> linked_inputs(const std::vector<LinkInput>& inputs,
                                       const std::set<std::string>& required) {
    return MemberSelection(inputs, required).run();
}

}  // namespace plait::drivers
