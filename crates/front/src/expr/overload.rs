//! Choosing among the user's `overloadable` functions, by C++'s rules as clang applies them.

use crate::builtins;
use crate::context::{Context, Lowered};
use crate::convert::promoted;
use crate::decl::SignatureId;
use crate::types::Ty;
use crate::value::Value;
use clport_ir::{Scalar, TypeId};
use clport_source::{Code, Diagnostic};
use clport_syntax::ast::Ident;

/// How well an argument fits a parameter, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    AddsQualifier,
    BecomesGeneric,
    Promotion,
    Conversion,
    Splat,
    WrongPointer,
}

impl Context<'_> {
    /// `None` stands for the built-in function of this name.
    pub(super) fn choose_overload(
        &mut self,
        name: &Ident,
        candidates: &[SignatureId],
        arguments: &[Value],
    ) -> Lowered<Option<SignatureId>> {
        if let &[only] = candidates
            && !self.signatures[only].is_overloadable
            && !builtins::exists(&name.name)
        {
            return Ok(Some(only));
        }
        let fits = |&id: &SignatureId| Some((id, self.fits(id, arguments)?));
        let mut viable: Vec<_> = candidates.iter().filter_map(fits).collect();
        if viable.iter().any(|(_, fits)| !fits.contains(&Fit::WrongPointer)) {
            viable.retain(|(_, fits)| !fits.contains(&Fit::WrongPointer));
        }
        let no_worse = |a: &[Fit], b: &[Fit]| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
        let best =
            viable.iter().find(|a| viable.iter().all(|b| a.0 == b.0 || no_worse(&a.1, &b.1)));
        if builtins::exists(&name.name) {
            // An atomic follows its pointer and a shuffle its value, and a built-in that cannot be called is no rival.
            let deciding = match &*name.name {
                _ if !builtins::takes(self, name, arguments) => 0,
                name if name.starts_with("atom") || name.contains("sub_group_") => 1,
                _ => arguments.len(),
            };
            let wins = |(id, fits): &&(SignatureId, Vec<Fit>)| {
                !self.signatures[*id].is_overloadable
                    || fits.iter().take(deciding).all(|&fit| fit <= Fit::BecomesGeneric)
            };
            return Ok(best.filter(wins).map(|(id, _)| *id));
        }
        if let Some((id, _)) = best {
            return Ok(Some(*id));
        }
        let types: Vec<_> = arguments.iter().map(|value| self.type_name(value.ty)).collect();
        let count = if viable.is_empty() { "no" } else { "more than one" };
        let message = format!("{count} `{}` takes `({})`", name.name, types.join(", "));
        let error = Diagnostic::error(Code::Type, message).at(name.span);
        let shown = candidates
            .iter()
            .filter(|id| viable.is_empty() || viable.iter().any(|it| it.0 == **id));
        let error = shown
            .take(8)
            .fold(error, |error, &id| error.label(self.signatures[id].name.span, "a candidate"));
        Err(self.fail(error))
    }

    fn fits(&mut self, id: SignatureId, arguments: &[Value]) -> Option<Vec<Fit>> {
        let params =
            Some(self.signatures[id].params.clone()).filter(|it| it.len() == arguments.len())?;
        arguments
            .iter()
            .zip(params.iter())
            .map(|(value, param)| self.fit(value, param.ty.ty))
            .collect()
    }

    fn fit(&mut self, value: &Value, to: Ty) -> Option<Fit> {
        Some(match (value.ty, to) {
            _ if value.ty == to => Fit::Exact,
            (Ty::Number(from), Ty::Number(to)) if from.lanes() == 1 => {
                let widens_float = from == TypeId::F32 && to == TypeId::scalar(Scalar::F64);
                match to.lanes() {
                    1 if promoted(from) == to || widens_float => Fit::Promotion,
                    1 => Fit::Conversion,
                    _ => Fit::Splat,
                }
            }
            (_, Ty::Pointer(_) | Ty::Event) if self.is_null(value) => Fit::Conversion,
            (Ty::Pointer(_), _) if to == Ty::BOOL => Fit::Conversion,
            (_, Ty::Sampler) if value.ty.is_integer() => Fit::Conversion,
            _ => {
                let (from, to) = self.pointee(value.ty).zip(self.pointee(to))?;
                match (from.ty, to.ty) {
                    _ if !from.fits_in(to) => return None,
                    _ if from.is_const && !to.is_const => Fit::WrongPointer,
                    _ if self.are_compatible(from.ty, to.ty) => match from.space() == to.space() {
                        true => Fit::AddsQualifier,
                        false => Fit::BecomesGeneric,
                    },
                    (Ty::Void, _) | (_, Ty::Void) => Fit::Conversion,
                    _ => Fit::WrongPointer,
                }
            }
        })
    }
}
