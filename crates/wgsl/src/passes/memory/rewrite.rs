//! Writes a function without pointers for each instance that the entry point reaches.

use super::access::{Operation, Request};
use super::alignment::most_assumed;
use super::analysis::{ENTRY, Facts, InstanceId};
use super::atomics::Atomic;
use super::contents::Contents;
use super::flat::{Tag, assign_tags};
use super::objects::Class;
use super::pointees::{Form, Target};
use super::pointer::Origin;
use super::storage::{Access, Storage};
use super::types::PlainTypes;
use super::wide::Wide;
use crate::unit::{Home, Unit};
use clport_ir::*;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

pub struct Rewriter<'a> {
    pub unit: &'a mut Unit,
    pub facts: &'a Facts,
    pub tags: FxHashMap<GlobalId, Tag>,
    pub most_alignment: u32,
    pub accesses: BTreeMap<Class, Vec<Access>>,
    pub volatile: BTreeSet<GlobalId>,
    /// The spaces in which an atomic acquires.
    pub acquired: BTreeSet<Space>,
    pub wide: Wide,
    /// `None` during the survey.
    pub storage: Option<FxHashMap<Class, Storage>>,
    /// The instance being rewritten, and the function that it becomes. Variables keep their ids.
    pub instance: InstanceId,
    pub function: FunctionId,
    /// For each parameter that a variable is lent through, the WGSL pointer that takes its place.
    pub lent: FxHashMap<VarId, Expr>,
    contents: &'a Contents,
    plain: PlainTypes,
    /// What each instance becomes, and whether this rewriting has met it.
    functions: Vec<Option<(FunctionId, bool)>>,
    pending: Vec<(InstanceId, FunctionId)>,
}

impl<'a> Rewriter<'a> {
    pub fn new(unit: &'a mut Unit, wide: Wide, facts: &'a Facts, contents: &'a Contents) -> Self {
        Rewriter {
            tags: assign_tags(unit, &facts.tagged),
            most_alignment: most_assumed(&unit.module),
            function: unit.entry,
            wide,
            unit,
            facts,
            contents,
            accesses: BTreeMap::new(),
            volatile: BTreeSet::new(),
            acquired: BTreeSet::new(),
            storage: None,
            instance: ENTRY,
            lent: FxHashMap::default(),
            plain: PlainTypes::default(),
            functions: vec![None; facts.instances.len()],
            pending: Vec::new(),
        }
    }

    /// Gives the new entry point.
    pub fn rewrite_all(&mut self) -> FunctionId {
        self.functions.iter_mut().flatten().for_each(|(_, is_met)| *is_met = false);
        let entry = self.function_for(ENTRY);
        while let Some(next) = self.pending.pop() {
            (self.instance, self.function) = next;
            let original = self.facts.instances[self.instance].function;
            let body = std::mem::take(&mut self.unit.module.functions[original].body);
            self.signature(original);
            let rewritten = self.block(&body);
            self.unit.module.functions[original].body = body;
            self.unit.module.functions[self.function].body = rewritten;
        }
        entry
    }

    pub fn plain(&mut self, ty: TypeId) -> TypeId {
        self.plain.get(&mut self.unit.module.types, ty)
    }

    fn function_for(&mut self, instance: InstanceId) -> FunctionId {
        let add = || (self.unit.module.functions.add(Function::new("", TypeId::VOID)), false);
        let (function, is_met) = self.functions[instance].get_or_insert_with(add);
        if !std::mem::replace(is_met, true) {
            self.pending.push((instance, *function));
        }
        *function
    }

    fn is_pointer(&self, ty: TypeId) -> bool {
        self.unit.module.types.pointee(ty).is_some()
    }

    fn is_object(&self, var: VarId, ty: TypeId) -> bool {
        self.contents.is_object(&self.unit.module.types, self.facts.usage(self.instance, var), ty)
    }

    fn form_of_var(&self, instance: InstanceId, var: VarId, ty: TypeId) -> Form {
        self.facts.instances[instance]
            .vars
            .get(&var)
            .map_or(Form::Flat, |pointees| self.form(pointees, ty))
    }

    fn signature(&mut self, original: FunctionId) {
        let instance = &self.facts.instances[self.instance];
        let mut function = self.unit.module.functions[original].clone();
        function.result = match self.is_pointer(function.result) {
            true => self.form(&instance.result, function.result).ty().unwrap_or(TypeId::VOID),
            false => self.plain(function.result),
        };
        for var in function.vars.ids() {
            let ty = function.vars[var].ty;
            function.vars[var].ty = match (self.is_object(var, ty), self.is_pointer(ty)) {
                (true, _) => self.stored_type(ty),
                (_, true) => self.form_of_var(self.instance, var, ty).ty().unwrap_or(TypeId::VOID),
                _ => self.plain(ty),
            };
        }
        self.lent.clear();
        for param in std::mem::take(&mut function.params) {
            if let Some(&ty) = instance.borrowed.get(&param) {
                let stored = self.stored_type(ty);
                let name = function.vars[param].name.clone();
                function.vars[param].name = format!("{name}_at").into();
                let pointer = function
                    .add_param(&name, self.unit.module.types.pointer(Space::Private, stored));
                self.lent.insert(param, pointer.wrap(stored, ExprKind::Deref));
            }
            function.params.extend((function.vars[param].ty != TypeId::VOID).then_some(param));
        }
        self.unit.module.functions[self.function] = function;
    }

    pub fn call(&mut self, original: FunctionId, arguments: &[Expr]) -> (FunctionId, Vec<Expr>) {
        if self.facts.plain.contains(&original) {
            return (original, self.values(arguments));
        }
        let Some(callee) = self.facts.callee(&self.unit.module, self.instance, original, arguments)
        else {
            self.unit.internal_error("a call was not analysed".into());
            return (original, Vec::new());
        };
        let mut values = Vec::new();
        for (param, argument) in
            self.unit.module.functions[original].params.clone().into_iter().zip(arguments)
        {
            if !self.is_pointer(argument.ty) {
                values.push(self.value(argument));
                continue;
            }
            if let Origin::Object(target @ Target::Private(..)) = self.pointer(argument).origin {
                values.extend(self.object(target).map(|(place, _)| self.unit.address_of(place)));
            }
            let ty = self.unit.module.functions[original].vars[param].ty;
            values.extend(self.encoded(argument, self.form_of_var(callee, param, ty)));
        }
        (self.function_for(callee), values)
    }

    /// Whether a place is rewritten through its address. Others are left as they are.
    fn is_in_object(&self, place: &Expr) -> bool {
        let root = place.root();
        match root.kind {
            ExprKind::Var(var) => self.is_object(var, root.ty),
            ExprKind::Global(id) => {
                !matches!(self.unit.homes.get(&id), Some(Home::Value(_) | Home::Override { .. }))
            }
            ExprKind::Deref(_) => true,
            _ => false,
        }
    }

    /// A pointer comes out as the integer that stands for it in memory.
    pub fn value(&mut self, expr: &Expr) -> Expr {
        let ty = self.plain(expr.ty);
        let value = match &expr.kind {
            ExprKind::Constant(_) => return expr.clone(),
            _ if self.is_pointer(expr.ty) => {
                let address = self.pointer(expr);
                self.flatten(address).convert(ty)
            }
            ExprKind::Binary(op, a, b) if self.is_pointer(a.ty) => self.relate(*op, a, b, ty),
            ExprKind::Call(function, arguments) => {
                let (function, arguments) = self.call(*function, arguments);
                Expr::new(ExprKind::Call(function, arguments), ty)
            }
            _ => self.read(expr),
        };
        value.at(expr.span)
    }

    /// As [`Self::value`], but looks no further into a pointer than where it is kept.
    pub fn read(&mut self, expr: &Expr) -> Expr {
        let ty = self.plain(expr.ty);
        if self.is_in_object(expr) {
            let address = self.place(expr);
            self.note_if_volatile(expr, &address);
            return self.load(address, ty, expr.span);
        }
        if let Some(vector) = self.load_whole(expr) {
            return vector;
        }
        if self.storage.is_none() {
            // The survey needs only the accesses and the type.
            expr.operands(|operand| drop(self.value(operand)));
            return Expr::new(ExprKind::Zero, ty);
        }
        crate::ir_ext::map_operands(expr, ty, &mut |operand| self.value(operand))
    }

    fn block(&mut self, block: &Block) -> Block {
        let is_kept = self.storage.is_some();
        let mut out = Vec::with_capacity(if is_kept { block.len() } else { 0 });
        let mut rest = &block[..];
        while let [stmt, ..] = rest {
            let done = self.store_whole(rest, &mut out).unwrap_or_else(|| {
                self.stmt(stmt, &mut out);
                1
            });
            rest = &rest[done..];
            if !is_kept {
                out.clear();
            }
        }
        out
    }

    fn values(&mut self, exprs: &[Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn stmt(&mut self, stmt: &Stmt, out: &mut Block) {
        let kind = match &stmt.kind {
            StmtKind::Declare(var, value) => return self.declare(*var, value.as_ref(), stmt, out),
            StmtKind::Assign(place, value) if self.is_in_object(place) => {
                self.check_kept(place, value);
                let (address, value) = (self.place(place), self.value(value));
                return self.store(address, value, stmt.span, out);
            }
            StmtKind::Assign(place, value) => {
                match self.facts.register(&self.unit.module, self.instance, place) {
                    Some(var) => {
                        let Some(value) =
                            self.encoded(value, self.form_of_var(self.instance, var, place.ty))
                        else {
                            return;
                        };
                        StmtKind::Assign(Expr::var(var, value.ty), value)
                    }
                    None => StmtKind::Assign(self.read(place), self.value(value)),
                }
            }
            StmtKind::Call { function, arguments, result } => {
                let (function, arguments) = self.call(*function, arguments);
                let result = result.filter(|&var| {
                    self.unit.module.functions[self.function].vars[var].ty != TypeId::VOID
                });
                StmtKind::Call { function, arguments, result }
            }
            StmtKind::Atomic { op, pointer, operands, result, order } => {
                let (address, operands) = (self.pointer(pointer), self.values(operands));
                let ty = self.unit.module.types.pointee(pointer.ty).map_or(TypeId::U32, |it| it.1);
                let original = self.facts.instances[self.instance].function;
                let wanted = self.wide.wanted(original, *result);
                let operation = Operation::Atomic(Atomic::new(*op, *order, wanted));
                return self.effect(
                    address,
                    Request { operation, ty, operands, result: *result, span: stmt.span },
                    out,
                );
            }
            StmtKind::SubGroup { op, operands, result } => {
                StmtKind::SubGroup { op: *op, operands: self.values(operands), result: *result }
            }
            StmtKind::Printf { format, arguments, result } => StmtKind::Printf {
                format: *format,
                arguments: self.values(arguments),
                result: *result,
            },
            StmtKind::If(condition, yes, no) => {
                StmtKind::If(self.value(condition), self.block(yes), self.block(no))
            }
            StmtKind::Loop(parts) => StmtKind::Loop(Box::new(Loop {
                condition: parts.condition.as_ref().map(|condition| self.value(condition)),
                body: self.block(&parts.body),
                step: self.block(&parts.step),
                repeat_if: parts.repeat_if.as_ref().map(|condition| self.value(condition)),
                is_group_copy: parts.is_group_copy,
            })),
            StmtKind::Switch(selector, cases) => {
                let selector = self.value(selector);
                let case = |case: &Case| Case {
                    values: case.values.clone(),
                    is_default: case.is_default,
                    body: self.block(&case.body),
                };
                StmtKind::Switch(selector, cases.iter().map(case).collect())
            }
            StmtKind::Return(Some(value)) if self.is_pointer(value.ty) => {
                StmtKind::Return(self.encoded(
                    value,
                    self.form(&self.facts.instances[self.instance].result, value.ty),
                ))
            }
            StmtKind::Return(Some(value)) => StmtKind::Return(Some(self.value(value))),
            other => other.clone(),
        };
        out.push(kind.at(stmt.span));
    }

    fn declare(&mut self, var: VarId, value: Option<&Expr>, stmt: &Stmt, out: &mut Block) {
        let declared = self.unit.module.functions[self.function].vars[var].ty;
        let init = match value {
            _ if declared == TypeId::VOID => return,
            Some(value) if self.is_object(var, value.ty) => {
                let (place, value) = (Expr::var(var, value.ty), self.value(value));
                if self.storage.is_none() || value.ty != declared {
                    out.push(StmtKind::Declare(var, None).at(stmt.span));
                    let address = self.place(&place);
                    return self.store(address, value, stmt.span, out);
                }
                Some(value)
            }
            Some(value) if self.is_pointer(value.ty) => {
                self.encoded(value, self.form_of_var(self.instance, var, value.ty))
            }
            _ => value.map(|value| self.value(value)),
        };
        out.push(StmtKind::Declare(var, init).at(stmt.span));
    }
}
