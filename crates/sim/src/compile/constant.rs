//! The variables that are not private, and the bytes that they start with.

use super::Compiler;
use crate::object::{Home, pointer};
use crate::parts::constructed_parts;
use crate::variables::Variables;
use clport_ir::{Expr, ExprKind, GlobalId, Space, eval};

impl Compiler<'_> {
    /// Makes the first objects: the variables of the program, and all that they point to at first.
    pub(super) fn variables(&mut self, Variables { first, are_new }: Variables) {
        let module = self.exe.module;
        for (index, &id) in (first..).zip(module.variables.iter()) {
            let (global, home) =
                (&module.globals[id], Home::Buffer { index, is_const: false, image: None });
            let object = self.add_object(&global.name, home, global.ty, global.span);
            self.globals.insert(id, object);
        }
        for &id in module.variables.iter() {
            if let Some(init) = &module.globals[id].init {
                init.walk(&mut |node| {
                    if let ExprKind::Global(other) = node.kind {
                        self.global(other);
                    }
                });
            }
        }
        self.exe.lasting_objects = self.exe.objects.len();
        if are_new {
            self.exe.first_values =
                module.variables.iter().map(|&id| self.first_value(id)).collect();
        }
    }

    /// Its object, made when it is first named.
    pub(super) fn global(&mut self, id: GlobalId) -> usize {
        if let Some(&object) = self.globals.get(&id) {
            return object;
        }
        let global = &self.exe.module.globals[id];
        let home = if global.space == Space::Local { Home::Local } else { Home::Constant(vec![]) };
        let object = self.add_object(&global.name, home, global.ty, global.span);
        self.globals.insert(id, object);
        if global.space != Space::Local {
            *self.exe.objects.home_mut(object) = Home::Constant(self.first_value(id));
        }
        object
    }

    fn first_value(&mut self, id: GlobalId) -> Vec<u8> {
        let global = &self.exe.module.globals[id];
        let mut bytes = vec![0; self.types.size(global.ty) as usize];
        global.init.iter().for_each(|init| self.lay_out(init, &mut bytes));
        bytes
    }

    fn lay_out(&mut self, expr: &Expr, bytes: &mut [u8]) {
        if self.is_aggregate(expr.ty) {
            for (offset, part) in constructed_parts(self.types, expr) {
                self.lay_out(part, &mut bytes[offset as usize..]);
            }
        } else if let Some(lanes) = eval::lanes(expr) {
            let slots = bytes.chunks_mut(self.scalar_of(expr.ty).size() as usize);
            slots.zip(lanes).for_each(|(slot, lane)| crate::bytes::put(slot, lane));
        } else {
            let address = self.fixed_address(expr);
            let narrow = self.types.address_size == 4;
            let bits = if narrow { self.exe.objects.narrow(address) } else { address };
            crate::bytes::put(&mut bytes[..self.types.size(expr.ty) as usize], bits);
        }
    }

    /// The value of a constant pointer, or the address of a constant place.
    fn fixed_address(&mut self, expr: &Expr) -> u64 {
        let steps = |index: &Expr, ty| {
            (index.as_integer().unwrap_or(0) as u64).wrapping_mul(self.types.size(ty).into())
        };
        let (base, offset) = match &expr.kind {
            ExprKind::Global(id) => return pointer(self.global(*id), 0),
            ExprKind::AddressOf(base) | ExprKind::Deref(base) | ExprKind::Convert(base) => {
                (base, 0)
            }
            ExprKind::Index(base, index) => (base, steps(index, expr.ty)),
            ExprKind::Offset(base, index) => (base, steps(index, self.pointee(expr.ty))),
            ExprKind::Field(base, field) => {
                let record = self.types.record(base.ty);
                (base, record.map_or(0, |record| record.fields[*field as usize].offset.into()))
            }
            _ => return expr.as_constant().unwrap_or(0),
        };
        self.fixed_address(base).wrapping_add(offset)
    }
}
