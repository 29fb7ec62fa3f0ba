#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/c/clang_ast.hpp"
#include "frontend/c/program.hpp"
#include "frontend/c/scopes.hpp"
#include "frontend/c/survey.hpp"
#include "frontend/c/types.hpp"
#include "frontend/ir/builder.hpp"

namespace plait::frontend {

/// What an lvalue designates.
struct Place {
    clang::QualType type;
    /// The address, which for a bit-field is its record's; or a register's variable.
    Value location;
    /// For a register: the one-bit variable that says whether it has been assigned.
    std::optional<Value> defined = {};
    const clang::FieldDecl* bit_field = nullptr;
    /// What an access is reported as: this expression if there is one, else `origin`.
    const clang::Expr* source = nullptr;
    Origin origin = 0;

    [[nodiscard]] bool is_register() const { return defined.has_value(); }
};

/// A scalar, or the address of an aggregate.
struct Operand {
    Value value;
    clang::QualType type;
};

/// The message, if calling a function of this name is an assertion failure.
std::optional<std::string> failure_message(const std::string& name);

/// Lowers one function. Each group of members has its own source file.
class FunctionLowering {
public:
    FunctionLowering(ProgramLowering& program, const clang::FunctionDecl* declaration,
                     FunctionId id);

    void lower_body();
    /// For a function without a definition whose address is taken.
    void lower_stand_in();

private:
    using Expr = clang::Expr;
    using QualType = clang::QualType;
    using Stmt = clang::Stmt;

    // statements.cpp
    void move_to(clang::SourceLocation location, SiteKind kind = SiteKind::other,
                 std::string text = {});
    /// Refuses when a run gets here, and returns a stand-in for the value.
    Value refuse(const Stmt* where, const std::string& reason);
    Value refuse_construct(const Stmt* where);
    void receive_parameters();
    Scopes::Id open_block(const Stmt* statement);
    void full_expression(const std::function<void()>& lower);
    void full_condition(const Expr* expression, BlockId if_true, BlockId if_false);
    void statement(const Stmt* statement);
    void block(const Stmt* statement);
    void if_statement(const clang::IfStmt* statement);
    void loop(const Stmt* statement, const Expr* test_before, const Stmt* body, const Expr* step,
              const Expr* test_after);
    void switch_statement(const clang::SwitchStmt* statement);
    void return_statement(const clang::ReturnStmt* statement);
    void computed_goto(const clang::IndirectGotoStmt* statement);
    Scopes::Target label_target(const clang::LabelDecl* label);
    void statement_expression(const clang::StmtExpr* expression,
                              const std::function<void(const Expr*)>& take_result);

    // objects.cpp
    void declare(const clang::Decl* declaration);
    Place create_variable(const clang::VarDecl* variable);
    void capture_sizes(QualType type);
    Value size_of(QualType type);
    Place temporary(const Expr* source,
                    Scopes::Lifetime lifetime = Scopes::Lifetime::full_expression);
    Place place(const Expr* expression);
    Place named_place(const clang::DeclRefExpr* reference);
    Value element_address(const Expr* element, const Operand& array, const Operand& index);
    void check_index(const clang::ArraySubscriptExpr* element, const Operand& index,
                     bool may_pass_end);
    Place member_place(const clang::MemberExpr* member);
    /// What `pointer` points to, reported as `x` for `&x` and as `*p` for `p`.
    Place pointee(const Expr* pointer);
    Value address_of(const Place& place);
    void move_to(const Place& place);
    Value load(const Place& place);
    /// A read whose value is dropped. It can race, but the bits need not be defined.
    void read_in_vain(const Place& place);
    /// Returns the value as stored, which a bit-field may have cut.
    Value store(const Place& place, Value value);
    void initialise(const Place& target, const Expr* initialiser);
    void initialise_part(const Place& part, const Expr* value);
    /// Evaluates into an object that nothing else refers to yet.
    void aggregate_into(const Place& target, const Expr* expression);
    /// Evaluates, and returns where the value can be read for now.
    Value aggregate(const Expr* expression);
    Value assign_aggregate(const clang::BinaryOperator* assignment);

    // expressions.cpp
    Value scalar(const Expr* expression);
    void discard(const Expr* expression);
    Value truth(Operand operand);
    void condition(const Expr* expression, BlockId if_true, BlockId if_false);
    void conditional(const clang::AbstractConditionalOperator* expression,
                     const std::function<void(const Expr*)>& take_arm);
    /// Runs `lower` with a function that lowers an expression as the result, wherever it calls it.
    Value joined(const Expr* expression,
                 const std::function<void(const std::function<void(const Expr*)>&)>& lower);
    Value cast(const clang::CastExpr* expression);
    Value convert(Operand operand, QualType type);
    Value apply(const std::string& text, bool is_symbol, const std::vector<Operand>& operands,
                const NativeType& result);
    Value unary(const clang::UnaryOperator* expression);
    Value binary(const clang::BinaryOperator* expression);
    Value logical(const clang::BinaryOperator* expression);
    Value arithmetic(clang::BinaryOperatorKind op, Operand left, Operand right);
    Value pointer_arithmetic(clang::BinaryOperatorKind op, Operand left, Operand right);
    Value scaled(Operand index, QualType pointer);
    /// `lvalue op= right`, computed in the type `computation`.
    Value modify(const Expr* lvalue, clang::BinaryOperatorKind op, Operand right,
                 QualType computation, bool gives_old);
    Value make_complex(const Expr* real, const Expr* imaginary);
    Value size_or_offset(const Expr* expression);

    // calls.cpp
    struct Call {
        /// Null for a call through `pointer`.
        const clang::FunctionDecl* callee = nullptr;
        std::string name = {};
        Value pointer = {};
        const clang::FunctionType* type = nullptr;
        std::vector<Operand> arguments = {};
        QualType result_type = {};
        /// Where an aggregate result goes.
        std::optional<Value> result_address = {};
    };
    Value call(const clang::CallExpr* expression, std::optional<Value> result_address = {});
    Operand argument(const Expr* expression);
    Value invoke(const Call& call);
    Value invoke_instrumented(const Call& call, const clang::FunctionDecl* definition);
    Value invoke_undefined(const Call& call);
    Value invoke_pure(const Call& call, const std::string& symbol);
    Value call_model(const std::string& name, std::vector<Value> arguments, unsigned width);
    Value pack_variadic(llvm::ArrayRef<Operand> arguments);
    /// Returns the address of the next variadic argument.
    Value next_variadic(const clang::VAArgExpr* expression);
    std::optional<Value> builtin(const clang::CallExpr* expression, llvm::StringRef name);
    std::optional<Value> stack_builtin(const clang::CallExpr* expression, llvm::StringRef name);
    std::optional<Value> integer_builtin(const clang::CallExpr* expression, llvm::StringRef name);
    std::optional<Value> floating_builtin(const clang::CallExpr* expression, llvm::StringRef name);

    // atomics.cpp
    enum class Access : std::uint8_t { load, store, other };
    /// Lowers `access` once for each order that `order` can be.
    Value with_order(Value order, Access kind, unsigned width,
                     const std::function<Value(plait_order)>& access);
    /// The width of an atomic access to `object`; refuses if it is too large.
    unsigned atomic_width(const Place& object);
    /// The bits of an atomic object that must be initialised, unless that is all of them.
    std::optional<Value> partial_mask(const Place& object, unsigned width);
    /// The accesses that read an atomic object, which may have padding.
    Value load_atomically(const Place& object, unsigned width, plait_order order);
    Value exchange(const Place& object, Value bits, plait_order order);
    Builder::Exchange compare_exchange(const Place& object, Value expected, Value desired,
                                       plait_order order, plait_order failure_order, bool weak);
    Value read_bits(const Place& place, unsigned width);
    void write_bits(const Place& place, Value bits);
    Value value_bits(const Expr* expression, unsigned width);
    /// The result is the object's bits, also for an aggregate.
    Value atomic(const clang::AtomicExpr* expression);
    Value atomic_compare_exchange(const clang::AtomicExpr* expression, const Place& object);
    Value fetch_and_modify(const Place& object, llvm::StringRef name, Value operand,
                           plait_order order);
    std::optional<Value> atomic_builtin(const clang::CallExpr* expression, llvm::StringRef name);
    std::optional<Value> sync_builtin(const clang::CallExpr* expression, llvm::StringRef name);
    void assembly(const clang::GCCAsmStmt* statement);

    ProgramLowering& program_;
    const clang::FunctionDecl* declaration_;
    const clang::ASTContext& context_;
    Layout layout_;
    Survey survey_;
    Builder builder_;
    Scopes scopes_;

    std::map<const clang::Decl*, Place> locals_;
    std::map<const Expr*, Value> array_lengths_;
    std::map<const clang::OpaqueValueExpr*, Value> opaque_values_;
    std::map<const clang::LabelDecl*, Scopes::Target> labels_;
    std::map<const Stmt*, BlockId> cases_;
    std::vector<Scopes::Target> break_targets_;
    std::vector<Scopes::Target> continue_targets_;
    Scopes::Target return_target_ = 0;
    /// A variable for a scalar result, or the address for an aggregate.
    Value result_;
    Value variadic_arguments_;
    Value alloca_list_;
    /// The operand of the latest `&`, and the latest pointer that an atomic operation goes through.
    const Expr* addressed_ = nullptr;
    const Expr* followed_ = nullptr;
};

}  // namespace plait::frontend
