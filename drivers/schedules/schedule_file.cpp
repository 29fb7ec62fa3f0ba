#include "drivers/schedules/schedule_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/crc.hpp>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "drivers/compile/suppressions.hpp"
#include "drivers/report/ignored_kinds.hpp"
#include "drivers/report/report.hpp"
#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"
#include "runtime/limits.hpp"
#include "runtime/protocol/channel.hpp"

namespace plait::drivers {
namespace {

namespace limits = runtime::limits;
using FileJson = nlohmann::json;

/// The key that marks a schedule file; its value is the format's version.
constexpr const char* marker = "plait_schedule";
constexpr std::uint64_t format_version = 3;
constexpr int deepest_nesting = 8;
constexpr std::uint64_t most_steps = runtime::TraceArea::events_capacity;
constexpr std::uint64_t most_words = 1 << 16;
constexpr std::uint32_t any_32_bits = std::numeric_limits<std::uint32_t>::max();

/// A fuzzer cannot guess checksums, and would never get to what uses a schedule.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr bool is_fuzzed = true;
#else
constexpr bool is_fuzzed = false;
#endif

/// Of the content, so that indentation, line endings and the order of keys are free.
std::string checksum_of(const FileJson& document) {
    const std::string text = document.dump();
    boost::crc_32_type crc;
    crc.process_bytes(text.data(), text.size());
    return fmt::format("{:08x}", crc.checksum());
}

template <class Items, class Convert>
FileJson array_of(const Items& items, Convert convert) {
    FileJson array = FileJson::array();
    for (const auto& item : items) {
        array.push_back(convert(item));
    }
    return array;
}

FileJson json_of_key(std::uint64_t key) {
    return fmt::format("{:#x}", key);
}

/// A JSON string must be Unicode, but a file name or an argument can be any bytes.
FileJson json_of_text(const std::string& text) {
    return is_utf8(text) ? FileJson(text) : FileJson{{"hex", boost::algorithm::hex_lower(text)}};
}

FileJson json_of_source(const Source& source) {
    FileJson json{{"path", json_of_text(source.path)},
                  {"flags", array_of(words_of(source.flags), json_of_text)}};
    if (!source.directory.empty()) {
        json["directory"] = json_of_text(source.directory);
    }
    return json;
}

FileJson json_of_program(const ScheduleFile& file) {
    const Recipe& recipe = file.recipe;
    FileJson json{{"fingerprint", file.fingerprint},
                  {"directory", json_of_text(recipe.directory)},
                  {"relative_directory", json_of_text(file.relative_directory)},
                  {"files", array_of(recipe.sources, json_of_source)},
                  {"entry", json_of_text(recipe.entry)},
                  {"arguments", array_of(recipe.arguments, json_of_text)},
                  {"pure_functions", array_of(recipe.pure_functions, json_of_text)}};
    if (recipe.keeps_idle_values) {
        json["keeps_idle_values"] = true;
    }
    if (recipe.leniency.volatile_access != frontend::VolatileAccess::plain) {
        json["volatile"] = name_of(recipe.leniency.volatile_access);
    }
    for (const frontend::Suppression& suppression : recipe.leniency.suppressions) {
        json["suppressions"].push_back(json_of_text(suppression.text()));
    }
    if (file.provenance) {
        json["plait_version"] = json_of_text(file.provenance->plait_version);
        json["sources"] = json_of_text(file.provenance->sources);
    }
    return json;
}

FileJson json_of_settings(const runtime::Settings& settings) {
    FileJson json = {{"model", name_of(settings.model)},
                     {"races", settings.races},
                     {"spurious_wakeups", settings.spurious_wakeups},
                     {"weak_cas_failures", settings.weak_cas_failures},
                     {"unroll", settings.unroll}};
    for (const IgnorableKind& each : ignorable_kinds) {
        if (!(settings.*each.is_checked) && each.kind != runtime::ViolationKind::data_race) {
            json["ignored"].push_back(name_of(each.kind));
        }
    }
    if (settings.leaks) {
        json["leaks"] = true;
    }
    if (settings.reuses_addresses) {
        json["reuse_addresses"] = true;
    }
    if (settings.allocation_failures != 0) {
        json["allocation_failures"] = settings.allocation_failures;
    }
    if (settings.ends_at_violation != 0) {
        json["ends_at_violation"] = settings.ends_at_violation;
    }
    if (settings.is_trapped) {
        json["trapped"] = true;
    }
    if (settings.call_quotas != 0) {
        json["call_quotas"] = settings.call_quotas;
    }
    return json;
}

FileJson json_of_tables(const runtime::Tables& tables) {
    const auto placement = [](const runtime::Placement& item) {
        return FileJson{{"point", json_of_key(item.key)},
                        {"address", json_of_key(item.address)},
                        {"size", item.size}};
    };
    const auto bound = [](const runtime::RaisedBound& item) {
        return FileJson{{"site", item.site}, {"bound", item.bound}};
    };
    return {{"threads", array_of(tables.threads, json_of_key)},
            {"placements", array_of(tables.placements, placement)},
            {"raised_bounds", array_of(tables.raised_bounds, bound)}};
}

FileJson json_of_turn(const runtime::Turn& turn) {
    FileJson json{{"thread", turn.actor.thread}, {"steps", turn.steps}};
    if (turn.actor.buffer) {
        json["buffer"] = true;
    }
    return json;
}

FileJson json_of_lag(const runtime::Lag& lag) {
    FileJson json{{"thread", lag.thread}, {"access", lag.access}, {"stores", lag.stores}};
    if (lag.is_plain) {
        json["plain"] = true;
    }
    return json;
}

FileJson json_of_input(const runtime::Input& input) {
    return {{"thread", input.thread}, {"value", json_of_key(input.value)}};
}

FileJson json_of_action(const Action& action) {
    return {{"thread", action.thread},
            {"function", json_of_text(action.function)},
            {"verb", action.verb},
            {"subject", json_of_text(action.subject)}};
}

/// A value in an untrusted document. Each accessor refuses, naming the field, unless it fits.
class Field {
public:
    Field(const FileJson& value, std::string name) : value_(value), name_(std::move(name)) {}

    [[noreturn]] void refuse(std::string_view problem) const {
        throw Refusal(fmt::format("it is damaged: `{}` {}", name_, problem));
    }

    bool has(const char* key) const { return value_.contains(key); }

    Field operator[](const char* key) const {
        std::string name = name_.empty() ? key : fmt::format("{}.{}", name_, key);
        if (!has(key)) {
            Field(value_, name).refuse("is missing");
        }
        return {value_[key], std::move(name)};
    }

    template <class Convert>
    auto list(std::uint64_t most, Convert convert) const {
        if (!value_.is_array() || value_.size() > most) {
            refuse(fmt::format("must be a list of at most {} items", most));
        }
        std::vector<std::invoke_result_t<Convert, Field>> items;
        items.reserve(value_.size());
        for (const FileJson& item : value_) {
            items.push_back(
                std::invoke(convert, Field(item, fmt::format("{}[{}]", name_, items.size()))));
        }
        return items;
    }

    bool boolean() const {
        if (!value_.is_boolean()) {
            refuse("must be true or false");
        }
        return value_.get<bool>();
    }

    template <class Number>
    Number number(std::type_identity_t<Number> least, Number most) const {
        if (!value_.is_number_unsigned() || value_.get<std::uint64_t>() < least ||
            value_.get<std::uint64_t>() > most) {
            refuse(fmt::format("must be a whole number from {} to {}", least, most));
        }
        return value_.get<Number>();
    }

    std::string text() const {
        std::string bytes;
        if (value_.is_string()) {
            bytes = value_.get<std::string>();
        } else if (has("hex") && value_["hex"].is_string()) {
            try {
                bytes = boost::algorithm::unhex(value_["hex"].get<std::string>());
            } catch (const boost::algorithm::hex_decode_error&) {
                refuse("must hold pairs of hexadecimal digits");
            }
        } else {
            refuse("must be a string");
        }
        if (bytes.find('\0') != std::string::npos) {
            refuse("must not hold a null character");
        }
        return bytes;
    }

    std::uint64_t key() const {
        const std::string digits = text();
        const char* end = digits.data() + digits.size();
        std::uint64_t result = 0;
        if (digits.starts_with("0x")) {
            const auto [stop, failure] = std::from_chars(digits.data() + 2, end, result, 16);
            if (failure == std::errc{} && stop == end) {
                return result;
            }
        }
        refuse("must be 0x and up to 16 hexadecimal digits");
    }

private:
    const FileJson& value_;
    std::string name_;
};

Source read_source(const Field& field) {
    Source source{.path = field["path"].text(),
                  .directory = field.has("directory") ? field["directory"].text() : "",
                  .flags = parse_flags(field["flags"].list(most_words, &Field::text))};
    if (source.path.empty() || source.path.starts_with('-') || source.path.starts_with('@')) {
        field["path"].refuse("must name a file");
    }
    for (const Flag& flag : source.flags) {
        if (!is_harmless(flag)) {
            throw Refusal(fmt::format(
                "it asks for the compiler flag {}, which a schedule may not carry since such flags "
                "can load code",
                shell_command(words_of({flag}))));
        }
    }
    return source;
}

frontend::Leniency read_leniency(const Field& field) {
    frontend::Leniency leniency;
    if (field.has("volatile")) {
        const auto* access =
            std::ranges::find(frontend::volatile_accesses, field["volatile"].text(),
                              [](frontend::VolatileAccess each) { return name_of(each); });
        if (access == frontend::volatile_accesses.end()) {
            field["volatile"].refuse("is no meaning of volatile");
        }
        leniency.volatile_access = *access;
    }
    if (field.has("suppressions")) {
        leniency.suppressions = field["suppressions"].list(most_steps, [](const Field& item) {
            const auto suppression = parse_suppression(item.text());
            if (!suppression) {
                item.refuse("is no suppression");
            }
            return *suppression;
        });
    }
    return leniency;
}

Recipe read_recipe(const Field& field) {
    Recipe recipe{.directory = field["directory"].text(),
                  .sources = field["files"].list(most_words, read_source),
                  .link_flags = {},
                  .entry = field["entry"].text(),
                  .arguments = field["arguments"].list(most_words, &Field::text),
                  .pure_functions = field["pure_functions"].list(most_words, &Field::text)};
    recipe.keeps_idle_values =
        field.has("keeps_idle_values") && field["keeps_idle_values"].boolean();
    recipe.leniency = read_leniency(field);
    if (!recipe.directory.is_absolute()) {
        field["directory"].refuse("must be an absolute path");
    }
    if (recipe.sources.empty()) {
        field["files"].refuse("must not be empty");
    }
    return recipe;
}

SavedViolation read_violation(const Field& field) {
    const auto kind = violation_kind_named(field["kind"].text());
    if (!kind) {
        field["kind"].refuse("is no kind of violation");
    }
    return {*kind, field["file"].text(), field["line"].number(0, any_32_bits)};
}

runtime::Settings read_settings(const Field& field) {
    const auto* model = std::ranges::find(memory_models, field["model"].text(),
                                          [](runtime::MemoryModel each) { return name_of(each); });
    if (model == memory_models.end()) {
        field["model"].refuse("is no memory model");
    }
    return {
        .model = *model,
        .races = field["races"].boolean(),
        .spurious_wakeups = field["spurious_wakeups"].boolean(),
        .weak_cas_failures = field["weak_cas_failures"].boolean(),
        .unroll = field["unroll"].number(1, any_32_bits),
        .ends_at_violation =
            field.has("ends_at_violation") ? field["ends_at_violation"].number(1, any_32_bits) : 0,
        .is_trapped = field.has("trapped") && field["trapped"].boolean(),
        .call_quotas = field.has("call_quotas") ? field["call_quotas"].number(1, any_32_bits) : 0,
        .leaks = field.has("leaks") && field["leaks"].boolean(),
        .reuses_addresses = field.has("reuse_addresses") && field["reuse_addresses"].boolean(),
        .allocation_failures = field.has("allocation_failures")
                                   ? field["allocation_failures"].number(1, any_32_bits)
                                   : 0};
}

void read_ignored_kinds(const Field& field, runtime::Settings& settings) {
    const auto is_checked = [](const Field& item) {
        const auto* found = std::ranges::find(ignorable_kinds, violation_kind_named(item.text()),
                                              &IgnorableKind::kind);
        if (found == ignorable_kinds.end()) {
            item.refuse("is no kind that can be ignored");
        }
        return found->is_checked;
    };
    for (const auto member : field.list(ignorable_kinds.size(), is_checked)) {
        settings.*member = false;
    }
}

runtime::Placement read_placement(const Field& field) {
    const runtime::Placement placement{field["point"].key(), field["address"].key(),
                                       field["size"].number(0, limits::mapping_bytes)};
    if (placement.address == 0 || placement.address + placement.size < placement.address) {
        field["address"].refuse("is outside the address space");
    }
    return placement;
}

runtime::Tables read_tables(const Field& field) {
    const auto bound = [](const Field& item) {
        return runtime::RaisedBound{item["site"].number(1, any_32_bits),
                                    item["bound"].number(1, any_32_bits)};
    };
    return {.placements = field["placements"].list(limits::objects, read_placement),
            .threads = field["threads"].list(limits::threads - 1, &Field::key),
            .raised_bounds = field["raised_bounds"].list(limits::objects, bound)};
}

runtime::Schedule read_schedule(const Field& root) {
    runtime::Schedule schedule;
    schedule.settings = read_settings(root["settings"]);
    if (root["settings"].has("ignored")) {
        read_ignored_kinds(root["settings"]["ignored"], schedule.settings);
    }
    schedule.tables = read_tables(root["tables"]);
    const auto last_thread = static_cast<runtime::ThreadId>(schedule.tables.threads.size());
    schedule.turns = root["turns"].list(most_steps, [&](const Field& item) {
        const bool buffer = item.has("buffer") && item["buffer"].boolean();
        if (buffer && !runtime::has_store_buffers(schedule.settings.model)) {
            item["buffer"].refuse("needs a model with store buffers");
        }
        return runtime::Turn{{item["thread"].number(0, last_thread), buffer},
                             item["steps"].number<std::uint32_t>(1, most_steps)};
    });
    schedule.choices = root["choices"].list(
        most_steps, [](const Field& item) { return item.number(0, any_32_bits); });
    if (root.has("lags")) {
        if (!runtime::keeps_old_stores(schedule.settings.model)) {
            root["lags"].refuse("needs a model with old stores");
        }
        schedule.lags = root["lags"].list(most_steps, [&](const Field& item) {
            return runtime::Lag{item["thread"].number(0, last_thread),
                                item.has("plain") && item["plain"].boolean(),
                                item["access"].number(0, most_steps),
                                item["stores"].number<std::uint32_t>(1, most_steps)};
        });
    }
    if (root.has("inputs")) {
        schedule.inputs = root["inputs"].list(most_steps, [&](const Field& item) {
            return runtime::Input{item["thread"].number(0, last_thread), item["value"].key()};
        });
    }
    return schedule;
}

Outline read_outline(const Field& field) {
    Outline outline;
    outline.actions = field["actions"].list(Outline::longest, [](const Field& item) {
        return Action{item["thread"].number(0, limits::threads - 1), item["function"].text(),
                      item["verb"].text(), item["subject"].text()};
    });
    const auto count = static_cast<std::uint32_t>(outline.actions.size());
    outline.order = field["order"].list(count == 0 ? 0 : Outline::longest, [&](const Field& item) {
        return item.number(0, count - 1);
    });
    return outline;
}

bool is_shallow(const FileJson& value, int levels) {
    return !value.is_structured() ||
           (levels > 0 && std::all_of(value.begin(), value.end(), [&](const FileJson& item) {
                return is_shallow(item, levels - 1);
            }));
}

FileJson parse_document(std::string_view text) {
    FileJson document;
    try {
        document = FileJson::parse(text);
    } catch (const FileJson::parse_error& error) {
        throw Refusal(text.empty() ? "it is empty"
                      : error.byte > text.size()
                          ? "it is truncated"
                          : fmt::format("it is not JSON (see byte {})", error.byte));
    } catch (const FileJson::out_of_range&) {
        throw Refusal("it holds a number that is too large");
    }
    if (!document.contains(marker) || !is_shallow(document, deepest_nesting)) {
        throw Refusal(document.contains("verdict")
                          ? "it is a report, not a schedule; its `schedule` field names one"
                          : "it is not a plait schedule");
    }
    const std::uint32_t version = Field(document, "")[marker].number(1, any_32_bits);
    if (version > format_version) {
        throw Refusal(
            fmt::format("it has format {} and this plait reads format {}; use a newer plait",
                        version, format_version));
    }
    return document;
}

}  // namespace

std::optional<Difference> first_difference(const ScheduleFile& file, const runtime::Trace& trace,
                                           const frontend::SiteTable& sites) {
    // A raised bound that is carried over applies to every loop, also to one that stopped the run.
    const bool may_continue =
        file.violation || (file.stops && !file.schedule.tables.raised_bounds.empty());
    return first_difference(file.outline, may_continue, file.schedule.settings.model, trace, sites);
}

Flags take_unsaveable_flags(Recipe& recipe) {
    Flags taken;
    for (Source& source : recipe.sources) {
        Flags own;
        std::ranges::remove_copy_if(source.flags, std::back_inserter(own), is_harmless);
        std::erase_if(source.flags, std::not_fn(is_harmless));
        // Sources mostly share these flags, whose order can matter.
        if (std::ranges::search(taken, own).empty()) {
            taken.insert(taken.end(), own.begin(), own.end());
        }
    }
    std::ranges::copy(std::exchange(recipe.link_flags, {}), std::back_inserter(taken));
    return taken;
}

std::string serialise(const ScheduleFile& file) {
    const runtime::Schedule& schedule = file.schedule;
    const std::uint64_t version = !file.provenance                     ? 1
                                  : schedule.settings.ignores_sections ? 2
                                                                       : format_version;
    nlohmann::ordered_json document{{marker, version}};
    if (file.violation) {
        document["violation"] = {{"kind", name_of(file.violation->kind)},
                                 {"file", json_of_text(file.violation->file)},
                                 {"line", file.violation->line}};
    }
    if (file.stops) {
        document["stops"] = true;
    }
    document["program"] = json_of_program(file);
    document["settings"] = json_of_settings(schedule.settings);
    document["turns"] = array_of(schedule.turns, json_of_turn);
    document["choices"] = schedule.choices;
    if (!schedule.lags.empty()) {
        document["lags"] = array_of(schedule.lags, json_of_lag);
    }
    if (!schedule.inputs.empty()) {
        document["inputs"] = array_of(schedule.inputs, json_of_input);
    }
    document["tables"] = json_of_tables(schedule.tables);
    document["outline"] = {{"actions", array_of(file.outline.actions, json_of_action)},
                           {"order", file.outline.order}};
    for (const auto& [function, number] : file.cyclic_loops) {
        document["cyclic_loops"].push_back(
            {{"function", json_of_text(function)}, {"number", number}});
    }
    const std::string checksum = checksum_of(document);
    document["checksum"] = checksum;
    return document.dump(2) + "\n";
}

ScheduleFile parse_schedule_file(std::string_view text) {
    FileJson document = parse_document(text);
    const Field root(document, "");
    ScheduleFile file{.fingerprint = root["program"]["fingerprint"].text(),
                      .provenance = std::nullopt,
                      .recipe = read_recipe(root["program"]),
                      .relative_directory = root["program"]["relative_directory"].text(),
                      .violation = std::nullopt,
                      .stops = root.has("stops") && root["stops"].boolean(),
                      .schedule = read_schedule(root),
                      .outline = read_outline(root["outline"])};
    follow_settings(file.recipe.leniency, file.schedule.settings);
    if (root.has("violation")) {
        file.violation = read_violation(root["violation"]);
    }
    if (root.has("cyclic_loops")) {
        file.cyclic_loops = root["cyclic_loops"].list(limits::objects, [](const Field& loop) {
            return LoopName{loop["function"].text(), loop["number"].number(0, any_32_bits)};
        });
    }
    const std::uint32_t version = root[marker].number(1, any_32_bits);
    file.schedule.settings.ignores_sections = version <= 2;
    if (version == 1) {
        file.schedule.settings.library_calls_drain = true;
        file.recipe.keeps_idle_values = true;
        file.recipe.moves_seq_cst_loads = true;
    } else {
        file.provenance = {root["program"]["plait_version"].text(),
                           root["program"]["sources"].text()};
    }
    const std::string checksum = root["checksum"].text();
    document.erase("checksum");
    if (checksum != checksum_of(document) && !is_fuzzed) {
        throw Refusal("it was edited: its checksum does not match; `plait check` makes a new one");
    }
    return file;
}

bool looks_like_schedule(std::string_view text) {
    return text.find(fmt::format("\"{}\":", marker)) != std::string_view::npos;
}

}  // namespace plait::drivers
