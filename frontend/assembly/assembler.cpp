#include "frontend/assembly/assembler.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSection.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/MC/MCValue.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <array>
#include <functional>
#include <memory>
#include <utility>

namespace plait::frontend::x86 {
namespace {

using llvm::SMLoc;
using llvm::StringRef;

constexpr const char* triple = "x86_64-unknown-linux-gnu";
constexpr unsigned intel_syntax = 1;

const llvm::Target& find_target() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmParser();
    LLVMInitializeX86Disassembler();
    std::string error;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr) {
        throw NotModelled("LLVM has no assembler for x86-64");
    }
    return *target;
}

/// What all statements share.
struct TargetTables {
    const llvm::Target& target = find_target();
    llvm::MCTargetOptions options;
    std::unique_ptr<llvm::MCRegisterInfo> registers{target.createMCRegInfo(triple)};
    std::unique_ptr<llvm::MCAsmInfo> syntax{target.createMCAsmInfo(*registers, triple, options)};
    std::unique_ptr<llvm::MCInstrInfo> opcodes{target.createMCInstrInfo()};
    std::unique_ptr<llvm::MCSubtargetInfo> processor{target.createMCSubtargetInfo(triple, "", "")};
    std::unique_ptr<llvm::MCInstPrinter> printer{target.createMCInstPrinter(
        llvm::Triple(triple), intel_syntax, *syntax, *opcodes, *registers)};
};

/// Collects each section's instructions. Directives that it does not override emit no code.
class Collector final : public llvm::MCStreamer {
public:
    Collector(llvm::MCContext& context, const TargetTables& tables)
        : MCStreamer(context),
          tables_(tables),
          disassembler_(tables.target.createMCDisassembler(*tables.processor, context)) {}

    void emitInstruction(const llvm::MCInst& instruction,
                         const llvm::MCSubtargetInfo& /*processor*/) override {
        add(flushed(current()), instruction);
    }

    void emitLabel(llvm::MCSymbol* symbol, SMLoc location) override {
        MCStreamer::emitLabel(symbol, location);
        MachineInstruction& next = flushed(current()).next;
        if (next.is_locked || next.is_repeated) {
            next.obstacle = "a label stands between a prefix and its instruction";
        }
        next.labels.push_back(symbol->getName().str());
    }

    void emitBytes(StringRef data) override { current().bytes += data; }

    void emitValueImpl(const llvm::MCExpr*, unsigned, SMLoc) override { add_data(); }
    void emitULEB128Value(const llvm::MCExpr*) override { add_data(); }
    void emitSLEB128Value(const llvm::MCExpr*) override { add_data(); }
    void emitFill(const llvm::MCExpr&, uint64_t, SMLoc) override { add_data(); }
    void emitFill(const llvm::MCExpr&, int64_t, int64_t, SMLoc) override { add_data(); }
    void emitValueToAlignment(llvm::Align, int64_t, unsigned, unsigned) override { add_data(); }
    void emitValueToOffset(const llvm::MCExpr*, unsigned char, SMLoc) override { add_data(); }

    void emitAssemblerFlag(llvm::MCAssemblerFlag /*flag*/) override {
        getContext().reportError({}, "only 64-bit code is modelled");
    }

    bool emitSymbolAttribute(llvm::MCSymbol*, llvm::MCSymbolAttr) override { return true; }
    void emitCommonSymbol(llvm::MCSymbol*, uint64_t, llvm::Align) override {}
    void emitZerofill(llvm::MCSection*, llvm::MCSymbol*, uint64_t, llvm::Align, SMLoc) override {}

    void take(Listing& listing) {
        const llvm::MCSectionSubPair own{getContext().getObjectFileInfo()->getTextSection(), 0};
        if (getCurrentSection() != own) {
            getContext().reportError({}, "the statement ends in another section");
        }
        for (auto& [key, section] : sections_) {
            const StringRef name = key.first->getName();
            if (llvm::any_of(std::array{".init", ".preinit", ".fini", ".ctors", ".dtors"},
                             [&](StringRef start) { return name.starts_with(start); })) {
                getContext().reportError({}, "the loader's section " + name + " is not modelled");
            }
            if (key != own) {
                add_obstacle(flushed(section), "the code runs past the end of its section");
                llvm::append_range(listing.instructions, section.instructions);
            }
        }
        Section& section = flushed(sections_[own]);
        if (section.next.is_locked || section.next.is_repeated) {
            add_obstacle(section, "the statement ends with a prefix");
        }
        add_line(section, "nop");
        listing.entry = listing.instructions.size();
        llvm::append_range(listing.instructions, section.instructions);
    }

private:
    struct Section {
        std::vector<MachineInstruction> instructions;
        /// The labels and prefixes so far.
        MachineInstruction next;
        /// From `.byte` and its kin, not yet decoded.
        std::string bytes;
    };

    Section& current() { return sections_[getCurrentSection()]; }

    static void add_line(Section& section, StringRef line) {
        if (decode(line, section.next)) {
            section.instructions.push_back(std::exchange(section.next, {}));
        }
    }

    static void add_obstacle(Section& section, std::string reason) {
        section.next.obstacle = std::move(reason);
        add_line(section, "nop");
    }

    void add_data() { add_obstacle(flushed(current()), "it has data among its instructions"); }

    /// Leaves a number, or a symbol and a number.
    void simplify(llvm::MCOperand& operand, bool is_jump, MachineInstruction& next) {
        llvm::MCValue sum;
        if (!operand.getExpr()->evaluateAsRelocatable(sum, nullptr, nullptr) ||
            sum.getSymB() != nullptr) {
            next.obstacle = "it computes with the addresses of labels";
        } else if (sum.isAbsolute()) {
            operand = llvm::MCOperand::createImm(sum.getConstant());
        } else if (is_jump && sum.getConstant() == 0) {
            next.target = sum.getSymA()->getSymbol().getName();
        } else if (const StringRef name = sum.getSymA()->getSymbol().getName();
                   !operand_of_symbol(name)) {
            next.obstacle = sum.getSymA()->getSymbol().isTemporary()
                                ? "it takes the address of a label"
                                : "it names `" + name.str() + "`, which is none of its operands";
        } else if (sum.getConstant() != 0) {
            operand.setExpr(llvm::MCBinaryExpr::createAdd(
                sum.getSymA(), llvm::MCConstantExpr::create(sum.getConstant(), getContext()),
                getContext()));
        } else {
            operand.setExpr(sum.getSymA());
        }
    }

    void add(Section& section, llvm::MCInst instruction) {
        const auto kinds = tables_.opcodes->get(instruction.getOpcode()).operands();
        const bool is_jump = !kinds.empty() && kinds[0].OperandType == llvm::MCOI::OPERAND_PCREL;
        for (llvm::MCOperand& operand : instruction) {
            if (operand.isExpr()) {
                simplify(operand, is_jump, section.next);
            }
        }
        std::string line;
        llvm::raw_string_ostream stream(line);
        tables_.printer->printInst(&instruction, 0, "", *tables_.processor, stream);
        add_line(section, line);
    }

    Section& flushed(Section& section) {
        const std::string bytes = std::exchange(section.bytes, {});
        for (StringRef rest = bytes; !rest.empty();) {
            llvm::MCInst instruction;
            std::uint64_t size = 1;
            // A prefix at the end belongs to the instruction that follows as text.
            if (rest.front() == '\xf0') {
                add_line(section, "lock");
            } else if (rest == "\xf3") {
                add_line(section, "rep");
            } else if (rest == "\x2e" || rest == "\x3e") {
                add_line(section, "ds");
            } else if (disassembler_->getInstruction(
                           instruction, size, llvm::arrayRefFromStringRef(rest), 0,
                           llvm::nulls()) == llvm::MCDisassembler::Success) {
                add(section, instruction);
            } else {
                add_obstacle(section, "the bytes 0x" + llvm::toHex(rest.take_front(15), true) +
                                          " are no whole instruction");
                break;
            }
            rest = rest.substr(size);
        }
        return section;
    }

    const TargetTables& tables_;
    std::unique_ptr<llvm::MCDisassembler> disassembler_;
    llvm::MapVector<llvm::MCSectionSubPair, Section> sections_;
};

bool reject_directive(llvm::MCAsmParserExtension* parser, StringRef name, SMLoc location) {
    return parser->Error(location, "the directive " + name + " is not modelled");
}

struct Complaints {
    Listing& listing;
    StringRef text;

    void note(const llvm::SMDiagnostic& diagnostic) const {
        if (diagnostic.getKind() != llvm::SourceMgr::DK_Error || !listing.error.empty()) {
            return;
        }
        listing.error = diagnostic.getMessage();
        if (const char* at = diagnostic.getLoc().getPointer();
            std::less_equal()(text.begin(), at) && std::less()(at, text.end())) {
            listing.error_offset = at - text.begin();
        }
    }
};

}  // namespace

Listing assemble(const std::string& text) {
    static const TargetTables tables;
    // Directives for the unwinder need a function around them.
    const StringRef start = ".cfi_startproc\n";
    const std::string whole = start.str() + text + "\n.cfi_endproc\n";
    Listing listing;
    Complaints complaints{listing, StringRef(whole).substr(start.size(), text.size())};

    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(whole), {});
    sources.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                              void* to) { static_cast<Complaints*>(to)->note(diagnostic); },
                           &complaints);
    llvm::MCContext context(llvm::Triple(triple), tables.syntax.get(), tables.registers.get(),
                            tables.processor.get(), &sources, &tables.options);
    context.setDiagnosticHandler(
        [&](const llvm::SMDiagnostic& diagnostic, auto&&...) { complaints.note(diagnostic); });
    context.setUseNamesOnTempLabels(true);
    const std::unique_ptr<llvm::MCObjectFileInfo> sections(
        tables.target.createMCObjectFileInfo(context, false));
    context.setObjectFileInfo(sections.get());

    Collector collector(context, tables);
    // The streamer owns it.
    tables.target.createNullTargetStreamer(collector);
    const std::unique_ptr<llvm::MCAsmParser> parser(
        llvm::createMCAsmParser(sources, context, collector, *tables.syntax));
    const std::unique_ptr<llvm::MCTargetAsmParser> target_parser(tables.target.createMCAsmParser(
        *tables.processor, *parser, *tables.opcodes, tables.options));
    parser->setTargetParser(*target_parser);
    // These would read files, write to the console, or change code that is already there.
    for (const char* name : {".include", ".incbin", ".print", ".reloc", ".end"}) {
        parser->addDirectiveHandler(name, {target_parser.get(), reject_directive});
    }
    if (parser->Run(false, true) && listing.error.empty()) {
        listing.error = "the text cannot be parsed";
    }
    collector.take(listing);
    return listing;
}

}  // namespace plait::frontend::x86
