#include "frontend/ir/ir.hpp"

#include <algorithm>
#include <utility>

namespace plait::frontend {
namespace {

template <class Item>
unsigned find_or_append(std::vector<Item>& items, const Item& item) {
    const auto position = static_cast<unsigned>(std::ranges::find(items, item) - items.begin());
    if (position == items.size()) {
        items.push_back(item);
    }
    return position;
}

}  // namespace

Value Function::add_variable(unsigned width, std::string variable_name) {
    variables.push_back({width, std::move(variable_name)});
    return value_of(variables.size() - 1);
}

BlockId Function::add_block() {
    blocks.emplace_back();
    return blocks.size() - 1;
}

bool Function::contains(LoopId loop, BlockId block) const {
    LoopId around = blocks[block].loop;
    while (around != loop && around != none) {
        around = loops[around].parent;
    }
    return around == loop;
}

bool Function::is_header(BlockId block) const {
    return blocks[block].loop != none && loops[blocks[block].loop].header == block;
}

Value Function::value_of(VariableId variable) const {
    return {Value::Kind::variable, variables[variable].width, variable, 0};
}

void Global::write(std::uint64_t bit_offset, const Value& value) {
    image.resize(std::max<std::size_t>(image.size(), (bit_offset + value.width + 7) / 8));
    for (unsigned bit = 0; bit < value.width; ++bit) {
        char& byte = image[(bit_offset + bit) / 8];
        const unsigned mask = 1U << ((bit_offset + bit) % 8);
        byte = static_cast<char>((value.bits >> bit & 1) != 0 ? byte | mask : byte & ~mask);
    }
    if (value.kind == Value::Kind::global) {
        relocations.push_back({bit_offset / 8, value.id});
    }
}

void Global::clear(std::uint64_t offset, std::uint64_t count) {
    for (auto byte = offset; byte < offset + count && byte < image.size(); ++byte) {
        image[byte] = 0;
    }
    std::erase_if(relocations, [&](const plait_relocation& relocation) {
        return relocation.offset >= offset && relocation.offset < offset + count;
    });
}

Origin Module::add_origin(Site site) {
    origins.push_back(std::move(site));
    return origins.size() - 1;
}

Origin Module::derive_origin(Origin origin, SiteKind kind, std::string text) {
    Site site = origins[origin];
    site.kind = kind;
    site.text = std::move(text);
    return add_origin(std::move(site));
}

ProbeId Module::add_probe(ProbeKind kind, Origin origin) {
    probes.push_back({kind, origins[origin]});
    return probes.size() - 1;
}

FunctionId Module::add_function(std::string name, Origin origin) {
    Function& function = functions.emplace_back();
    function.origin = origin;
    function.too_few_arguments = derive_origin(
        origin, SiteKind::refusal,
        "'" + name + "' is called with too few arguments; call it through its own prototype");
    function.name = std::move(name);
    return functions.size() - 1;
}

GlobalId Module::add_global(Global global) {
    globals.push_back(std::move(global));
    return globals.size() - 1;
}

Value Module::address_of(FunctionId function) {
    return word(PLAIT_FUNCTION_ADDRESS(find_or_append(addressed, function)));
}

unsigned Module::intern(const PureFunction& function) {
    return find_or_append(pure_functions, function);
}

unsigned Module::intern_native(const std::string& name) {
    return find_or_append(natives, name);
}

}  // namespace plait::frontend
