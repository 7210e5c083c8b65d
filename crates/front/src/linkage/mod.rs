//! Joins what one unit declares to what another defines.
//!
//! Each unit is lowered by itself, with stand-ins for what it only declares. Their uses are then
//! turned to the definitions, and the structs that meet in them become one type.

mod records;

use crate::context::Context;
use crate::decl::SignatureId;
use crate::limits;
use clport_ir::{
    Expr, ExprKind, FunctionId, GlobalId, Module, Space, StmtKind, Type, TypeId, walk_exprs_mut,
    walk_stmts_mut,
};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::Ident;
use records::SameRecords;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Linkage {
    /// The index of the unit that is being lowered, and in the end of the last.
    pub unit: usize,
    /// The stand-ins for `extern` variables, each with its unit.
    pub awaited: Vec<(GlobalId, usize)>,
    /// By name, and by unit if `static`.
    variables: FxHashMap<(String, Option<usize>), GlobalId>,
}

impl Linkage {
    pub fn awaits(&self, place: &Expr) -> bool {
        let ExprKind::Global(id) = place.kind else { return false };
        self.awaited.binary_search_by_key(&id, |it| it.0).is_ok()
    }
}

impl Context<'_> {
    pub fn begin_unit(&mut self, index: usize) {
        self.linkage.unit = index;
        self.files.remove(&None);
        self.refusals.begin_unit();
    }

    pub fn define_variable(&mut self, id: GlobalId, is_static: bool) {
        let global = &self.module.globals[id];
        let key = (global.name.clone(), is_static.then_some(self.linkage.unit));
        let name = Ident { name: global.name.as_str().into(), span: global.span };
        if let Some(first) = self
            .linkage
            .variables
            .insert(key, id)
            .filter(|&first| first != id && !self.has_errors())
        {
            self.redefinition(&name, self.module.globals[first].span);
        }
    }

    pub fn join_units(&mut self, is_whole: bool) {
        if self.has_errors() || self.linkage.unit == 0 && self.linkage.awaited.is_empty() {
            return;
        }
        let mut same = SameRecords::default();
        let functions = self.join_functions(&mut same);
        let variables = self.join_variables(&mut same);
        same.apply(self.module);
        for function in self.module.functions.values_mut() {
            walk_stmts_mut(&mut function.body, &mut |stmt| {
                if let StmtKind::Call { function, .. } = &mut stmt.kind {
                    *function = *functions.get(function).unwrap_or(function);
                }
            });
        }
        self.turn_to(&variables, is_whole);
        self.check_tables();
    }

    /// The definition for each stand-in that has one.
    fn join_functions(&mut self, same: &mut SameRecords) -> FxHashMap<FunctionId, FunctionId> {
        let is_user_s =
            |it: Option<FunctionId>| it.is_some_and(|it| !self.module.functions[it].library);
        let external =
            self.signatures.iter().filter(|(_, it)| !it.is_static && is_user_s(it.function));
        let mut external: Vec<SignatureId> = external.map(|(id, _)| id).collect();
        // An `inline` definition serves other units only where there is no other.
        external.sort_by_key(|&id| {
            (self.signatures[id].definition.is_none(), self.signatures[id].is_inline)
        });
        let mut defined: FxHashMap<_, Vec<SignatureId>> = FxHashMap::default();
        let mut joined = FxHashMap::default();
        for id in external {
            let name = self.signatures[id].name.clone();
            let known = defined.entry(name.name.clone()).or_default();
            let found = known.iter().copied().find(|&other| self.are_one_function(id, other, same));
            let (this, other) = (&self.signatures[id], found.map(|it| &self.signatures[it]));
            match (this.definition, other) {
                (Some(_), None) => known.push(id),
                (Some(_), Some(_)) if this.is_inline && !this.is_kernel => {}
                (Some(span), Some(other)) => {
                    let first = other.definition.unwrap_or(other.name.span);
                    self.redefinition(&Ident { span, ..name }, first);
                }
                (None, None) => {}
                (None, Some(other)) => {
                    let (ids, first) = (this.function.zip(other.function), other.name.span);
                    match found.is_some_and(|other| self.have_one_type(id, other, same, false)) {
                        true => joined.extend(ids),
                        false => self.other_type(&name.name, name.span, first),
                    }
                }
            }
        }
        joined
    }

    fn are_one_function(&mut self, a: SignatureId, b: SignatureId, same: &mut SameRecords) -> bool {
        let is_overloaded = [a, b].iter().any(|&it| self.signatures[it].is_overloadable);
        !is_overloaded || self.have_one_type(a, b, same, true)
    }

    fn have_one_type(
        &mut self,
        a: SignatureId,
        b: SignatureId,
        same: &mut SameRecords,
        by_name: bool,
    ) -> bool {
        let [a, b] = [a, b].map(|id| {
            let signature = &self.signatures[id];
            let (result, params) = (signature.result, signature.params.clone());
            let types = params.iter().map(|param| param.ty).chain([result]);
            types.map(|ty| self.ir_type(ty.ty)).collect::<Vec<_>>()
        });
        a.len() == b.len() && same.unify(&self.module.types, a.into_iter().zip(b), by_name)
    }

    fn join_variables(&mut self, same: &mut SameRecords) -> FxHashMap<GlobalId, GlobalId> {
        let mut joined = FxHashMap::default();
        for (id, unit) in self.linkage.awaited.clone() {
            let (types, declared) = (&self.module.types, self.module.globals[id].clone());
            let find = |unit| self.linkage.variables.get(&(declared.name.clone(), unit));
            let Some(&found) = find(Some(unit)).or_else(|| find(None)) else { continue };
            let defined = &self.module.globals[found];
            let pair = match (types[declared.ty], types[defined.ty]) {
                (Type::Array(a, 0), Type::Array(b, _)) => (a, b),
                _ => (declared.ty, defined.ty),
            };
            match declared.space == defined.space && same.unify(types, [pair], false) {
                true => drop(joined.insert(id, found)),
                false => self.other_type(&declared.name, declared.span, defined.span),
            }
        }
        joined
    }

    fn other_type(&mut self, name: &str, declared: Span, defined: Span) {
        let message = format!("`{name}` is declared with other types than it is defined with");
        self.fail(
            Diagnostic::error(Code::Type, message).at(declared).label(defined, "defined here"),
        );
    }

    fn turn_to(&mut self, definitions: &FxHashMap<GlobalId, GlobalId>, is_whole: bool) {
        let types: Vec<TypeId> = self.module.globals.iter().map(|(_, it)| it.ty).collect();
        let mut table = self.module.types.clone();
        let mut missing = Vec::new();
        each_expr(self.module, &mut |node| match node.kind {
            ExprKind::Global(id) if let Some(&id) = definitions.get(&id) => {
                (node.kind, node.ty) = (ExprKind::Global(id), types[id.index()]);
            }
            ExprKind::Global(id) if self.linkage.awaits(node) => missing.push((id, node.span)),
            _ => {}
        });
        // The address of an array that was declared with no length.
        each_expr(self.module, &mut |node| {
            if let ExprKind::AddressOf(place) = &node.kind
                && let Some((space, _)) = table.pointee(node.ty).filter(|it| it.1 != place.ty)
            {
                let address = Expr { ty: table.pointer(space, place.ty), ..node.clone() };
                node.kind = ExprKind::Bitcast(Box::new(address));
            }
        });
        self.module.types = table;
        missing.sort_by_key(|it| it.0);
        missing.dedup_by_key(|it| it.0);
        for (id, span) in
            missing.into_iter().filter(|_| is_whole && !self.has_errors()).collect::<Vec<_>>()
        {
            let message =
                format!("`{}` is declared, but never defined", self.module.globals[id].name);
            self.error(Code::Undeclared, span, message);
        }
        for &(id, _) in self.linkage.awaited.iter().filter(|_| is_whole) {
            let stand_in = &mut self.module.globals[id];
            (stand_in.ty, stand_in.init) = (TypeId::U32, Some(Expr::constant(TypeId::U32, 0)));
        }
    }

    /// Through `extern`, variables may have come to point to one another in a ring.
    fn check_tables(&mut self) {
        let mut level: Vec<GlobalId> = self.module.globals.ids().collect();
        for _ in 0..limits::TABLE_DEPTH {
            let mut next = Vec::new();
            let tables = level
                .iter()
                .map(|&id| &self.module.globals[id])
                .filter(|it| it.space == Space::Constant);
            for init in tables.filter_map(|table| table.init.as_ref()) {
                init.walk(&mut |node| {
                    if let ExprKind::Global(id) = node.kind {
                        next.push(id);
                    }
                });
            }
            next.sort();
            next.dedup();
            level = next;
        }
        if let Some(&id) = level.first() {
            let limit = limits::TABLE_DEPTH;
            let message = format!(
                "`__constant` variables point to one another in a ring, or more than {limit} deep"
            );
            self.error(Code::Limit, self.module.globals[id].span, message);
        }
    }
}

fn each_expr(module: &mut Module, visit: &mut impl FnMut(&mut Expr)) {
    for function in module.functions.values_mut() {
        walk_exprs_mut(&mut function.body, visit);
    }
    for init in module.globals.values_mut().filter_map(|global| global.init.as_mut()) {
        init.walk_mut(visit);
    }
}
