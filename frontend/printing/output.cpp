#include "frontend/printing/output.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include <algorithm>
#include <utility>

namespace plait::frontend {

Output::Output(const Module& module) : module_(module) {
    if (module.has_probes) {
        source_ = "#include \"plait/hooks.h\"\nplait_native __plait_native_probe;\n";
    }
}

void Output::write_text(std::string_view text) {
    source_ += text;
    code_ += text;
}

void Output::write_probe(ProbeId probe) {
    source_ += fmt::format("__plait_native_probe({}, 0, 0); ", probe);
}

void Output::write_break() {
    source_ += fmt::format("_break{}:; ", source_.size());
}

void Output::move_to(Origin origin) {
    const Site& from = module_.origins[position_];
    const Site& to = module_.origins[origin];
    if (to.line == 0 || (to.line == from.line && to.file == from.file)) {
        return;
    }
    source_ += fmt::format("\n#line {}{}\n", to.line,
                           to.file == from.file ? "" : " " + string_literal(to.file));
    position_ = origin;
}

plait_site Output::new_site(Origin origin) {
    if (const auto found = module_.tolerated.find(origin); found != module_.tolerated.end()) {
        tolerated_ += fmt::format("{{{}, {}}}, ", sites_.size(), found->second);
    }
    sites_.push_back(module_.origins[origin]);
    return sites_.size() - 1;
}

plait_site Output::new_site(Origin origin, SiteKind kind) {
    const plait_site site = new_site(origin);
    sites_[site].kind = kind;
    return site;
}

void Output::write_tolerated_sites() {
    const auto tolerates = [](const std::string& native) {
        return native.starts_with("tolerate_");
    };
    if (!tolerated_.empty() || std::ranges::any_of(module_.natives, tolerates)) {
        write("const plait_tolerated_site __plait_tolerated_sites[] = {{{}{{0, 0}}}};\n",
              tolerated_);
    }
}

Program Output::finish() {
    Program program;
    program.source = std::move(source_);
    program.sites = std::move(sites_);
    program.probes = module_.probes;
    for (const Function& function : module_.functions) {
        for (const ProbeId probe : function.uncounted_probes) {
            program.probes[probe].counted = false;
        }
    }
    for (const FunctionId function : module_.addressed) {
        Site& site =
            program.sites.emplace_back(module_.origins[module_.functions[function].origin]);
        site.kind = SiteKind::function;
        site.text = module_.functions[function].name;
    }
    program.fingerprint = llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(code_)), true);
    return program;
}

std::string string_literal(std::string_view bytes) {
    std::string text = "\"";
    for (const char byte : bytes) {
        // A question mark could start a trigraph.
        if (llvm::isPrint(byte) && byte != '"' && byte != '\\' && byte != '?') {
            text += byte;
        } else {
            text += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
        }
    }
    return text + '"';
}

std::string identifier(std::string_view name) {
    std::string text(name);
    std::ranges::replace_if(text, [](char byte) { return !llvm::isAlnum(byte); }, '_');
    return text;
}

std::string function_name(const Module& module, FunctionId function) {
    const Function& named = module.functions[function];
    std::string name = identifier(named.name);
    if (!module.for_debugger) {
        return fmt::format("{}_f{}", name, function);
    }
    // The debugger's script hides the library's frames, and puts the colons back.
    for (std::size_t i = 0; i < name.size(); ++i) {
        name[i] = named.name[i] == ':' ? '$' : name[i];
    }
    return fmt::format("{}{}_f{}", name, module.origins[named.origin].in_library ? "$library" : "",
                       function);
}

unsigned container_width(unsigned width) {
    if (width <= 32) {
        return 32;
    }
    return width <= 64 ? 64 : widest;
}

const char* container(unsigned width) {
    switch (container_width(width)) {
        case 32: return "_u32";
        case 64: return "_u64";
        default: return "_u128";
    }
}

std::string literal(unsigned width, Bits bits) {
    const auto low = static_cast<std::uint64_t>(bits);
    switch (container_width(width)) {
        case 32: return fmt::format("{}u", low);
        case 64: return fmt::format("{}ull", low);
        default:
            return fmt::format("((_u128){}ull << 64 | {}ull)",
                               static_cast<std::uint64_t>(bits >> 64U), low);
    }
}

std::string truncated(const std::string& expression, unsigned width) {
    return width == container_width(width)
               ? expression
               : fmt::format("({}) & {}", expression, literal(width, low_bits(width)));
}

}  // namespace plait::frontend
