#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <tuple>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/cxx/source/types.hpp"
#include "frontend/cxx/symbol_table.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend::cxx {

/// Whose code it is. Reports treat the standard library's headers like plait's own models.
enum class Zone : std::uint8_t { user, system, standard };

/// Makes the sites of instructions, functions and variables. Inlined code is at its caller's line.
class Sites {
public:
    Sites(Module& module, const SymbolTable& symbols, const std::filesystem::path& library);

    Zone zone_of(const llvm::Function& function);

    /// Notes what the source says of each access and call. It must come before any rewriting.
    void describe(llvm::Function& function);

    Origin of_function(const llvm::Function& function);
    Origin of_global(const llvm::GlobalVariable& global);
    /// The location may be null.
    Origin at(const llvm::Function& function, const llvm::DILocation* location);
    Origin of_local(const llvm::Instruction& local, const llvm::DILocation* location);
    Origin of_variable(const llvm::Function& function, const llvm::DILocalVariable& variable);
    Origin of_access(const llvm::Instruction& access, const llvm::DILocation* location,
                     const llvm::Type* type);
    Origin of_call(const llvm::Instruction& call, const llvm::DILocation* location,
                   const std::string& callee);

private:
    /// Of a call, these are those of its first argument's memory.
    struct Description {
        std::string text;
        std::optional<ValueFormat> format;
        std::shared_ptr<const Operands> access;
        std::shared_ptr<const Operands> call;
        bool is_implicit = false;
    };
    /// A macro puts several calls at one position.
    using CallKey = std::tuple<const llvm::DIScope*, unsigned, unsigned, const llvm::DISubprogram*>;

    struct File {
        std::string name;
        Zone zone = Zone::user;
    };

    const File& file_of(const llvm::Module& module, const llvm::DIFile* file);
    Site site_in(const llvm::Module& module, const llvm::DIFile* file, unsigned line);
    Site site_at(const llvm::Function& function, const llvm::DILocation* location);
    Route route_to(const llvm::Value* address);
    Description describe_memory(const llvm::Value* address, std::uint64_t size);
    std::shared_ptr<const Operands> describe_call(const llvm::CallBase& call);
    const Description* description_of(const llvm::Instruction& instruction,
                                      const llvm::DILocation* location) const;
    void name_object(Site& site, const llvm::DIVariable& variable);

    Module& module_;
    const SymbolTable& symbols_;
    std::string library_;
    Shapes shapes_;
    std::map<const llvm::DIFile*, File> files_;
    std::map<const llvm::Function*, std::string> names_;
    std::deque<Description> descriptions_;
    std::map<CallKey, const Description*> calls_;
};

}  // namespace plait::frontend::cxx
