//! The state of one compilation, and how it reports faults.

use crate::decl::Signature;
use crate::flow::Labels;
use crate::linkage::Linkage;
use crate::refusals::Refusals;
use crate::scope::{FileScope, Locals};
use crate::stmt::{CommentCursor, Enclosing};
use crate::types::{Ty, TypeTable};
use crate::{BuildOptions, Dialect, Options, host, library, limits};
use clport_ir::{Arena, Block, Expr, Function, FunctionId, GlobalId, Module, TypeId, VarId};
use clport_source::{Code, Diagnostic, Sources, Span};
use clport_syntax::ast::Name;
use rustc_hash::{FxHashMap, FxHashSet};

pub const ASK_FOR_OPENCL_3: &str =
    "build with `-cl-std=CL3.0`; in a job, that is `options = \"-cl-std=CL3.0\"`";

/// A fault that has been reported. Lowering goes on with the next statement or declarator.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

pub type Lowered<T> = Result<T, Failed>;

pub struct Context<'a> {
    pub module: &'a mut Module,
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub linkage: Linkage,
    pub host: host::State,
    pub diagnostics: Vec<Diagnostic>,
    /// The warnings that a result may differ from a driver's, which `-w` does not hide.
    pub caveats: Vec<Diagnostic>,
    pub refusals: Refusals,
    pub error_count: usize,
    warning_count: usize,
    /// The parser dropped text, so what seems to be missing may have been there.
    pub has_syntax_errors: bool,
    pub has_double_literal: bool,
    pub skipped_names: FxHashSet<Name>,
    pub types: TypeTable,
    pub signatures: Arena<Signature>,
    /// The user's source is `None`; the others are the library's files.
    pub files: FxHashMap<Option<usize>, FileScope>,
    pub library_functions: FxHashMap<String, FunctionId>,
    pub strings: FxHashMap<Vec<u8>, GlobalId>,
    implied_values: u64,
    pub initialized_bytes: u64,
    pub table_depths: FxHashMap<GlobalId, u32>,
    /// The variables of the program that are not `const`, so that their first values are no constants.
    pub writable: FxHashSet<GlobalId>,
    pub body: Body,
}

/// The function being lowered. At file scope, a scratch one stands in.
pub struct Body {
    pub function: Function,
    pub library_file: Option<usize>,
    pub is_kernel: bool,
    /// Its signature had an error, so nothing is known of its result.
    pub is_orphan: bool,
    pub result: Ty,
    /// It spells a type with `double` lanes, so its `double` constants are no accident.
    pub names_double: bool,
    /// A product may be fused with the sum that it goes into.
    pub may_contract: bool,
    /// Where statements are emitted.
    pub block: Block,
    /// Declarations that no jump may skip.
    pub prologue: Block,
    pub locals: Locals,
    /// The values of the `const` variables that have constant ones.
    pub constants: FxHashMap<VarId, Expr>,
    pub address_taken: FxHashSet<VarId>,
    /// Set once a variable may be used outside the block that declares it. It holds those that
    /// may be so used through a pointer.
    pub outliving: Option<FxHashSet<VarId>>,
    pub labels: Labels,
    pub enclosing: Vec<Enclosing>,
    pub comments: CommentCursor,
}

impl Body {
    pub fn new(library_file: Option<usize>) -> Self {
        Body {
            function: Function::new("", TypeId::VOID),
            library_file,
            is_kernel: false,
            is_orphan: false,
            result: Ty::Void,
            names_double: false,
            may_contract: true,
            block: Block::new(),
            prologue: Block::new(),
            locals: Locals::default(),
            constants: FxHashMap::default(),
            address_taken: FxHashSet::default(),
            outliving: None,
            labels: Labels::default(),
            enclosing: Vec::new(),
            comments: CommentCursor::default(),
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(module: &'a mut Module, options: &'a Options, sources: &'a Sources) -> Self {
        // Not the other helpers, which a back end may have fitted to their callers.
        let is_linked = |it: &Function| it.library && crate::library::defines(&it.name);
        let linked = module.functions.iter().filter(|(_, function)| is_linked(function));
        Context {
            library_functions: linked.map(|(id, function)| (function.name.clone(), id)).collect(),
            module,
            sources,
            options,
            linkage: Linkage::default(),
            host: host::State::default(),
            diagnostics: Vec::new(),
            caveats: Vec::new(),
            refusals: Refusals::default(),
            error_count: 0,
            warning_count: 0,
            has_syntax_errors: false,
            has_double_literal: false,
            skipped_names: FxHashSet::default(),
            types: TypeTable::default(),
            signatures: Arena::default(),
            files: FxHashMap::default(),
            strings: FxHashMap::default(),
            implied_values: 0,
            initialized_bytes: 0,
            table_depths: FxHashMap::default(),
            writable: FxHashSet::default(),
            body: Body::new(None),
        }
    }

    /// Runs `lower` in another function, and comes back to this one.
    pub fn within<T>(&mut self, body: Body, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.body, body);
        let result = lower(self);
        self.body = outer;
        result
    }

    pub fn in_library(&self) -> bool {
        self.body.library_file.is_some()
    }

    pub fn is_host(&self) -> bool {
        self.options.build.dialect == Dialect::Host
    }

    /// Whether the user gave this option, and it is the user's code that is being lowered.
    pub fn has_option(&self, option: impl FnOnce(&BuildOptions) -> bool) -> bool {
        !self.in_library() && option(&self.options.build)
    }

    /// `-cl-std` asked for OpenCL C 2.0 or later.
    pub fn is_opencl_2(&self) -> bool {
        self.has_option(|options| options.standard >= Some(200))
    }

    /// Refuses `what`, a part of OpenCL C 2.0, under an earlier version, as a driver does.
    pub fn require_opencl_2(&mut self, what: &str, span: Span) -> Lowered<()> {
        if self.is_opencl_2() || self.in_library() {
            return Ok(());
        }
        let message = format!("{what} needs OpenCL C 2.0 or later");
        Err(self
            .fail(Diagnostic::error(Code::Unsupported, message).at(span).hint(ASK_FOR_OPENCL_3)))
    }

    /// Reports an error.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Failed {
        self.error_count += 1;
        match self.body.library_file {
            _ if self.error_count == limits::DIAGNOSTICS + 1 => {
                let message = format!("only the first {} errors are shown", limits::DIAGNOSTICS);
                let last = diagnostic.span().unwrap_or(Span::NONE);
                self.diagnostics.push(Diagnostic::note(Code::Limit, message).at(last));
            }
            _ if self.is_silent() => {}
            Some(file) => self.diagnostics.push(library::own_fault(
                file,
                &self.body.function.name,
                &diagnostic,
            )),
            None => self.diagnostics.push(diagnostic),
        }
        Failed
    }

    /// Reports an error that needs no more than its message.
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Failed {
        self.fail(Diagnostic::error(code, message).at(span))
    }

    pub fn type_error(&mut self, span: Span, message: impl Into<String>) -> Failed {
        self.error(Code::Type, span, message)
    }

    pub fn warn(&mut self, diagnostic: Diagnostic) {
        if !self.in_library() && self.warning_count < limits::DIAGNOSTICS {
            self.warning_count += 1;
            self.diagnostics.push(diagnostic);
        }
    }

    /// Warns that a result may differ from a driver's.
    pub fn caveat(&mut self, diagnostic: Diagnostic) {
        if !self.in_library() && self.caveats.len() < limits::DIAGNOSTICS {
            self.caveats.push(diagnostic);
        }
    }

    pub fn type_warning(&mut self, span: Span, message: impl Into<String>) {
        self.warn(Diagnostic::warning(Code::Type, message).at(span));
    }

    /// Further errors are not shown, so they need no costly advice.
    pub fn is_silent(&self) -> bool {
        self.error_count > limits::DIAGNOSTICS
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0 || self.has_syntax_errors || self.refusals.applies()
    }

    /// Accounts for values that a short text stands for.
    pub fn imply_values(&mut self, count: u64, span: Span) -> Lowered<()> {
        self.implied_values = self.implied_values.saturating_add(count);
        if count == 0 || self.implied_values <= limits::IMPLIED_VALUES {
            return Ok(());
        }
        let limit = limits::IMPLIED_VALUES;
        let message = format!("designators, ranges and strings stand for more than {limit} values");
        Err(self.error(Code::Limit, span, message))
    }

    /// The source's own text for `span`, unless a macro made it.
    pub fn written(&self, span: Span) -> Option<&'a str> {
        self.sources.text(span).filter(|_| span.expansion.is_none() && !self.in_library())
    }
}

/// All the values, once every one has had its turn to report a fault.
pub fn all<T>(results: impl Iterator<Item = Lowered<T>>) -> Lowered<Vec<T>> {
    let mut values = Ok(Vec::with_capacity(results.size_hint().0));
    for result in results {
        match (result, &mut values) {
            (Ok(value), Ok(values)) => values.push(value),
            _ => values = Err(Failed),
        }
    }
    values
}
