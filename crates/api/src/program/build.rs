//! Building, compiling and linking.

use super::{Attempt, Binary, Executable, Program};
use crate::context::Context;
use crate::fault::{Fault, Result, require};
use crate::parameters::{List, Notify};
use crate::{Address, Build, Built, Call, Handle, Input, cl};
use std::sync::Arc;

/// Apart from those that make a library, they only permit, and so need not be heeded.
const LINK_OPTIONS: [&str; 8] = [
    "-cl-denorms-are-zero",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-no-signed-zeros",
    "-cl-no-subgroup-ifp",
    "-cl-unsafe-math-optimizations",
    "-create-library",
    "-enable-link-options",
];

/// What a call makes, and its errors for a wrong source and for wrong options.
struct Step {
    kind: u32,
    failure: i32,
    wrong_options: i32,
}

const BUILD: Step = Step {
    kind: cl::PROGRAM_BINARY_TYPE_EXECUTABLE,
    failure: cl::BUILD_PROGRAM_FAILURE,
    wrong_options: cl::INVALID_BUILD_OPTIONS,
};
const COMPILE: Step = Step {
    kind: cl::PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
    failure: cl::COMPILE_PROGRAM_FAILURE,
    wrong_options: cl::INVALID_COMPILER_OPTIONS,
};
const LINK: Step =
    Step { failure: cl::LINK_PROGRAM_FAILURE, wrong_options: cl::INVALID_LINKER_OPTIONS, ..BUILD };

impl Call<'_> {
    async fn check_rebuild(
        &mut self,
        program: Handle,
        devices: List,
        notify: Notify,
    ) -> Result<&Program> {
        self.get::<Program>(program)?;
        self.check_devices(devices).await?;
        notify.check()?;
        let program = self.get::<Program>(program)?;
        let mut kernels = program.executable.iter().flat_map(|executable| &executable.kernels);
        require!(
            kernels.all(|it| Arc::strong_count(it) == 1),
            cl::INVALID_OPERATION,
            "it has kernels that are not released"
        );
        Ok(program)
    }

    pub(crate) async fn build_program(
        &mut self,
        handle: Handle,
        devices: List,
        options: Address,
        notify: Notify,
    ) -> Result<()> {
        let (has_options, options) = (options != 0, self.text(options)?);
        let input = match self.check_rebuild(handle, devices, notify).await? {
            Program { source: None, executable: Some(_), .. } => {
                self.get_mut::<Program>(handle)?.attempt = Some(Attempt { options, log: None });
                self.api.callbacks.extend(notify.with(&[handle]));
                return Ok(());
            }
            Program { source: Some(text), .. } => {
                Input::Source { text: text.clone(), options: options.clone(), headers: Vec::new() }
            }
            Program { binary: Some(binary), .. } => Input::Units(binary.units.clone()),
            _ => {
                return Err(Fault::new(
                    cl::INVALID_OPERATION,
                    "it has neither a source nor a binary",
                ));
            }
        };
        self.get_mut::<Program>(handle)?.hides_arguments =
            has_options && !options.contains("-cl-kernel-arg-info");
        self.take_step(handle, BUILD, input, options, notify).await
    }

    /// A binary that is an executable has its kernels with no further build.
    pub(super) async fn load_executable(&mut self, handle: Handle) -> Result<()> {
        let binary =
            self.get::<Program>(handle)?.binary.as_ref().filter(|it| it.kind == BUILD.kind);
        let Some(input) = binary.map(|binary| Input::Units(binary.units.clone())) else {
            return Ok(());
        };
        let step = Step { failure: cl::INVALID_BINARY, ..BUILD };
        self.take_step(handle, step, input, String::new(), Notify::default()).await?;
        self.get_mut::<Program>(handle)?.attempt = None;
        Ok(())
    }

    pub(crate) async fn compile_program(
        &mut self,
        handle: Handle,
        devices: List,
        options: Address,
        headers: List,
        names: Address,
        notify: Notify,
    ) -> Result<()> {
        let text = self.check_rebuild(handle, devices, notify).await?.source.clone();
        let programs = self.handles("headers", headers, cl::INVALID_VALUE)?;
        let names = self.handles(
            "the headers' names",
            List { items: names, ..headers },
            cl::INVALID_VALUE,
        )?;
        let no_source =
            || Fault::new(cl::INVALID_OPERATION, "the program was not made from a source");
        let mut headers = Vec::new();
        for (program, name) in programs.into_iter().zip(names) {
            headers.push((
                self.text(name)?,
                self.get::<Program>(program)?.source.clone().ok_or_else(no_source)?,
            ));
        }
        let options = self.text(options)?;
        let input =
            Input::Source { text: text.ok_or_else(no_source)?, options: options.clone(), headers };
        self.take_step(handle, COMPILE, input, options, notify).await
    }

    pub(crate) async fn link_program(
        &mut self,
        context: Handle,
        devices: List,
        options: Address,
        inputs: List,
        notify: Notify,
    ) -> Result<Handle> {
        self.get::<Context>(context)?;
        self.check_devices(devices).await?;
        notify.check()?;
        let inputs = self.handles("programs", inputs, cl::INVALID_VALUE)?;
        require!(!inputs.is_empty(), cl::INVALID_VALUE, "the list of programs is empty");
        let mut units = Vec::new();
        for input in inputs {
            let part =
                self.get::<Program>(input)?.binary.as_ref().filter(|it| it.kind != BUILD.kind);
            let unfit = || {
                Fault::new(
                    cl::INVALID_OPERATION,
                    "a program is neither a compiled object nor a library",
                )
            };
            units.extend_from_slice(&part.ok_or_else(unfit)?.units);
        }
        let options = self.text(options)?;
        let has = |option| options.split_whitespace().any(|word| word == option);
        if let Some(unknown) = options.split_whitespace().find(|word| !LINK_OPTIONS.contains(word))
        {
            return Err(Fault::new(
                LINK.wrong_options,
                format!("`{unknown}` is no option of the linker"),
            ));
        }
        let is_library = has("-create-library");
        require!(
            is_library || !has("-enable-link-options"),
            LINK.wrong_options,
            "`-enable-link-options` needs `-create-library`"
        );
        let step =
            if is_library { Step { kind: cl::PROGRAM_BINARY_TYPE_LIBRARY, ..LINK } } else { LINK };
        let handle = self.add(Program::default(), context, 0);
        // After a failure the program is still there, to be asked for its log.
        let linked = self.take_step(handle, step, Input::Units(units), options, notify).await;
        linked.map(|()| handle).map_err(|fault| fault.giving(handle))
    }

    async fn take_step(
        &mut self,
        handle: Handle,
        step: Step,
        input: Input,
        options: String,
        notify: Notify,
    ) -> Result<()> {
        let number = (step.kind == BUILD.kind).then(|| self.api.new_number());
        let built = self.backend.build(Build { input, program: number }).await?;
        let program = self.get_mut::<Program>(handle)?;
        let replaced = program.executable.take().map(|executable| executable.number);
        program.binary.take_if(|_| program.source.is_some());
        let (log, result) = match built {
            Built::Done { units, kernels, variable_bytes } => {
                program.binary = Some(Binary { kind: step.kind, units });
                let kernels = kernels.into_iter().map(Arc::new).collect();
                program.executable =
                    number.map(|number| Executable { number, kernels, variable_bytes });
                (None, Ok(()))
            }
            Built::Failed { log } => (Some(log), Err(Fault::quiet(step.failure))),
            Built::WrongOptions { log } => (Some(log), Err(Fault::quiet(step.wrong_options))),
        };
        program.attempt = Some(Attempt { options, log });
        self.unload(replaced).await;
        self.api.callbacks.extend(notify.with(&[handle]));
        result
    }
}
