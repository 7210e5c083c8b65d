//! Kernels: making them, and asking about them.

mod arguments;
mod launch;
mod sub_groups;

pub(crate) use launch::Enqueued;

use crate::fault::{Fault, Result, require};
use crate::info::Info;
use crate::mistakes::Slot;
use crate::parameters::{Listing, Question};
use crate::platform::MOST_GROUP_ITEMS;
use crate::program::Program;
use crate::{Address, Call, Handle, cl};
use clport_ir::Space;
use clport_ir::image::ImageAccess;
use clport_runtime::words::listed;
use clport_runtime::{Argument, Signature, Takes};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Kernel {
    program: Handle,
    /// Its program's number.
    code: usize,
    signature: Arc<Signature>,
    arguments: Vec<Option<Argument<Handle>>>,
}

impl Kernel {
    fn slot(&self, index: usize) -> Slot<'_> {
        Slot::of(&self.signature, index)
    }
}

impl Call<'_> {
    fn add_kernel(&mut self, program: Handle, index: usize) -> Result<Handle> {
        let (built, entry) = self.api.objects.entry::<Program>(program)?;
        let (executable, context) = (built.executable()?, entry.context);
        let (code, signature) = (executable.number, Arc::clone(&executable.kernels[index]));
        let arguments = vec![None; signature.parameters.len()];
        Ok(self.add(Kernel { program, code, signature, arguments }, context, program))
    }

    pub(crate) async fn create_kernel(&mut self, program: Handle, name: Address) -> Result<Handle> {
        self.get::<Program>(program)?.executable()?;
        let name = self.text(Fault::if_null("kernel_name", name)?)?;
        let kernels = &self.get::<Program>(program)?.executable()?.kernels;
        let Some(index) = kernels.iter().position(|kernel| kernel.name == name) else {
            let known = match kernels.is_empty() {
                true => "none".into(),
                false => listed(kernels.iter().map(|kernel| format!("`{}`", kernel.name)), "and"),
            };
            return Err(Fault::new(
                cl::INVALID_KERNEL_NAME,
                format!("the program has no kernel `{name}`; it has {known}"),
            ));
        };
        self.add_kernel(program, index)
    }

    pub(crate) async fn create_kernels(&mut self, program: Handle, listing: Listing) -> Result<()> {
        let count = self.get::<Program>(program)?.executable()?.kernels.len();
        if listing.items == 0 {
            return self.put(listing.count, &(count as u32).to_le_bytes());
        }
        require!(
            count <= listing.room as usize,
            cl::INVALID_VALUE,
            "there are {count} kernels, and room for {}",
            listing.room
        );
        let kernels =
            (0..count).map(|index| self.add_kernel(program, index)).collect::<Result<Vec<_>>>()?;
        self.list(listing, &kernels)
    }

    pub(crate) async fn clone_kernel(&mut self, kernel: Handle) -> Result<Handle> {
        let (kernel, entry) = self.api.objects.entry::<Kernel>(kernel)?;
        let (copy, context, program) = (kernel.clone(), entry.context, kernel.program);
        Ok(self.add(copy, context, program))
    }

    pub(crate) async fn kernel_info(&mut self, kernel: Handle, question: Question) -> Result<()> {
        let (Kernel { program, signature, .. }, entry) = self.api.objects.entry(kernel)?;
        let info = match question.name {
            cl::KERNEL_FUNCTION_NAME => signature.name.as_str().into(),
            cl::KERNEL_NUM_ARGS => (signature.parameters.len() as u32).into(),
            cl::KERNEL_REFERENCE_COUNT => entry.references.into(),
            cl::KERNEL_CONTEXT => entry.context.into(),
            cl::KERNEL_PROGRAM => (*program).into(),
            cl::KERNEL_ATTRIBUTES => signature.attributes.as_str().into(),
            _ => return Err(question.unknown()),
        };
        self.answer(question, info)
    }

    pub(crate) async fn group_info(
        &mut self,
        [kernel, device]: [Handle; 2],
        question: Question,
    ) -> Result<()> {
        self.get::<Kernel>(kernel)?;
        if device != 0 {
            self.check_device(device).await?;
        }
        let Kernel { signature, arguments, .. } = self.get(kernel)?;
        let required = signature.required_group_size.map_or([0; 3], |size| size.map(u64::from));
        let info = match question.name {
            cl::KERNEL_WORK_GROUP_SIZE => self.most_items(signature).into(),
            cl::KERNEL_COMPILE_WORK_GROUP_SIZE => Info::words(&required),
            cl::KERNEL_LOCAL_MEM_SIZE => signature.local_bytes(arguments.iter().flatten()).into(),
            cl::KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => 32u64.into(),
            cl::KERNEL_PRIVATE_MEM_SIZE | cl::KERNEL_SPILL_MEM_SIZE_INTEL => 0u64.into(),
            _ => return Err(question.unknown()),
        };
        self.answer(question, info)
    }

    /// In a group that runs at full speed, or in the one that the kernel requires.
    fn most_items(&self, signature: &Signature) -> u64 {
        let required = signature.required_group_size.iter().flatten().map(|&it| u64::from(it));
        let required = required.fold(1, u64::saturating_mul);
        required.max(self.backend.abilities().group_items.into()).min(MOST_GROUP_ITEMS)
    }

    pub(crate) async fn argument_info(
        &mut self,
        kernel: Handle,
        index: u32,
        question: Question,
    ) -> Result<()> {
        let kernel = self.get::<Kernel>(kernel)?;
        let (parameter, program) = (kernel.parameter(index)?, self.get::<Program>(kernel.program)?);
        require!(
            !program.hides_arguments,
            cl::KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the build's options lack `-cl-kernel-arg-info`"
        );
        let declared = &parameter.declared;
        let flag = |is_set: bool, bit: u64| if is_set { bit } else { 0 };
        let info = match question.name {
            cl::KERNEL_ARG_NAME => parameter.name.as_str().into(),
            cl::KERNEL_ARG_TYPE_NAME => declared.type_name.as_str().into(),
            cl::KERNEL_ARG_ADDRESS_QUALIFIER => match declared.space {
                Space::Global => cl::KERNEL_ARG_ADDRESS_GLOBAL.into(),
                Space::Constant => cl::KERNEL_ARG_ADDRESS_CONSTANT.into(),
                Space::Local => cl::KERNEL_ARG_ADDRESS_LOCAL.into(),
                _ => cl::KERNEL_ARG_ADDRESS_PRIVATE.into(),
            },
            cl::KERNEL_ARG_ACCESS_QUALIFIER => match parameter.takes {
                Takes::Image { access, .. } => match access {
                    ImageAccess::Read => cl::KERNEL_ARG_ACCESS_READ_ONLY.into(),
                    ImageAccess::Write => cl::KERNEL_ARG_ACCESS_WRITE_ONLY.into(),
                    ImageAccess::ReadWrite => cl::KERNEL_ARG_ACCESS_READ_WRITE.into(),
                },
                _ => cl::KERNEL_ARG_ACCESS_NONE.into(),
            },
            cl::KERNEL_ARG_TYPE_QUALIFIER => (flag(declared.is_const, cl::KERNEL_ARG_TYPE_CONST)
                | flag(declared.is_restrict, cl::KERNEL_ARG_TYPE_RESTRICT)
                | flag(declared.is_volatile, cl::KERNEL_ARG_TYPE_VOLATILE))
            .into(),
            _ => return Err(question.unknown()),
        };
        self.answer(question, info)
    }
}
