#include "drivers/compile/compiler_flags.hpp"

#include <clang/Driver/Options.h>
#include <fmt/format.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <memory>

#include "drivers/compile/gcc_flags.hpp"
#include "drivers/system/refusal.hpp"

namespace plait::drivers {
namespace {

namespace table = clang::driver::options;

/// The first flag of some words, as Clang's driver reads it. Aliases are resolved.
class ClangFlag {
public:
    explicit ClangFlag(std::span<const std::string> words) {
        constexpr std::size_t longest_flag = 8;
        std::vector<const char*> pointers;
        for (const std::string& word : words.first(std::min(words.size(), longest_flag))) {
            pointers.push_back(word.c_str());
        }
        const llvm::opt::InputArgList list(pointers.data(), pointers.data() + pointers.size());
        const std::unique_ptr<llvm::opt::Arg> flag = clang::driver::getDriverOptTable().ParseOneArg(
            list, length_, llvm::opt::Visibility(table::ClangOption));
        if (flag == nullptr) {
            throw Refusal(fmt::format("the compiler flag {} needs a value", words.front()));
        }
        option_ = flag->getOption();
        values_.assign(flag->getValues().begin(), flag->getValues().end());
    }

    const llvm::opt::Option& option() const { return option_; }
    const std::vector<std::string>& values() const { return values_; }
    /// In words.
    unsigned length() const { return length_; }

    /// Each may be an option or a group of them.
    bool is_any_of(std::initializer_list<table::ID> ids) const {
        return std::ranges::any_of(ids, [&](table::ID id) { return option_.matches(id); });
    }

private:
    llvm::opt::Option option_{nullptr, nullptr};
    std::vector<std::string> values_;
    unsigned length_ = 0;
};

bool is_link_input(std::string_view word) {
    return !word.starts_with('-') &&
           (word.ends_with(".a") || word.ends_with(".o") || word.ends_with(".so") ||
            word.find(".so.") != std::string_view::npos);
}

/// Of `-Wp,-MD,file,-DX`, Clang takes the first two parts and loses the rest.
FlagUse use_of_preprocessor_flags(const std::vector<std::string>& parts) {
    const auto is_about_dependencies = [](const std::string& part) {
        return part.starts_with("-M");
    };
    if (parts.empty() || !is_about_dependencies(parts.front())) {
        return FlagUse::front_end;
    }
    const bool has_other_flag = std::ranges::any_of(parts, [&](const std::string& part) {
        return part.starts_with('-') && !is_about_dependencies(part);
    });
    return has_other_flag ? FlagUse::unsupported : FlagUse::none;
}

}  // namespace

Flag take_flag(std::span<const std::string>& words) {
    // What follows is read as flags, which loses none: a file's name is no flag anyway.
    if (words.front() == "--") {
        words = words.subspan(1);
        return {"--"};
    }
    const ClangFlag parsed(words);
    const std::span<const std::string> own = words.first(parsed.length());
    words = words.subspan(parsed.length());
    if (parsed.option().getKind() == llvm::opt::Option::JoinedOrSeparateClass) {
        return {parsed.option().getPrefixedName().str(), parsed.values()};
    }
    return {own.front(), {own.begin() + 1, own.end()}};
}

Flags parse_flags(std::span<const std::string> words) {
    Flags flags;
    while (!words.empty()) {
        flags.push_back(take_flag(words));
    }
    return flags;
}

std::vector<std::string> words_of(const Flags& flags) {
    std::vector<std::string> words;
    for (const auto& [name, values] : flags) {
        const bool is_usually_joined =
            name == "-D" || name == "-U" || name == "-I" || name == "-l" || name == "-L";
        words.push_back(name);
        if (is_usually_joined && values.size() == 1 && !values.front().empty()) {
            words.back() += values.front();
        } else {
            words.insert(words.end(), values.begin(), values.end());
        }
    }
    return words;
}

std::vector<std::string> expand_response_files(std::span<const std::string> words,
                                               const std::filesystem::path& directory) {
    llvm::SmallVector<const char*> pointers;
    for (const std::string& word : words) {
        pointers.push_back(word.c_str());
    }
    const std::string folder = std::filesystem::absolute(directory);
    llvm::BumpPtrAllocator storage;
    llvm::cl::ExpansionContext expansion(storage, llvm::cl::TokenizeGNUCommandLine);
    if (llvm::Error failure = expansion.setCurrentDir(folder).expandResponseFiles(pointers)) {
        throw Refusal("cannot read a file of compiler flags: " + toString(std::move(failure)));
    }
    std::vector<std::string> expanded(pointers.begin(), pointers.end());
    // LLVM leaves the word as it is if the file does not exist.
    for (const Flag& flag : parse_flags(expanded)) {
        if (flag.name.starts_with('@')) {
            throw Refusal(fmt::format(
                "the file of compiler flags {} does not exist; if the build makes it, build first",
                (directory / flag.name.substr(1)).lexically_normal().string()));
        }
    }
    return expanded;
}

bool is_common_flag(const std::string& word) {
    // Clang's long aliases could be taken for plait's own options, and `-unroll` for `-u nroll`.
    if (word.starts_with("--") || word.starts_with("-u")) {
        return word == "-u";
    }
    std::vector<std::string> words(4);
    words.front() = word;
    return ClangFlag(words).is_any_of({table::OPT_D, table::OPT_U, table::OPT_I, table::OPT_isystem,
                                       table::OPT_iquote, table::OPT_include, table::OPT_std_EQ,
                                       table::OPT_l, table::OPT_L, table::OPT_Wl_COMMA,
                                       table::OPT_pthread});
}

FlagUse use_of(const Flag& flag) {
    if (flag.name.starts_with('@')) {
        return FlagUse::front_end;
    }
    if (!flag.name.starts_with('-')) {
        return is_link_input(flag.name) ? FlagUse::linker : FlagUse::file;
    }
    const ClangFlag parsed(words_of({flag}));
    if (parsed.is_any_of({table::OPT_l, table::OPT_L, table::OPT_Xlinker, table::OPT_Wl_COMMA,
                          table::OPT_rpath, table::OPT_e, table::OPT_T})) {
        return FlagUse::linker;
    }
    if (parsed.is_any_of({table::OPT_u})) {
        return FlagUse::required_symbol;
    }
    if (parsed.is_any_of({table::OPT_Wp_COMMA})) {
        return use_of_preprocessor_flags(parsed.values());
    }
    // Clang accepts these two, and goes on as without them.
    if (parsed.is_any_of({table::OPT_fsingle_precision_constant, table::OPT_funsigned_bitfields})) {
        return FlagUse::unsupported;
    }
    // This one too, but it concerns only floating-point traps; Clang's warning is enough.
    if (parsed.is_any_of({table::OPT_fsignaling_nans})) {
        return FlagUse::front_end;
    }
    if (parsed.is_any_of({table::OPT_UNKNOWN}) || parsed.option().hasFlag(table::Unsupported)) {
        return is_inert_gcc_flag(flag.name) ? FlagUse::none : FlagUse::unsupported;
    }
    const bool names_output =
        parsed.is_any_of({table::OPT_o, table::OPT_Action_Group, table::OPT_M_Group,
                          table::OPT__DASH_DASH, table::OPT_INPUT, table::OPT_z});
    // Clang knows these, but warns of them or rejects what GCC takes.
    const bool only_makes_code = parsed.is_any_of(
        {table::OPT_clang_ignored_gcc_optimization_f_Group, table::OPT_flto_EQ,
         table::OPT_fprofile_use, table::OPT_fprofile_use_EQ, table::OPT_fdiagnostics_format_EQ,
         table::OPT_mrecord_mcount, table::OPT_mnop_mcount});
    return names_output || only_makes_code ? FlagUse::none : FlagUse::front_end;
}

Flags with_absolute_paths(Flags flags) {
    for (Flag& flag : flags) {
        if (is_link_input(flag.name)) {
            flag.name = std::filesystem::absolute(flag.name);
            continue;
        }
        // What `-include` does not find here, it looks for on the include path.
        std::error_code missing;
        if (flag.values.size() == 1 && std::filesystem::exists(flag.values.front(), missing) &&
            ClangFlag(words_of({flag}))
                .is_any_of({table::OPT_I, table::OPT_isystem, table::OPT_iquote,
                            table::OPT_idirafter, table::OPT_include, table::OPT_imacros,
                            table::OPT_include_pch, table::OPT_isysroot, table::OPT__sysroot_EQ,
                            table::OPT_L})) {
            flag.values.front() = std::filesystem::absolute(flag.values.front());
        }
    }
    return flags;
}

}  // namespace plait::drivers
