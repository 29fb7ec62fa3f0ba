#include "frontend/printing/printer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "frontend/ir/passes.hpp"
#include "frontend/printing/copies.hpp"
#include "frontend/printing/function_printer.hpp"
#include "frontend/printing/output.hpp"
#include "frontend/printing/prelude.hpp"

namespace plait::frontend {
namespace {

/// A function from bits to bits that reads them as their C types and records the application.
void print_pure_function(Output& out, const PureFunction& pure, unsigned number) {
    std::string expression = pure.text;
    if (pure.is_symbol) {
        std::string types;
        std::string names;
        for (std::size_t i = 0; i < pure.parameters.size(); ++i) {
            types += (i == 0 ? "" : ", ") + pure.parameters[i].spelling;
            names += fmt::format("{}a{}", i == 0 ? "" : ", ", i);
        }
        out.write("extern {} _symbol{}({}) __asm__({});\n", pure.result.spelling, number,
                  types.empty() ? "void" : types, string_literal(pure.text));
        expression = fmt::format("_symbol{}({})", number, names);
    }
    out.write("static {} _pure{}(plait_site site, const plait_value* in) {{\n",
              container(pure.result.width), number);
    std::string terms = "0";
    for (std::size_t i = 0; i < pure.parameters.size(); ++i) {
        out.write("    {0} a{1} = (union {{ _u128 bits; {0} value; }}){{in[{1}].bits}}.value;\n",
                  pure.parameters[i].spelling, i);
        terms += fmt::format(" | in[{}].term", i);
    }
    out.write("    union {{ _u128 bits; {} value; }} out = {{0}};\n", pure.result.spelling);
    out.write("    out.value = {};\n", expression);
    out.write("    {} bits = {};\n", container(pure.result.width),
              truncated("out.bits", pure.result.width));
    out.write("    _t = {} ? __plait_apply{}(site, {}, {}, bits, {}, in) : 0;\n", terms,
              pure.may_fault ? "_foreign" : "", number, pure.result.width, pure.parameters.size());
    out.write("    return bits;\n}}\n");
}

void print_globals(Output& out, const Module& module) {
    out.write("static const plait_global _globals[] = {{\n");
    for (const Global& global : module.globals) {
        const std::string_view image(global.image.data(), global.image.find_last_not_of('\0') + 1);
        std::string relocations;
        std::size_t image_size = image.size();
        for (const plait_relocation& relocation : global.relocations) {
            relocations += fmt::format("{{{}, {}}}, ", relocation.offset, relocation.target);
            image_size = std::max<std::size_t>(image_size, relocation.offset + 8);
        }
        out.write("    {{{}, {}, {}, {}, {}, {}, {}, {}}},\n", out.new_site(global.origin),
                  global.flags, global.size, global.alignment,
                  string_literal(std::string_view(global.image).substr(0, image_size)), image_size,
                  relocations.empty() ? "0" : "(const plait_relocation[]){" + relocations + "}",
                  global.relocations.size());
    }
    out.write("    {{0}}}};\nstatic _u64 _global[{}];\n", module.globals.size() + 1);
}

void print_program(Output& out, const Module& module) {
    out.write("static plait_function* const _functions[] = {{");
    for (const FunctionId function : module.addressed) {
        out.write("{}, ", function_name(module, function));
    }
    out.write("0}};\n");
    out.write(
        "const plait_program __plait_program = {{_globals, {}, _global, _functions, {}, {}}};\n",
        module.globals.size(), module.addressed.size(), function_name(module, module.start));
}

}  // namespace

Program print(const Module& module) {
    Output out(module);
    if (module.for_debugger) {
        print_debug_prelude(out, module);
    }
    out.write_text(prelude);
    for (const std::string& native : module.natives) {
        out.write("plait_native __plait_native_{};\n", identifier(native));
    }
    for (unsigned number = 0; number < module.pure_functions.size(); ++number) {
        print_pure_function(out, module.pure_functions[number], number);
    }
    const std::vector<FunctionId> functions = reachable_functions(module);
    Outline outline;
    outline.declarations = out.size();
    for (const FunctionId function : functions) {
        out.write("static plait_function {};\n", function_name(module, function));
    }
    outline.tables = out.size();
    print_globals(out, module);
    print_program(out, module);
    if (module.for_debugger) {
        Copies(out, module).declare_globals();
    }

    std::set<std::string> stand_ins;
    for (const FunctionId function : functions) {
        outline.functions.push_back(out.size());
        print_function(out, module, function);
        stand_ins.insert(module.functions[function].stand_ins.begin(),
                         module.functions[function].stand_ins.end());
    }
    out.write("\n");
    out.write_tolerated_sites();
    Program program = out.finish();
    // A debugger needs one file, for the lines and the copies of globals.
    program.outline = module.for_debugger ? Outline() : std::move(outline);
    program.stand_ins.assign(stand_ins.begin(), stand_ins.end());
    return program;
}

}  // namespace plait::frontend
