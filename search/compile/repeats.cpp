#include "search/compile/program.hpp"

namespace plait::search {

namespace {

/// The steps that every path goes through and no stutter leads back across, and where a thread can
/// pause or begins to wait.
std::vector<StepId> find_cuts(const ThreadClass& thread_class) {
    const Code& code = thread_class.code;
    std::vector<StepId> cuts;
    StepId furthest = 0;
    std::uint32_t transaction = none;
    for (StepId id = 0; id < code.blocks.size(); ++id) {
        const Block& block = code.blocks[id];
        const bool may_pause = (block.pauses && block.transaction != transaction) ||
                               (block.transaction != none && thread_class.begins_wait(id));
        if (may_pause && furthest == id && thread_class.floor[id] == id) {
            cuts.push_back(id);
        }
        transaction = block.transaction != none ? block.transaction : transaction;
        for (const Exit& exit : block.exits.of(code.exits)) {
            furthest = std::max(furthest, exit.target);
        }
    }
    return cuts;
}

/// Spells the code between two cuts with steps counted from the first, and registers in the order
/// in which they are live there or get set. Stretches that are spelled alike do the same.
class Speller {
public:
    explicit Speller(const ThreadClass& thread_class)
        : class_(thread_class),
          code_(thread_class.code),
          names_(thread_class.code.initial.size()) {}

    Words spell(StepId first, StepId end) {
        words_.clear();
        first_ = first;
        first_name_ = latest_name_;
        for (const Register each : class_.live[first].of(class_.live_registers)) {
            define(each);
        }
        add_live_registers(first);
        for (StepId id = first; id < end; ++id) {
            add_block(code_.blocks[id]);
        }
        words_.push_back(code_.blocks[end].transaction - code_.blocks[first].transaction);
        add_live_registers(end);
        return words_;
    }

private:
    void add(std::initializer_list<Word> words) { words_.insert(words_.end(), words); }

    /// A register that is neither live nor set here is used only by instructions that don't matter.
    void use(Register each) {
        const bool is_fixed = code_.is_constant[each] || each <= code_.private_cells;
        words_.push_back(is_fixed                     ? 2 * Word{each} + 1
                         : names_[each] > first_name_ ? 2 * (names_[each] - first_name_)
                                                      : 0);
    }

    void define(Register each) {
        names_[each] = names_[each] > first_name_ ? names_[each] : ++latest_name_;
        use(each);
    }

    void add_live_registers(StepId cut) {
        for (const Register each : class_.live[cut].of(class_.live_registers)) {
            use(each);
        }
    }

    void add_instruction(const Instruction& instruction) {
        // These take part in the static order, which must be the same for all laps.
        const Opcode opcode = instruction.opcode;
        const bool is_unique = opcode == Opcode::arrive || opcode == Opcode::leave ||
                               group_of(opcode) == OpcodeGroup::thread;
        add({static_cast<Word>(opcode) << 24 | static_cast<Word>(instruction.op) << 16 |
                 Word{instruction.width} << 8 | instruction.operand_width,
             instruction.target, instruction.amount, is_unique ? instruction.step : none});
        for (const Register source : instruction.from) {
            use(source);
        }
        define(instruction.to);
    }

    void add_block(const Block& block) {
        const auto from = [](std::uint32_t origin, std::uint32_t value) {
            return value != none ? value - origin : none;
        };
        add({static_cast<Word>(block.kind), block.pauses, block.only_races, block.is_race,
             from(code_.blocks[first_].transaction, block.transaction),
             from(first_, block.iteration)});
        for (const Range range :
             {block.instructions, block.exits, block.guards, block.sides, block.marks}) {
            words_.push_back(range.end - range.first);
        }
        for (const Instruction& instruction : block.instructions.of(code_.instructions)) {
            add_instruction(instruction);
        }
        use(block.selector);
        for (const Exit& exit : block.exits.of(code_.exits)) {
            add({exit.value, exit.target - first_, exit.arguments.end - exit.arguments.first});
            for (const auto& [parameter, argument] : exit.arguments.of(code_.arguments)) {
                use(argument);
                define(parameter);
            }
        }
        for (const RaceSide& side : block.sides.of(code_.sides)) {
            add({side.goal, side.step - first_, side.writes, side.plain});
        }
        std::ranges::copy(block.guards.of(code_.guards), std::back_inserter(words_));
        std::ranges::copy(block.marks.of(code_.marks), std::back_inserter(words_));
    }

    const ThreadClass& class_;
    const Code& code_;
    /// By register. Names up to `first_name_` are from earlier stretches.
    std::vector<Word> names_;
    Word first_name_ = 0;
    Word latest_name_ = 0;
    StepId first_ = 0;
    std::vector<Word> words_;
};

}  // namespace

std::vector<Repeat> find_repeats(const ThreadClass& thread_class) {
    constexpr std::size_t most_stretches_in_lap = 256;
    const std::vector<StepId> cuts = find_cuts(thread_class);
    Speller speller(thread_class);
    WordSet spellings;
    std::vector<std::uint32_t> text;
    for (std::size_t index = 0; index + 1 < cuts.size(); ++index) {
        text.push_back(spellings.insert(speller.spell(cuts[index], cuts[index + 1])));
    }
    std::vector<Repeat> repeats;
    for (auto start = text.begin(); start != text.end();) {
        const std::ptrdiff_t longest =
            std::min<std::ptrdiff_t>(most_stretches_in_lap, (text.end() - start) / 2);
        std::ptrdiff_t period = 1;
        std::ptrdiff_t laps = 1;
        for (std::ptrdiff_t length = 1; length <= longest; ++length) {
            const auto end = std::mismatch(start + length, text.end(), start).first;
            if (const auto whole = (end - start) / length;
                whole > 1 && whole * length > laps * period) {
                period = length;
                laps = whole;
            }
        }
        if (const auto cut = cuts.begin() + (start - text.begin()); laps > 1) {
            repeats.push_back({cut[0], cut[period] - cut[0], static_cast<std::uint32_t>(laps)});
        }
        start += laps * period;
    }
    return repeats;
}

}  // namespace plait::search
