//! Programs: making them, and asking about them.

mod binary;
mod build;

use crate::context::Context;
use crate::fault::{Fault, Result, require};
use crate::info::Info;
use crate::parameters::{List, Question};
use crate::{Address, Call, Handle, cl};
use binary::Binary;
use clport_runtime::Signature;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Program {
    source: Option<Vec<u8>>,
    binary: Option<Binary>,
    attempt: Option<Attempt>,
    executable: Option<Executable>,
    /// It was built with options, and `-cl-kernel-arg-info` was none of them.
    pub hides_arguments: bool,
}

/// The last build, compilation or link.
struct Attempt {
    options: String,
    /// `None` if it succeeded.
    log: Option<String>,
}

pub(crate) struct Executable {
    pub number: usize,
    /// Each kernel object holds its own too.
    pub kernels: Vec<Arc<Signature>>,
    pub variable_bytes: u64,
}

impl Program {
    pub fn number(&self) -> Option<usize> {
        self.executable.as_ref().map(|executable| executable.number)
    }

    pub fn executable(&self) -> Result<&Executable> {
        let cause = match &self.attempt {
            Some(Attempt { log: Some(_), .. }) => "the program's build failed",
            _ => "the program has not been built",
        };
        self.executable.as_ref().ok_or_else(|| Fault::new(cl::INVALID_PROGRAM_EXECUTABLE, cause))
    }
}

impl Call<'_> {
    pub(crate) async fn create_program(
        &mut self,
        context: Handle,
        strings: List,
        lengths: Address,
    ) -> Result<Handle> {
        self.get::<Context>(context)?;
        require!(strings.count > 0, cl::INVALID_VALUE, "`count` is 0");
        let lengths =
            if lengths == 0 { Vec::new() } else { self.words("lengths", lengths, strings.count)? };
        let mut source = Vec::new();
        for (index, string) in
            self.words("strings", strings.items, strings.count)?.into_iter().enumerate()
        {
            let string = Fault::if_null(&format!("strings[{index}]"), string)?;
            source.extend_from_slice(match lengths.get(index) {
                Some(&length @ 1..) => self.host.read_data(string, length)?,
                _ => self.host.read_text(string)?,
            });
        }
        Ok(self.add(Program { source: Some(source), ..Program::default() }, context, 0))
    }

    pub(crate) async fn create_program_from_binary(
        &mut self,
        context: Handle,
        devices: List,
        [lengths, binaries, statuses]: [Address; 3],
    ) -> Result<Handle> {
        self.get::<Context>(context)?;
        require!(
            self.check_devices(devices).await?,
            cl::INVALID_VALUE,
            "the list of devices is empty"
        );
        let (length, address) =
            (self.words("lengths", lengths, 1)?[0], self.words("binaries", binaries, 1)?[0]);
        let binary = match length == 0 || address == 0 {
            true => Err(Fault::value("the binary is null or empty")),
            false => Binary::read(self.host.read_data(address, length)?),
        };
        let status = binary.as_ref().err().map_or(cl::SUCCESS, |fault| fault.code);
        self.put(statuses, &status.to_le_bytes().repeat(devices.count as usize))?;
        let handle = self.add(Program { binary: Some(binary?), ..Program::default() }, context, 0);
        self.load_executable(handle)
            .await
            .map(|()| handle)
            .inspect_err(|_| self.api.objects.disown(handle))
    }

    pub(crate) async fn program_info(&mut self, handle: Handle, question: Question) -> Result<()> {
        let (program, entry) = self.api.objects.entry::<Program>(handle)?;
        let binary = || program.binary.as_ref().map(Binary::bytes).unwrap_or_default();
        let info = match question.name {
            cl::PROGRAM_REFERENCE_COUNT => entry.references.into(),
            cl::PROGRAM_CONTEXT => entry.context.into(),
            cl::PROGRAM_NUM_DEVICES => 1u32.into(),
            cl::PROGRAM_DEVICES => self.api.device.into(),
            cl::PROGRAM_SOURCE => {
                Info([program.source.as_deref().unwrap_or_default(), &[0]].concat())
            }
            cl::PROGRAM_BINARY_SIZES => (binary().len() as u64).into(),
            cl::PROGRAM_BINARIES => return self.give_binary(question, &binary()),
            cl::PROGRAM_NUM_KERNELS => (program.executable()?.kernels.len() as u64).into(),
            cl::PROGRAM_KERNEL_NAMES => {
                Vec::from_iter(program.executable()?.kernels.iter().map(|it| &*it.name))
                    .join(";")
                    .as_str()
                    .into()
            }
            cl::PROGRAM_IL => Info(Vec::new()),
            cl::PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | cl::PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => {
                false.into()
            }
            _ => return Err(question.unknown()),
        };
        self.answer(question, info)
    }

    /// The answer is an array of the program's own pointers, through which the binary goes.
    fn give_binary(&mut self, question: Question, binary: &[u8]) -> Result<()> {
        if question.value != 0 {
            require!(
                question.room >= 8,
                cl::INVALID_VALUE,
                "there is no room for a pointer to the binary"
            );
            let address = self.words("param_value", question.value, 1)?[0];
            self.put(address, binary)?;
        }
        self.put(question.size, &8u64.to_le_bytes())
    }

    pub(crate) async fn build_info(
        &mut self,
        [program, device]: [Handle; 2],
        question: Question,
    ) -> Result<()> {
        self.get::<Program>(program)?;
        self.check_device(device).await?;
        let Program { attempt, binary, executable, .. } = self.get(program)?;
        let log = attempt.as_ref().map(|attempt| attempt.log.as_deref());
        let info = match question.name {
            cl::PROGRAM_BUILD_STATUS => match log {
                None => cl::BUILD_NONE.into(),
                Some(None) => cl::BUILD_SUCCESS.into(),
                Some(Some(_)) => cl::BUILD_ERROR.into(),
            },
            cl::PROGRAM_BUILD_OPTIONS => attempt.as_ref().map_or("", |it| &it.options).into(),
            cl::PROGRAM_BUILD_LOG => log.flatten().unwrap_or_default().into(),
            cl::PROGRAM_BINARY_TYPE => {
                binary.as_ref().map_or(cl::PROGRAM_BINARY_TYPE_NONE, |it| it.kind).into()
            }
            cl::PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => {
                executable.as_ref().map_or(0, |it| it.variable_bytes).into()
            }
            _ => return Err(question.unknown()),
        };
        self.answer(question, info)
    }
}
