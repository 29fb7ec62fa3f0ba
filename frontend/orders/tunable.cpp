// The printed code stays as it is. Macros after the prelude send each order through a table of
// sites, and each statement's probe to the fence that may stand before it:
//
//     _load(7, 4, 1, ...)    becomes    _load(7, 4, _order(7, 0, 1), ...)
//
// The passes have seen the source's orders, and one of them goes by those. So a verdict on a tuned
// program is only a forecast of that on the rewritten source.
#include "frontend/orders/tunable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "frontend/printing/prelude.hpp"

namespace plait::frontend {
namespace {

// The roles are numbered as in OrderRole.
constexpr std::string_view tuning_text = R"(extern char* getenv(const char*);
static const char* _tuning;
__attribute__((constructor)) static void _read_tuning(void) {{ _tuning = getenv("{variable}"); }}
#define _knob(number) (unsigned)(_tuning[number] - '0')
#define _count(site) __plait_native_probe({first_probe} + site, 0, 0)
#define _pass(from_end, number) \
    if (count >= from_end) in[count - from_end].bits = "\0\0\2\3\4\5"[_knob(number)]
static unsigned _order(plait_site site, unsigned role, unsigned order) {{
    if (order == PLAIT_PLAIN) return order;
    _count(site);
    switch (8 * site + role) {{ {orders} }}
    return order;
}}
static void _fence(plait_site site, unsigned order) {{
    if (order != PLAIT_RELAXED) __plait_fence(site, order);
}}
static void _statement(unsigned probe) {{
    __plait_native_probe(probe, 0, 0);
    switch (probe) {{ {fences} }}
}}
static plait_value* _arguments(plait_site site, unsigned count, plait_value* in) {{
    switch (site) {{ {arguments} }}
    return in;
}}
static plait_value* _padded(const char* native, plait_site site, unsigned count, plait_value* in) {{
    const char* family = "__plait_native_padded_";
    while (*family != 0 && *family == *native) ++family, ++native;
    if (*family == 0) in[2].bits = _order(site, count == 4 ? 0 : 2, in[2].bits);
    if (*family == 0 && count == 8) in[6].bits = _order(site, 3, in[6].bits);
    return in;
}}
#define _load(s, n, o, ...) _load(s, n, _order(s, 0, o), __VA_ARGS__)
#define _load_wide(s, n, o, ...) _load_wide(s, n, _order(s, 0, o), __VA_ARGS__)
#define _store(s, n, o, ...) _store(s, n, _order(s, 1, o), __VA_ARGS__)
#define _store_wide(s, n, o, ...) _store_wide(s, n, _order(s, 1, o), __VA_ARGS__)
#define _update(s, n, o, ...) _update(s, n, _order(s, 2, o), __VA_ARGS__)
#define _update_wide(s, n, o, ...) _update_wide(s, n, _order(s, 2, o), __VA_ARGS__)
#define _cas(s, n, o, f, ...) _cas(s, n, _order(s, 2, o), _order(s, 3, f), __VA_ARGS__)
#define _cas_wide(s, n, o, f, ...) _cas_wide(s, n, _order(s, 2, o), _order(s, 3, f), __VA_ARGS__)
#define __plait_fence(s, o) _fence(s, _order(s, 4, o))
#define __plait_native_probe(probe, count, in) _statement(probe)
#define _call(s, r, f, n, in) _call(s, r, f, n, _arguments(s, n, in))
#define _call_native(s, f, n, in) _call_native(s, f, n, _padded(#f, s, n, in))
)";

/// What a use has in common with its sites or probes: the node, or else the place.
using Anchor = std::pair<const void*, SourcePosition>;

Anchor anchor_of(const Site& site, bool is_statement = false) {
    return site.expression != nullptr
               ? Anchor{site.expression, {}}
               : Anchor{nullptr, {site.file, site.line, is_statement ? 0 : site.column}};
}

class Tuner {
public:
    explicit Tuner(Program& program) : program_(program), first_probe_(program.probes.size()) {
        const auto is_function = [](const Site& site) { return site.kind == SiteKind::function; };
        end_of_sites_ = std::ranges::find_if(program.sites, is_function) - program.sites.begin();
        for (unsigned site = 1; site < end_of_sites_; ++site) {
            if (!program.sites[site].in_library) {
                sites_.emplace(anchor_of(program.sites[site]), site);
            }
        }
        for (unsigned probe = 0; probe < first_probe_; ++probe) {
            if (const Probe& each = program.probes[probe]; each.kind == ProbeKind::statement) {
                statements_.emplace(anchor_of(each.site, true), probe);
            }
        }
    }

    void run() {
        Knobs& knobs = program_.knobs;
        for (std::size_t number = 0; number < knobs.all.size(); ++number) {
            for (KnobUse& use : knobs.all[number].uses) {
                connect(use, number, knobs.all[number].rewrite.obstacle.empty());
            }
        }
        for (KnobUse& use : knobs.forwarding) {
            connect(use, 0, false);
        }
        list_others();
        const std::size_t start = program_.source.find(prelude);
        if (start == std::string::npos) {
            throw std::logic_error("a printed program has no prelude");
        }
        program_.outline = {};
        program_.source.insert(
            start + prelude.size(),
            fmt::format(tuning_text, fmt::arg("variable", tuning_variable),
                        fmt::arg("first_probe", first_probe_), fmt::arg("orders", cases(orders_)),
                        fmt::arg("fences", cases(fences_)),
                        fmt::arg("arguments", cases(arguments_))));
        program_.sites.insert(program_.sites.begin() + end_of_sites_, new_sites_.begin(),
                              new_sites_.end());
    }

private:
    using Cases = std::map<unsigned, std::string>;

    static std::string cases(const Cases& bodies) {
        std::string text;
        for (const auto& [label, body] : bodies) {
            text += fmt::format("case {}: {} break;\n", label, body);
        }
        return text;
    }

    void connect(KnobUse& use, std::size_t knob, bool may_turn) {
        if (use.is_vacant) {
            const auto [first, last] = statements_.equal_range(anchor_of(use.site, true));
            for (auto probe = first; probe != last && may_turn; ++probe) {
                use.probes.push_back(probe->second);
                fences_[probe->second] +=
                    fmt::format("_fence({}, _knob({})); ", end_of_sites_ + new_sites_.size(), knob);
                new_sites_.push_back(use.site);
            }
            return;
        }
        const auto [first, last] = sites_.equal_range(anchor_of(use.site));
        for (auto entry = first; entry != last; ++entry) {
            const unsigned site = entry->second;
            use.probes.push_back(first_probe_ + site);
            known_.insert(site);
            if (use.argument != 0 && !use.is_indirect) {
                arguments_[site] += fmt::format("_count({}); ", site);
                arguments_[site] +=
                    may_turn ? fmt::format("_pass({}, {}); ", use.argument, knob) : "";
            } else if (may_turn && !use.is_indirect) {
                orders_[8 * site + static_cast<unsigned>(use.role)] =
                    fmt::format("order = _knob({});", knob);
                if (use.decides_failure) {
                    orders_[8 * site + static_cast<unsigned>(OrderRole::failure)] =
                        fmt::format(R"(order = "\0\1\2\1\2\5"[_knob({})];)", knob);
                }
            }
        }
    }

    void list_others() {
        std::map<SourcePosition, KnobUse> others;
        for (unsigned number = 1; number < end_of_sites_; ++number) {
            const Site& site = program_.sites[number];
            if (!site.in_library && !known_.contains(number) &&
                (site.kind == SiteKind::access || site.kind == SiteKind::other ||
                 site.kind == SiteKind::call)) {
                others.try_emplace(position_of(site), KnobUse{site})
                    .first->second.probes.push_back(first_probe_ + number);
            }
        }
        for (auto& [position, use] : others) {
            program_.knobs.others.push_back(std::move(use));
        }
    }

    Program& program_;
    /// After those of coverage comes one for each site.
    unsigned first_probe_;
    unsigned end_of_sites_ = 0;
    std::multimap<Anchor, unsigned> sites_;
    std::multimap<Anchor, unsigned> statements_;
    std::set<unsigned> known_;
    SiteTable new_sites_;
    Cases orders_;
    Cases fences_;
    Cases arguments_;
};

}  // namespace

void make_tunable(Program& program) {
    Tuner(program).run();
}

}  // namespace plait::frontend
