#include "frontend/c/function/function.hpp"

#include "frontend/c/attributes.hpp"
#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/aggregates.hpp"
#include "frontend/c/function/allocas.hpp"
#include "frontend/c/function/arithmetic.hpp"
#include "frontend/c/function/atomic_accesses.hpp"
#include "frontend/c/function/atomics.hpp"
#include "frontend/c/function/builtins.hpp"
#include "frontend/c/function/calls.hpp"
#include "frontend/c/function/cleanups.hpp"
#include "frontend/c/function/conditions.hpp"
#include "frontend/c/function/declarations.hpp"
#include "frontend/c/function/initialisers.hpp"
#include "frontend/c/function/inline_assembly.hpp"
#include "frontend/c/function/invoker.hpp"
#include "frontend/c/function/lvalues.hpp"
#include "frontend/c/function/scalars.hpp"
#include "frontend/c/function/sizes.hpp"
#include "frontend/c/function/statements.hpp"
#include "frontend/c/function/unused_values.hpp"
#include "frontend/c/function/variadics.hpp"

namespace plait::frontend {
namespace {

using clang::Expr;
using clang::QualType;

/// Connects the components, and lowers what comes before and after a function's statements.
class FunctionLowering final : private Evaluator {
public:
    FunctionLowering(ProgramLowering& program, const clang::FunctionDecl* declaration,
                     FunctionId id)
        : function_(program, declaration, id) {}

    void lower_body() {
        const auto* body = clang::dyn_cast_or_null<clang::CompoundStmt>(declaration_->getBody());
        if (body == nullptr ||
            (declaration_->isMultiVersion() && !declaration_->isTargetClonesMultiVersion())) {
            builder_.refuse(
                "'" + declaration_->getNameAsString() +
                "' is chosen at load time, which is not modelled; call one version directly");
            return;
        }
        for (const auto* annotation : declaration_->specific_attrs<clang::AnnotateAttr>()) {
            if (llvm::StringRef text = annotation->getAnnotation();
                text.consume_front("plait.stand_in:")) {
                builder_.function().stand_ins.push_back(text.str());
            } else if (text == "plait.annotation") {
                builder_.function().is_annotation = true;
            }
        }
        builder_.function().tolerates_races = is_hidden_from_thread_sanitizer(declaration_);
        builder_.probe(ProbeKind::function);
        const Value result = receive_parameters();
        const bool uses_alloca = function_.survey().uses_alloca();
        if (uses_alloca) {
            allocas_.begin_list();
        }
        statements_.body(body, result);
        if (uses_alloca && function_.ends_its_objects()) {
            allocas_.release();
        }
        function_.scopes().unwind(Scopes::outermost, function_.ends_its_objects());
        builder_.give_back(is_scalar(declaration_->getReturnType()) ? result : word(0));
        function_.scopes().finish();
    }

    void lower_stand_in() {
        Call call{.callee = declaration_,
                  .name = declaration_->getNameAsString(),
                  .result_type = declaration_->getReturnType()};
        if (const auto* prototype = declaration_->getType()->getAs<clang::FunctionProtoType>()) {
            for (const QualType type : prototype->param_types()) {
                call.arguments.push_back({builder_.parameter(layout_.width(type)), type});
            }
        }
        builder_.give_back(invoker_.invoke(call));
    }

private:
    /// Returns a variable for a scalar result, or the address for an aggregate.
    Value receive_parameters() {
        const QualType type = declaration_->getReturnType();
        Value result;
        if (is_aggregate(type)) {
            result = builder_.parameter(address_width);
        } else {
            result = builder_.variable(layout_.width(type));
            builder_.assign(result, constant(result.width, 0));
        }
        for (const clang::ParmVarDecl* parameter : declaration_->parameters()) {
            declarations_.receive(parameter);
        }
        if (declaration_->isVariadic()) {
            variadics_.receive();
        }
        return result;
    }

    Value scalar(const Expr* expression) override { return scalars_.lower(expression); }
    void discard(const Expr* expression) override { unused_values_.discard(expression); }
    Lvalue lvalue(const Expr* expression) override { return lvalues_.lower(expression); }
    Value aggregate(const Expr* expression) override { return aggregates_.lower(expression); }
    void aggregate_into(const Lvalue& target, const Expr* expression) override {
        aggregates_.lower_into(target, expression);
    }
    void statement_expression(const clang::StmtExpr* expression,
                              const std::function<void(const Expr*)>& take_result) override {
        statements_.statement_expression(expression, take_result);
    }

    CurrentFunction function_;
    const clang::FunctionDecl* declaration_ = function_.declaration();
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();

    // Each uses only those above it.
    Sizes sizes_{function_, *this};
    Arithmetic arithmetic_{function_, sizes_};
    Accesses accesses_{function_};
    AtomicAccesses atomic_accesses_{function_, accesses_};
    Variadics variadics_{function_, *this};
    Invoker invoker_{function_, arithmetic_, variadics_};
    Allocas allocas_{function_, *this, invoker_};
    Initialisers initialisers_{function_, *this, sizes_, accesses_};
    Lvalues lvalues_{function_, *this, sizes_, arithmetic_, accesses_, initialisers_};
    WideAggregates wide_aggregates_{function_, *this, accesses_, lvalues_};
    Atomics atomics_{function_,        *this,    arithmetic_,     accesses_,
                     atomic_accesses_, lvalues_, wide_aggregates_};
    Builtins builtins_{function_,  *this,    arithmetic_, accesses_,
                       variadics_, allocas_, lvalues_,    atomics_};
    Calls calls_{function_, *this, accesses_, invoker_, builtins_};
    Conditions conditions_{function_, *this, arithmetic_};
    Aggregates aggregates_{function_,     *this,    sizes_, accesses_,  variadics_,
                           initialisers_, atomics_, calls_, conditions_};
    Scalars scalars_{function_,  *this,    sizes_,   arithmetic_, accesses_,
                     variadics_, lvalues_, atomics_, calls_,      conditions_};
    UnusedValues unused_values_{function_,        *this,  sizes_,     accesses_,
                                atomic_accesses_, calls_, aggregates_};
    Cleanups cleanups_{function_, invoker_};
    Declarations declarations_{function_, sizes_,        arithmetic_, accesses_,
                               cleanups_, initialisers_, lvalues_};
    InlineAssembly assembly_{function_, *this, accesses_, invoker_};
    Statements statements_{function_, *this, conditions_, declarations_, assembly_};
};

}  // namespace

void lower_function(ProgramLowering& program, const clang::FunctionDecl* definition,
                    FunctionId id) {
    FunctionLowering(program, definition, id).lower_body();
}

void lower_stand_in(ProgramLowering& program, const clang::FunctionDecl* declaration,
                    FunctionId id) {
    FunctionLowering(program, declaration, id).lower_stand_in();
}

}  // namespace plait::frontend
