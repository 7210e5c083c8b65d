//! `clSetKernelArg`.

use super::Kernel;
use crate::fault::{Fault, Result};
use crate::memory::Memory;
use crate::mistakes::Given;
use crate::sampler::Sampler;
use crate::{Address, Call, Handle, cl};
use clport_ir::image::ImageAccess;
use clport_runtime::words::counted;
use clport_runtime::{Argument, Parameter, Takes};
use std::sync::Arc;

const HANDLE_BYTES: u64 = 8;

impl Kernel {
    pub(super) fn parameter(&self, index: u32) -> Result<&Parameter> {
        let (name, parameters) = (&self.signature.name, &self.signature.parameters);
        parameters.get(index as usize).ok_or_else(|| {
            let count = counted(parameters.len() as u64, "parameter");
            Fault::new(
                cl::INVALID_ARG_INDEX,
                format!("`{name}` has {count}, counted from 0, so none is number {index}"),
            )
        })
    }
}

impl Call<'_> {
    pub(crate) async fn set_argument(
        &mut self,
        handle: Handle,
        index: u32,
        bytes: u64,
        value: Address,
    ) -> Result<()> {
        let kernel = self.get::<Kernel>(handle)?;
        kernel.parameter(index)?;
        let (signature, code, index) =
            (Arc::clone(&kernel.signature), Some(kernel.code), index as usize);
        let takes = &signature.parameters[index].takes;
        let is_word = bytes == HANDLE_BYTES && value != 0;
        let word = match is_word {
            true => u64::from_le_bytes(self.host.read_data(value, bytes)?.as_chunks().0[0]),
            false => 0,
        };
        let result = match takes {
            Takes::Local { .. } if value != 0 => Err(cl::INVALID_ARG_VALUE),
            Takes::Local { .. } if bytes == 0 => Err(cl::INVALID_ARG_SIZE),
            Takes::Local { .. } => {
                Ok(Argument::Local { bytes: bytes.try_into().unwrap_or(u32::MAX) })
            }
            Takes::Value(ty) if bytes != u64::from(ty.bytes) => Err(cl::INVALID_ARG_SIZE),
            Takes::Value(_) if value == 0 => Err(cl::INVALID_ARG_VALUE),
            Takes::Value(_) => Ok(Argument::Value(self.host.read_data(value, bytes)?.into())),
            _ if bytes != HANDLE_BYTES => Err(cl::INVALID_ARG_SIZE),
            Takes::Buffer { .. } if word == 0 => Ok(Argument::Null),
            _ if value == 0 => Err(cl::INVALID_ARG_VALUE),
            _ => self.object_for(takes, word),
        };
        let given = match (value, self.api.objects.is::<Memory>(word)) {
            (0, _) => Given::Size(bytes),
            (_, true) => Given::Memory,
            _ => Given::Data(bytes),
        };
        let slot = self.get::<Kernel>(handle)?.slot(index);
        let argument = result
            .map_err(|status| Fault::diagnosed(status, code, slot.wrongly_set(given, status)))?;
        if argument == (Argument::Local { bytes: HANDLE_BYTES as u32 })
            && let Some(doubt) = slot.wrongly_set(given, cl::SUCCESS)
        {
            self.tell(code, doubt).await;
        }
        self.get_mut::<Kernel>(handle)?.arguments[index] = Some(argument);
        Ok(())
    }

    fn object_for(&self, takes: &Takes, handle: Handle) -> Result<Argument<Handle>, i32> {
        if *takes == Takes::Sampler {
            return self
                .get(handle)
                .map(Sampler::bits)
                .map(Argument::Sampler)
                .map_err(|it| it.code);
        }
        let memory = self.get::<Memory>(handle).map_err(|fault| fault.code)?;
        match (takes, memory.picture) {
            (Takes::Buffer { .. }, None) => Ok(Argument::Buffer(handle)),
            (&Takes::Image { shape, access }, Some(picture)) => {
                let is_forbidden = access != ImageAccess::Write
                    && memory.flags.has(cl::MEM_WRITE_ONLY)
                    || access != ImageAccess::Read && memory.flags.has(cl::MEM_READ_ONLY);
                let fits = shape == picture.shape && !is_forbidden;
                fits.then_some(Argument::Buffer(handle)).ok_or(cl::INVALID_ARG_VALUE)
            }
            _ => Err(cl::INVALID_MEM_OBJECT),
        }
    }
}
