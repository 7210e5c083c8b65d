//! Where a variable is kept, and those that are not private.

use crate::context::{ASK_FOR_OPENCL_3, Context, Lowered};
use crate::limits;
use crate::scope::{Declared, Symbol};
use crate::types::{Qualified, Ty};
use clport_ir::{Expr, ExprKind, Global, GlobalId, Space};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, Ident, Initializer, Storage};
use std::rc::Rc;

impl Context<'_> {
    pub(super) fn variable(
        &mut self,
        name: &Ident,
        base: Qualified,
        list: &ast::Declaration,
        item: &ast::InitDeclarator,
    ) -> Lowered<()> {
        let declarator = &item.declarator;
        let ty = self.declared_type(base, &list.specifiers, declarator)?;
        let align =
            self.alignment(list.specifiers.attributes.iter().chain(&declarator.attributes))?;
        let stands_alone = list.declarators.len() == 1 && list.specifiers.storage.is_none();
        let span =
            if stands_alone { list.specifiers.span.to(declarator.span) } else { declarator.span };
        let mut declared = Declared {
            name: Some(name.clone()),
            ty,
            span,
            stands_alone,
            is_parameter: false,
            align,
        };
        let (storage, init) = (list.specifiers.storage, item.initializer.as_ref());
        let is_lasting = self.at_file_scope() || storage == Some(Storage::Static);
        match ty.ty {
            Ty::Sampler if init.is_none() => {
                let message = "a sampler needs a value, as in `= CLK_ADDRESS_CLAMP`";
                return Err(self.type_error(name.span, message));
            }
            Ty::Sampler if is_lasting => declared.ty = ty.in_space(Space::Constant),
            Ty::Sampler => declared.ty.is_const = true,
            Ty::Image(..) => {
                return Err(self.type_error(name.span, "an image can only be a parameter"));
            }
            _ if storage == Some(Storage::Extern) && init.is_none() => {
                return self.extern_variable(name, declared);
            }
            Ty::Array(_, None) if init.is_some() => {}
            _ => self.require_complete(ty.ty, name.span)?,
        }
        if is_lasting {
            declared.ty = self.lasting_type(&declared)?;
        }
        match declared.ty.space() {
            Space::Private => self.private_variable(name, declared, init),
            space @ (Space::Constant | Space::Global) if is_lasting || space == Space::Constant => {
                let id = match space {
                    Space::Constant => self.constant_variable(name, declared, init)?,
                    _ => self.program_variable(name, declared, init)?,
                };
                if self.at_file_scope() && !self.in_library() {
                    self.define_variable(id, storage == Some(Storage::Static));
                }
                Ok(())
            }
            Space::Local => self.local_variable(name, declared, init),
            Space::Generic => {
                let error =
                    Diagnostic::error(Code::AddressSpace, "a variable cannot be `__generic`");
                Err(self.fail(error.at(declared.span).hint("only what a pointer points to can be")))
            }
            _ => {
                let error = Diagnostic::error(
                    Code::AddressSpace,
                    "a variable cannot be kept in `__global` memory",
                );
                let hint = match self.is_opencl_2() {
                    true => "only one that is `static`, or outside any function, can",
                    false => {
                        "global memory comes from the host, through a `__global` pointer parameter"
                    }
                };
                Err(self.fail(error.at(declared.span).hint(hint)))
            }
        }
    }

    /// The type of a variable that outlasts a call, which before OpenCL C 2.0 must be `__constant`.
    fn lasting_type(&mut self, declared: &Declared) -> Lowered<Qualified> {
        let (ty, constant) = (declared.ty, declared.ty.in_space(Space::Constant));
        if ty.space() == Space::Constant || ty.space() == Space::Local && !self.at_file_scope() {
            return Ok(ty);
        }
        if self.is_of_program(ty) {
            return Ok(ty.in_space(Space::Global));
        }
        let place = if self.at_file_scope() { "outside a function" } else { "that is `static`" };
        let message = format!(
            "a variable {place} must be {}",
            if self.is_opencl_2() { "`__global` or `__constant`" } else { "`__constant`" }
        );
        let name = declared.name.as_ref().map_or("", |name| &name.name);
        let text = self.declaration_text(constant, name);
        if ty.is_const && ty.written_space.is_none() {
            let warning = Diagnostic::warning(
                Code::AddressSpace,
                format!("{message}; this `const` one is taken to be"),
            );
            self.warn(
                warning.at(declared.span).hint(format!("drivers for OpenCL C 1.2 need `{text}`")),
            );
            return Ok(constant);
        }
        let pointee = self.pointee(self.innermost_element(ty).ty);
        let is_kernels =
            ty.space() == Space::Local || pointee.is_some_and(|it| it.space() != Space::Constant);
        let is_kernels = is_kernels && self.at_file_scope();
        let message = if is_kernels {
            format!("`{name}` belongs inside a kernel: {message}")
        } else {
            message
        };
        let error =
            Diagnostic::error(Code::AddressSpace, message).label(declared.span, self.meaning(ty));
        Err(self.fail(match ty.space() {
            _ if is_kernels && ty.space() != Space::Local => error,
            Space::Local => error.hint("declare it in the kernel, and pass a `__local` pointer to the functions that need it"),
            _ if self.is_opencl_2() => error,
            _ => error
                .hint(format!("if it never changes, write `{text}`"))
                .hint(format!("if it does, keep it in a buffer that the host passes, or {ASK_FOR_OPENCL_3}")),
        }))
    }

    /// Whether a variable of this type that outlasts a call is a variable of the program.
    fn is_of_program(&self, ty: Qualified) -> bool {
        self.is_opencl_2() && matches!(ty.written_space, None | Some(Space::Global))
    }

    /// What a declaration of this type says, in words.
    fn meaning(&self, ty: Qualified) -> String {
        let element = self.element_type(ty).unwrap_or(ty);
        let what = match self.pointee(element.ty) {
            Some(to) => format!(
                "a pointer to `{}` in `{}` memory",
                self.type_name(to.ty),
                to.space().name()
            ),
            None => format!("`{}`", self.type_name(element.ty)),
        };
        let count = match ty.ty {
            Ty::Array(_, Some(len)) => format!("{len} elements, each "),
            Ty::Array(..) => "elements, each ".into(),
            _ => String::new(),
        };
        format!("this declares {count}{what}, kept in `{}` memory", ty.space().name())
    }

    fn extern_variable(&mut self, name: &Ident, mut declared: Declared) -> Lowered<()> {
        let ty = declared.ty;
        match self.lookup_in_file(&name.name) {
            Some((symbol, _)) => self.bind(name, symbol),
            None if ty.space() == Space::Local => {
                let error = Diagnostic::error(
                    Code::AddressSpace,
                    "a `__local` variable cannot be `extern`",
                );
                let hint = "to size local memory at the launch, give the kernel a `__local` pointer parameter";
                return Err(self.fail(error.at(name.span).hint(hint)));
            }
            None if ty.space() == Space::Constant
                || self.is_of_program(ty)
                || ty.is_const && ty.written_space.is_none() =>
            {
                let space = if self.is_of_program(ty) { Space::Global } else { Space::Constant };
                declared.ty = ty.in_space(space);
                let id = self.declare_global(name, declared, None);
                self.linkage.awaited.push((id, self.linkage.unit));
            }
            None => {}
        }
        Ok(())
    }

    fn constant_variable(
        &mut self,
        name: &Ident,
        mut declared: Declared,
        init: Option<&Initializer>,
    ) -> Lowered<GlobalId> {
        let init = init.ok_or_else(|| {
            self.type_error(name.span, "a `__constant` variable needs an initial value")
        })?;
        let init = self.constant_value(&mut declared, init)?;
        let mut depth = 1;
        init.walk(&mut |node| {
            if let ExprKind::Global(id) = node.kind {
                depth = depth.max(1 + self.table_depths.get(&id).unwrap_or(&1));
            }
        });
        let id = self.declare_global(name, declared, Some(init));
        if depth > limits::TABLE_DEPTH {
            let message = format!(
                "`__constant` variables point to one another more than {} deep",
                limits::TABLE_DEPTH
            );
            return Err(self.error(Code::Limit, name.span, message));
        }
        self.table_depths.insert(id, depth);
        Ok(id)
    }

    /// Folded. It gives an array that has no length its own.
    pub(super) fn constant_value(
        &mut self,
        declared: &mut Declared,
        init: &Initializer,
    ) -> Lowered<Expr> {
        let (effects, value) = self.capture(|cx| cx.initial_value(declared, init));
        let value = value?;
        declared.ty.ty = value.ty;
        self.constant(&value.expr).filter(|_| effects.is_empty()).ok_or_else(|| {
            let error = Diagnostic::error(Code::Type, "this initial value must be a constant");
            let span = self.first_variable_part(&value.expr);
            self.fail(error.label(span, "not known at compile time"))
        })
    }

    fn first_variable_part(&self, value: &Expr) -> Span {
        let ExprKind::Construct(parts) = &value.kind else { return value.span };
        let part = parts.iter().find(|part| self.constant(part).is_none());
        part.map_or(value.span, |part| self.first_variable_part(part))
    }

    fn local_variable(
        &mut self,
        name: &Ident,
        declared: Declared,
        init: Option<&Initializer>,
    ) -> Lowered<()> {
        let fault = match init {
            _ if !self.body.is_kernel => Some((
                "a `__local` variable can only be declared in a kernel",
                "declare it in the kernel, and pass this function a `__local` pointer to it",
            )),
            _ if self.body.locals.depth > 1 => Some((
                "a `__local` variable must be declared in the kernel's outermost block",
                "it lasts as long as the work-group does: move it to the top of the kernel",
            )),
            Some(_) => Some((
                "a `__local` variable cannot have an initial value",
                "the whole work-group shares it: let one work-item assign it, then call `barrier(CLK_LOCAL_MEM_FENCE)`",
            )),
            None => None,
        };
        if let Some((message, hint)) = fault {
            self.fail(Diagnostic::error(Code::AddressSpace, message).at(declared.span).hint(hint));
        }
        self.declare_global(name, declared, None);
        Ok(())
    }

    pub(super) fn declare_global(
        &mut self,
        name: &Ident,
        declared: Declared,
        init: Option<Expr>,
    ) -> GlobalId {
        let (ty, space) = (self.ir_type(declared.ty.ty), declared.ty.space());
        let global = self.add_global(Global {
            name: name.name.to_string(),
            space,
            ty,
            init,
            span: name.span,
        });
        if space == Space::Global && (!declared.ty.is_const || declared.ty.is_volatile) {
            self.writable.insert(global);
        }
        let symbol = Symbol::Object(Rc::new(declared), Expr::new(ExprKind::Global(global), ty));
        match self.lookup_here(&name.name) {
            Some((Symbol::Object(_, place), _)) if self.linkage.awaits(&place) => {
                self.bind(name, symbol)
            }
            _ => self.declare(name, symbol),
        }
        global
    }

    /// A table of the library is added once, however often the library is linked.
    pub fn add_global(&mut self, mut global: Global) -> GlobalId {
        if self.in_library() {
            global.span = Span::NONE;
            global
                .init
                .iter_mut()
                .for_each(|init| init.walk_mut(&mut |node| node.span = Span::NONE));
            let is_same = |old: &Global| {
                (old.span, &old.name, &old.init) == (global.span, &global.name, &global.init)
            };
            if let Some((id, _)) = self.module.globals.iter().find(|(_, old)| is_same(old)) {
                return id;
            }
        }
        self.module.globals.add(global)
    }
}
