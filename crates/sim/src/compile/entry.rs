//! The first instructions, which call the kernel with the launch's arguments.

use super::Compiler;
use super::place::Place;
use crate::code::{IN_LIBRARY, Instr};
use crate::object::{Home, Object};
use clport_ir::{Parameter, ParameterKind, Space, TypeId, image};
use clport_runtime::{Argument, Plan};
use clport_source::Diagnostic;

impl Compiler<'_> {
    pub(super) fn entry(&mut self, plan: &Plan) -> Result<(), Diagnostic> {
        let (module, launch) = (self.exe.module, self.exe.launch);
        let kernel = launch.kernel_in(module)?;
        let function = &module.functions[kernel.function];
        let signature = self.signature(kernel.function);
        for (index, (parameter, argument)) in
            kernel.params.iter().zip(&launch.arguments).enumerate()
        {
            let ty = function.vars[function.params[index]].ty;
            let value = self.argument(plan, parameter, argument, ty);
            self.initialize(&signature.params[index], value, ty);
        }
        self.emit(Instr::Call { target: signature.start, site: IN_LIBRARY, is_operation: false });
        self.emit(Instr::Return { results: [].into() });
        Ok(())
    }

    fn argument(
        &mut self,
        plan: &Plan,
        parameter: &Parameter,
        argument: &Argument,
        ty: TypeId,
    ) -> Place {
        let object = match argument {
            Argument::Null => 0,
            Argument::Buffer(index) => self.buffer(plan, *index, parameter),
            Argument::Local { bytes } => self.sized_by_host(parameter, Home::Local, *bytes),
            Argument::Sampler(bits) => {
                return Place::registers(vec![self.constant((*bits).into())]);
            }
            Argument::Value(bytes) => return self.by_value(parameter, bytes, ty),
        };
        Place::registers(vec![self.address_of(object)])
    }

    /// A buffer given twice is one object, named for its first parameter.
    fn buffer(&mut self, plan: &Plan, index: usize, parameter: &Parameter) -> usize {
        let is_it =
            |object: &Object| matches!(object.home, Home::Buffer { index: i, .. } if i == index);
        let reads_only = match parameter.kind {
            ParameterKind::Buffer { is_const, .. } => is_const,
            ParameterKind::Image { access, .. } => access == image::ImageAccess::Read,
            _ => false,
        };
        if let Some(object) = self.exe.objects.iter().position(is_it) {
            if let Home::Buffer { is_const, .. } = self.exe.objects.home_mut(object) {
                *is_const &= reads_only;
            }
            return object;
        }
        let buffer = &plan.buffers[index];
        let size = buffer.size() as usize + buffer.image.map_or(0, |_| image::HEADER_BYTES);
        let home = Home::Buffer { index, is_const: reads_only, image: buffer.image };
        self.sized_by_host(parameter, home, size as u32)
    }

    fn sized_by_host(&mut self, parameter: &Parameter, home: Home, size: u32) -> usize {
        let element = match parameter.kind {
            ParameterKind::Buffer { element, .. } | ParameterKind::Local { element } => element,
            _ => TypeId::U32,
        };
        let object = Object::new(&parameter.name, home, element, size, parameter.span);
        self.exe.objects.add(Object { is_argument: true, ..object })
    }

    fn by_value(&mut self, parameter: &Parameter, bytes: &[u8], ty: TypeId) -> Place {
        let mut bytes = bytes.to_vec();
        bytes.resize(self.types.size(ty) as usize, 0);
        if let Some(lane) = ty.lane() {
            let lanes = bytes.chunks(lane.size() as usize).take(ty.lanes().into());
            return Place::registers(
                lanes.map(|lane| self.constant(crate::bytes::get(lane))).collect(),
            );
        }
        let object = self.add_object(&parameter.name, Home::Constant(bytes), ty, parameter.span);
        self.whole(object, Space::Constant, parameter.span)
    }
}
