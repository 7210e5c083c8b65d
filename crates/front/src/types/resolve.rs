//! From specifiers and declarators to types.

use super::names::IMAGE_TYPES;
use super::{Qualified, Ty};
use crate::context::{Context, Failed, Lowered};
use crate::limits;
use crate::scope::Symbol;
use clport_ir::image::ImageAccess;
use clport_ir::{Scalar, Space, TypeId};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, AddressSpace, Basic, Derived, Ident, TypeSpecifier};

impl Context<'_> {
    /// The type in a cast or a `sizeof`.
    pub fn named_type(&mut self, name: &ast::TypeName) -> Lowered<Qualified> {
        let base = self.specified_type(&name.specifiers)?;
        let attributes = name.specifiers.attributes.iter().chain(&name.declarator.attributes);
        self.refuse_attributes(attributes, &["mode"], "a type that has no name")?;
        let ty = self.derived_type(base, &name.declarator.derived, name.span)?;
        self.as_vector(ty, &name.declarator.attributes)
    }

    pub fn specified_type(&mut self, specifiers: &ast::Specifiers) -> Lowered<Qualified> {
        let ty = match &specifiers.ty {
            TypeSpecifier::Basic(basic) => self.basic_type(*basic, specifiers.span)?.into(),
            TypeSpecifier::Named(name) => self.typedef_or_builtin(name)?,
            TypeSpecifier::Record(record) => self.record_type(record)?.into(),
            TypeSpecifier::Enum(definition) => self.enum_type(definition)?.into(),
            TypeSpecifier::TypeofExpr(expr) => {
                let ty = self.unevaluated(expr)?;
                Qualified {
                    written_space: ty.written_space.filter(|&it| it != Space::Generic),
                    ..ty
                }
            }
            TypeSpecifier::TypeofType(name) => self.named_type(name)?,
            TypeSpecifier::Error => return Err(Failed),
        };
        let ty = self.as_vector(ty, &specifiers.attributes)?;
        self.body.names_double |= ty.ty.lane() == Some(Scalar::F64);
        self.qualify(ty, specifiers.qualifiers, specifiers.span)
    }

    fn basic_type(&mut self, basic: Basic, span: Span) -> Lowered<Ty> {
        Ok(Ty::scalar(match basic {
            Basic::Void => return Ok(Ty::Void),
            Basic::Bool => Scalar::Bool,
            Basic::Char => Scalar::I8,
            Basic::UChar => Scalar::U8,
            Basic::Short => Scalar::I16,
            Basic::UShort => Scalar::U16,
            Basic::Int => Scalar::I32,
            Basic::UInt => Scalar::U32,
            Basic::Long => Scalar::I64,
            Basic::ULong => Scalar::U64,
            Basic::Float => Scalar::F32,
            Basic::Double => Scalar::F64,
            Basic::LongLong | Basic::ULongLong if self.is_host() => {
                Scalar::integer(8, basic == Basic::LongLong)
            }
            Basic::LongDouble if self.is_host() => {
                let message = "`long double` has the size and the precision of `double` here";
                self.caveat(Diagnostic::warning(Code::Unsupported, message).at(span));
                Scalar::F64
            }
            Basic::LongLong | Basic::ULongLong => {
                let message = "`long long` has 64 bits here, but 128 on some drivers";
                let warning = Diagnostic::warning(Code::Type, message).at(span);
                self.caveat(warning.hint("write `long` or `ulong`, which have 64 bits everywhere"));
                Scalar::integer(8, basic == Basic::LongLong)
            }
            Basic::LongDouble => {
                let message = "`long double` is reserved in OpenCL C; the widest type is `double`";
                return Err(self.error(Code::Unsupported, span, message));
            }
        }))
    }

    fn typedef_or_builtin(&mut self, name: &Ident) -> Lowered<Qualified> {
        match self.lookup_declared(&name.name) {
            Some(Symbol::Typedef(ty)) => Ok(ty),
            Some(Symbol::Poisoned) => Err(Failed),
            _ => self
                .builtin_type(&name.name)
                .filter(|_| !self.is_host())
                .ok_or_else(|| self.unknown_type(name)),
        }
    }

    fn builtin_type(&self, name: &str) -> Option<Qualified> {
        if let Some(held) = clport_syntax::atomic_value_type(name) {
            let held = self.builtin_type(held)?;
            return Some(Qualified { is_atomic: true, ..held });
        }
        let ty = match name {
            "size_t" | "uintptr_t" | "ptrdiff_t" | "intptr_t" => {
                let ty = Ty::Number(self.address_type(matches!(name, "ptrdiff_t" | "intptr_t")));
                return Some(Qualified { is_address_sized: true, ..ty.into() });
            }
            "sampler_t" => Ty::Sampler,
            "event_t" => Ty::Event,
            "cl_mem_fence_flags" | "memory_order" | "memory_scope" => Ty::scalar(Scalar::U32),
            _ => match IMAGE_TYPES.iter().find(|(image, _)| *image == name) {
                Some(&(_, shape)) => Ty::Image(shape, ImageAccess::Read),
                None => Ty::Number(number_type(name)?),
            },
        };
        Some(ty.into())
    }

    fn qualify(
        &mut self,
        mut ty: Qualified,
        added: ast::Qualifiers,
        span: Span,
    ) -> Lowered<Qualified> {
        ty.is_const |= added.is_const;
        ty.is_volatile |= added.is_volatile;
        if let Some(space) = added.space {
            let space = self.address_space(space, span)?;
            if let Some(old) = ty.written_space.replace(space).filter(|&old| old != space) {
                let message = format!("this type is both `{}` and `{}`", old.name(), space.name());
                return Err(self.error(Code::AddressSpace, span, message));
            }
        }
        ty.ty = match (ty.ty, added.access) {
            (_, None) => ty.ty,
            (Ty::Image(shape, _), Some(ast::Access::ReadOnly)) => {
                Ty::Image(shape, ImageAccess::Read)
            }
            (Ty::Image(shape, _), Some(ast::Access::WriteOnly)) => {
                Ty::Image(shape, ImageAccess::Write)
            }
            (Ty::Image(shape, _), Some(ast::Access::ReadWrite)) => {
                self.require_opencl_2("a `__read_write` image", span)?;
                Ty::Image(shape, ImageAccess::ReadWrite)
            }
            _ => {
                let error =
                    Diagnostic::error(Code::Type, "only an image takes an access qualifier");
                return Err(self.fail(error.at(span).hint("a buffer is made read-only by `const`")));
            }
        };
        Ok(ty)
    }

    fn address_space(&mut self, space: AddressSpace, span: Span) -> Lowered<Space> {
        match space {
            AddressSpace::Private => Ok(Space::Private),
            AddressSpace::Local => Ok(Space::Local),
            AddressSpace::Global => Ok(Space::Global),
            AddressSpace::Constant => Ok(Space::Constant),
            AddressSpace::Generic => {
                self.require_opencl_2("the generic address space", span).map(|()| Space::Generic)
            }
        }
    }

    /// A pointer as a declarator spells it: from OpenCL C 2.0 on, one with no address space is generic.
    pub fn declared_pointer(&mut self, pointee: Qualified) -> Ty {
        let is_generic = pointee.written_space.is_none() && self.is_opencl_2();
        self.pointer_to(if is_generic { pointee.in_space(Space::Generic) } else { pointee })
    }

    pub fn derived_type(
        &mut self,
        base: Qualified,
        steps: &[Derived],
        span: Span,
    ) -> Lowered<Qualified> {
        steps.iter().try_fold(base, |ty, step| {
            self.check_depth(ty.ty, span)?;
            match (step, ty.ty) {
                (Derived::Function { params, is_variadic }, _) if self.is_host() => {
                    self.function_type(ty, params, *is_variadic, span)
                }
                (Derived::Array(Some(len)), _) if self.is_host() => self.host_array(ty, len, span),
                (Derived::Function { .. }, _) => {
                    let error = Diagnostic::error(Code::Type, "OpenCL C has no function pointers");
                    Err(self.fail(
                        error.at(span).hint("choose the function with a `switch` or a macro"),
                    ))
                }
                (_, Ty::Image(..) | Ty::Sampler) => {
                    let name = self.type_name(ty.ty);
                    Err(self.type_error(
                        span,
                        format!("there are no pointers to or arrays of `{name}`"),
                    ))
                }
                (Derived::Pointer(qualifiers), _) => {
                    let pointer = self.declared_pointer(ty).into();
                    self.qualify(pointer, *qualifiers, span)
                }
                (Derived::Array(len), _) => {
                    self.require_complete(ty.ty, span)?;
                    let len = len.as_ref().map(|len| self.array_length(len, ty.ty)).transpose()?;
                    Ok(self.array_of(ty, len))
                }
            }
        })
    }

    fn array_length(&mut self, expr: &ast::Expr, element: Ty) -> Lowered<u32> {
        let Some(len) = self.integer_if_constant(expr)? else {
            let error = Diagnostic::error(Code::Type, "an array's length must be a constant");
            let hint = "give it with `#define` or `-D`; for local memory, take a `__local` pointer \
                        as a parameter of the kernel, and size it at the launch";
            return Err(self.fail(error.label(expr.span, "not known at compile time").hint(hint)));
        };
        self.checked_length(len, element, expr.span)
    }

    pub fn checked_length(&mut self, len: i128, element: Ty, span: Span) -> Lowered<u32> {
        if len < 0 {
            return Err(self.type_error(span, format!("an array cannot have {len} elements")));
        }
        if len * i128::from(self.size_of(element).max(1)) > limits::OBJECT_BYTES.into() {
            return Err(self.too_large(span));
        }
        Ok(len as u32)
    }
}

/// The scalar or vector type of this name.
pub fn number_type(name: &str) -> Option<TypeId> {
    let lane_name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let lane = Scalar::ALL[1..].iter().find(|lane| lane.name() == lane_name)?;
    match &name[lane_name.len()..] {
        "" => Some(TypeId::scalar(*lane)),
        lanes @ ("2" | "3" | "4" | "8" | "16") => Some(TypeId::vector(*lane, lanes.parse().ok()?)),
        _ => None,
    }
}
