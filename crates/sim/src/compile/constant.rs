//! `__local` and `__constant` variables, and the bytes of the latter.

use super::Compiler;
use crate::object::{Home, pointer};
use crate::parts::constructed_parts;
use clport_ir::{Expr, ExprKind, GlobalId, Space, eval};

impl Compiler<'_> {
    /// Its object, made when it is first named.
    pub(super) fn global(&mut self, id: GlobalId) -> usize {
        if let Some(&object) = self.globals.get(&id) {
            return object;
        }
        let global = &self.exe.module.globals[id];
        let home = if global.space == Space::Local { Home::Local } else { Home::Constant(vec![]) };
        let object = self.add_object(&global.name, home, global.ty, global.span);
        self.globals.insert(id, object);
        let size = self.types.size(global.ty);
        if global.space != Space::Local {
            let mut bytes = vec![0; size as usize];
            global.init.iter().for_each(|init| self.lay_out(init, &mut bytes));
            *self.exe.objects.home_mut(object) = Home::Constant(bytes);
        }
        object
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
