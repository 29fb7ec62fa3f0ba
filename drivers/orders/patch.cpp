#include "drivers/orders/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "drivers/findings/weak_orders.hpp"
#include "drivers/system/files.hpp"
#include "drivers/system/refusal.hpp"

namespace plait::drivers {
namespace {

namespace fs = std::filesystem;
using frontend::Knob;
using frontend::Splice;
using runtime::MemoryOrder;

bool is_fence(const Knob& knob) {
    return knob.uses.front().role == frontend::OrderRole::fence && knob.uses.front().argument == 0;
}

/// By file, in the order of their places, with the order's name joined to `lead`.
std::map<std::string, std::vector<Splice>> splices_for(KnobList knobs, const Tuning& tuning) {
    std::set<std::size_t> written;
    for (std::size_t number = 0; number < knobs.size(); ++number) {
        const auto changes = [&](std::size_t other) { return tuning[other] != knobs[other].order; };
        if (changes(number)) {
            written.insert(number);
        }
        for (const std::size_t success : knobs[number].successes) {
            if (knobs[number].rewrite.is_implicit && (changes(number) || changes(success))) {
                written.insert({number, success});
            }
        }
    }
    std::map<std::string, std::vector<Splice>> files;
    for (const std::size_t number : written) {
        const frontend::Rewrite& rewrite = knobs[number].rewrite;
        const bool removes = rewrite.removal && tuning[number] == MemoryOrder::relaxed;
        for (Splice splice : removes ? std::vector{*rewrite.removal} : rewrite.splices) {
            const std::string name(splice.name != Splice::Name::none ? name_of(tuning[number])
                                                                     : "");
            splice.lead +=
                splice.name == Splice::Name::upper_case ? boost::to_upper_copy(name) : name;
            splice.lead += splice.tail;
            if (std::ranges::count(files[rewrite.path], splice) == 0) {
                files[rewrite.path].push_back(std::move(splice));
            }
        }
    }
    for (auto& [path, splices] : files) {
        std::ranges::sort(splices, {}, [](const Splice& splice) {
            return std::tuple(splice.offset, splice.length != 0, splice.rank);
        });
    }
    return files;
}

/// The bytes of `text` from `begin` to `end`, which hold all the splices.
std::string spliced(std::string_view text, std::size_t begin, std::size_t end,
                    std::span<const Splice> splices) {
    std::string result;
    for (const Splice& splice : splices) {
        if (splice.offset < begin || splice.offset + splice.length > end) {
            throw Refusal("two changes of one text do not fit together");
        }
        result += text.substr(begin, splice.offset - begin);
        result += splice.lead;
        begin = splice.offset + splice.length;
    }
    return result.append(text.substr(begin, end - begin));
}

std::vector<LineEdit> edits_in(const std::string& file, std::string_view text,
                               std::span<const Splice> splices) {
    const auto end_of_line = [text](const Splice& splice) {
        const std::size_t last = splice.offset + std::max<std::size_t>(splice.length, 1) - 1;
        return std::min(text.find('\n', last), text.size() - 1) + 1;
    };
    std::vector<LineEdit> edits;
    while (!splices.empty()) {
        const std::size_t begin = text.substr(0, splices.front().offset).rfind('\n') + 1;
        std::size_t end = end_of_line(splices.front());
        std::size_t count = 1;
        for (; count < splices.size() && splices[count].offset < end; ++count) {
            end = std::max(end, end_of_line(splices[count]));
        }
        edits.push_back({file,
                         static_cast<unsigned>(std::ranges::count(text.substr(0, begin), '\n') + 1),
                         std::string(text.substr(begin, end - begin)),
                         spliced(text, begin, end, splices.first(count))});
        splices = splices.subspan(count);
    }
    return edits;
}

/// Each with its end.
std::vector<std::string_view> whole_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// One hunk of a unified diff, as it grows.
struct Hunk {
    std::size_t old_count = 0;
    std::size_t new_count = 0;
    std::string body;
    /// The new lines of a change follow all its old ones.
    std::string added;

    void add(char mark, std::span<const std::string_view> lines) {
        old_count += mark != '+' ? lines.size() : 0;
        new_count += mark != '-' ? lines.size() : 0;
        for (const std::string_view line : lines) {
            body += mark == ' ' ? std::exchange(added, {}) : "";
            (mark == '+' ? added : body) +=
                fmt::format("{}{}{}", mark, line,
                            line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
        }
    }

    /// Returns how many lines of the old text that were.
    std::size_t add(const LineEdit& edit) {
        const std::vector<std::string_view> before = whole_lines(edit.old_text);
        const std::vector<std::string_view> after = whole_lines(edit.new_text);
        // A new fence leaves the line after it as it is.
        const std::size_t kept = !after.empty() && before.back() == after.back() ? 1 : 0;
        add('-', std::span(before).first(before.size() - kept));
        add('+', std::span(after).first(after.size() - kept));
        add(' ', std::span(before).last(kept));
        return before.size();
    }
};

std::string hunks_of(std::string_view text, std::span<const LineEdit> edits) {
    constexpr std::size_t context = 3;
    const std::vector<std::string_view> all = whole_lines(text);
    const std::span lines(all);
    std::string diff;
    std::ptrdiff_t growth = 0;
    while (!edits.empty()) {
        const std::size_t start =
            edits.front().line - 1 - std::min<std::size_t>(edits.front().line - 1, context);
        Hunk hunk;
        std::size_t next = start;
        for (; !edits.empty() && edits.front().line - 1 <= next + 2 * context;
             edits = edits.subspan(1)) {
            hunk.add(' ', lines.subspan(next, edits.front().line - 1 - next));
            next = edits.front().line - 1 + hunk.add(edits.front());
        }
        // `patch` takes a hunk with less context after it than before for the end of the file.
        hunk.add(' ', lines.subspan(next, std::min(context, lines.size() - next)));
        diff += fmt::format("@@ -{},{} +{},{} @@\n{}{}", start + 1, hunk.old_count,
                            start + 1 + growth, hunk.new_count, hunk.body, hunk.added);
        growth += static_cast<std::ptrdiff_t>(hunk.new_count - hunk.old_count);
    }
    return diff;
}

/// As Git writes it: a tab ends a name with spaces, and one with stranger bytes is a C string.
std::string name_in_diff(const std::string& name) {
    const auto is_strange = [](unsigned char byte) {
        return byte < ' ' || byte == '"' || byte == '\\';
    };
    if (std::ranges::none_of(name, is_strange)) {
        return name.find(' ') == std::string::npos ? name : name + "\t";
    }
    std::string quoted;
    for (const unsigned char byte : name) {
        quoted += is_strange(byte) ? fmt::format("\\{:03o}", byte) : std::string(1, byte);
    }
    return '"' + quoted + '"';
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    return *path.lexically_relative(folder).begin() != "..";
}

std::string shown_path(const fs::path& path) {
    return lies_in(path, fs::current_path()) ? path.lexically_relative(fs::current_path()) : path;
}

OrderChange change_of(const Knob& knob, MemoryOrder order,
                      const std::function<bool(const frontend::KnobUse&)>& was_reached) {
    using Action = OrderChange::Action;
    OrderChange change{knob.adds_fence                                   ? Action::add_fence
                       : is_fence(knob) && order == MemoryOrder::relaxed ? Action::remove_fence
                       : is_at_most(order, knob.order)                   ? Action::weaken
                                                                         : Action::strengthen,
                       location_of(knob), operation_of(knob), std::string(name_of(knob.order)),
                       std::string(name_of(order))};
    // A header's function has a copy in each file that includes it.
    std::map<frontend::SourcePosition, std::pair<Location, bool>> places;
    for (const frontend::KnobUse& use : knob.uses) {
        auto& [location, is_reached] = places[position_of(use.site)];
        location = location_of(use);
        is_reached |= was_reached(use);
    }
    for (const auto& [key, place] : places) {
        if (!place.second) {
            change.unreached.push_back(place.first);
        }
    }
    return change;
}

}  // namespace

Location location_of(const frontend::KnobUse& use) {
    return {use.site.file, use.site.line, use.site.column, use.site.function};
}

Location location_of(const Knob& knob) {
    const frontend::Rewrite& rewrite = knob.rewrite;
    Location location = location_of(knob.uses.front());
    if (rewrite.path.empty()) {
        return location;
    }
    std::error_code missing;
    return {fs::equivalent(location.file, rewrite.path, missing) ? location.file
                                                                 : shown_path(rewrite.path),
            rewrite.line, rewrite.column, location.function};
}

std::string operation_of(const Knob& knob) {
    std::set<std::string> texts;
    for (const frontend::KnobUse& use : knob.uses) {
        if (!use.is_indirect) {
            texts.insert(use.site.text);
        }
    }
    return texts.size() <= 1 ? knob.uses.front().site.text : "what gets its order here";
}

std::map<std::string, std::string> patched_texts(KnobList knobs, const Tuning& tuning) {
    std::map<std::string, std::string> texts;
    for (const auto& [path, splices] : splices_for(knobs, tuning)) {
        const std::string text = read_file(path);
        texts.emplace(path, spliced(text, 0, text.size(), splices));
    }
    return texts;
}

Patch patch_for(KnobList knobs, const Tuning& tuning, std::string_view comment,
                const std::function<bool(const frontend::KnobUse&)>& was_reached) {
    Patch patch;
    for (std::size_t number = 0; number < knobs.size(); ++number) {
        if (tuning[number] != knobs[number].order) {
            patch.changes.push_back(change_of(knobs[number], tuning[number], was_reached));
        }
    }
    const std::map<std::string, std::vector<Splice>> files = splices_for(knobs, tuning);
    // Neither `patch` nor Git follows `..`.
    fs::path root = fs::current_path();
    for (const auto& [path, splices] : files) {
        while (!lies_in(path, root)) {
            root = root.parent_path();
            patch.directory = root;
        }
    }
    patch.diff = files.empty() ? "" : comment;
    for (const auto& [path, splices] : files) {
        const std::string text = read_file(path);
        const std::vector<LineEdit> edits = edits_in(shown_path(path), text, splices);
        const std::string name = fs::path(path).lexically_relative(root);
        patch.diff += fmt::format("--- {}\n+++ {}\n{}", name_in_diff("a/" + name),
                                  name_in_diff("b/" + name), hunks_of(text, edits));
        patch.edits.insert(patch.edits.end(), edits.begin(), edits.end());
    }
    return patch;
}

}  // namespace plait::drivers
