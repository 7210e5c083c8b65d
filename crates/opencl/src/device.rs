//! The [`Device`] that hands each command to the native driver.

use crate::arguments::BoundKernel;
use crate::build::Executable;
use crate::memory::Memories;
use crate::printf::Listener;
use crate::{Driver, build, fault};
use clport_runtime::{
    Abilities, Command, Device, Ended, EngineDevice, Launch, Loaded, Outcome, Pending, Plan,
    Position, Printed, Program, Settings, ready,
};
use clport_source::{Code, Diagnostic};
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::Sampler;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

/// Bounds the driver's memory for launches that it has yet to run.
const MAX_QUEUED: usize = 1024;

pub struct DriverDevice {
    driver: Rc<Driver>,
    untrusted: bool,
    programs: HashMap<usize, Source>,
    memories: Memories,
    launches: Vec<Ended>,
    /// Each with the index of its launch, and the samplers that it needs.
    queued: VecDeque<(usize, Event, Rc<Vec<Sampler>>)>,
}

/// A program, which is built when it is first launched.
struct Source {
    units: Rc<[Program]>,
    may_print: bool,
    built: Option<Result<Executable, Diagnostic>>,
    kernels: HashMap<String, Kernel>,
}

impl DriverDevice {
    /// A program that is `untrusted` may name no file but its own.
    pub fn new(driver: Rc<Driver>, untrusted: bool) -> DriverDevice {
        let (programs, memories, launches, queued) = Default::default();
        DriverDevice { driver, untrusted, programs, memories, launches, queued }
    }

    /// The caller keeps the time limit.
    pub fn run(driver: Rc<Driver>, plan: &Plan, settings: &Settings) -> Outcome {
        let mut device = DriverDevice::new(driver, plan.untrusted);
        for (index, program) in plan.programs.iter().enumerate() {
            device.add(index, [program.clone()].into());
        }
        pollster::block_on(plan.run_on(&mut device, settings.timed_runs))
    }

    fn add(&mut self, program: usize, units: Rc<[Program]>) {
        let may_print = units.iter().any(|unit| build::mentions(unit, "printf"));
        self.programs
            .insert(program, Source { units, may_print, built: None, kernels: HashMap::new() });
    }

    fn perform(&mut self, command: Command) -> Result<(), Diagnostic> {
        let DriverDevice { driver, memories, .. } = self;
        match command {
            Command::Create { memory, bytes, image, .. } => {
                memories.create(driver, memory, bytes, image)?
            }
            Command::Release { memory } => memories.release(memory),
            Command::Unload { program } => drop(self.programs.remove(&program)),
            Command::Write { to, bytes } => memories.write(driver, to, &bytes)?,
            // This engine is the judge of kernels, so these two take the plainest way.
            Command::Copy { from, to, bytes } => {
                let mut between = vec![0; bytes as usize];
                memories.read(driver, from, &mut between)?;
                memories.write(driver, to, &between)?
            }
            Command::Fill { to, bytes, pattern } => {
                memories.write(driver, to, &pattern.repeat(bytes as usize / pattern.len()))?
            }
            Command::TimeEach => {}
            Command::Launch(launch) => self.launch(&launch)?,
        }
        Ok(())
    }

    fn launch(&mut self, launch: &Launch) -> Result<(), Diagnostic> {
        let not_built = || Diagnostic::error(Code::Engine, "the kernel's program was not built");
        let source = self.programs.get_mut(&launch.program).ok_or_else(not_built)?;
        let may_print = source.may_print;
        let kernel = source.kernel(&self.driver, &launch.kernel, self.untrusted)?;
        let mut bound = BoundKernel::new(&self.driver, launch, kernel, &mut self.memories)?;
        let (index, samplers) = (self.launches.len(), Rc::new(std::mem::take(&mut bound.samplers)));
        let listener = may_print.then(Listener::start).transpose()?;
        for round in 0..launch.repeat {
            self.queued.push_back((index, bound.enqueue(&self.driver)?, Rc::clone(&samplers)));
            self.launches.extend((round == 0).then(Ended::default));
            settle(&mut self.queued, &mut self.launches, MAX_QUEUED)?;
        }
        self.launches.resize(index + 1, Ended::default());
        if let Some(listener) = listener {
            self.wait()?;
            let ((text, warning), ended) = (listener.finish()?, &mut self.launches[index]);
            ended.diagnostics.extend(warning);
            ended.printed.extend((!text.is_empty()).then_some(Printed {
                launch: 0,
                item: None,
                text,
            }));
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<(), Diagnostic> {
        self.driver.queue.finish().map_err(fault::cannot("finish the launch"))?;
        settle(&mut self.queued, &mut self.launches, 0)
    }
}

impl Source {
    fn kernel(
        &mut self,
        driver: &Driver,
        name: &str,
        untrusted: bool,
    ) -> Result<&Kernel, Diagnostic> {
        let built =
            self.built.get_or_insert_with(|| Executable::new(driver, &self.units, untrusted));
        let built = built.as_ref().map_err(Clone::clone)?;
        Ok(match self.kernels.entry(name.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(built.kernel(name)?),
        })
    }
}

/// Waits for the oldest events until only `left` remain.
fn settle<T>(
    queued: &mut VecDeque<(usize, Event, T)>,
    launches: &mut [Ended],
    left: usize,
) -> Result<(), Diagnostic> {
    while queued.len() > left
        && let Some((launch, event, _needed)) = queued.pop_front()
    {
        let nanoseconds = event.wait().and_then(|()| {
            Ok(event.profiling_command_end()?.saturating_sub(event.profiling_command_start()?))
        });
        launches[launch].ms +=
            nanoseconds.map_err(fault::cannot("finish the launch"))? as f64 / 1e6;
    }
    Ok(())
}

impl Device for DriverDevice {
    fn abilities(&self) -> Abilities {
        let device = &self.driver.device;
        Abilities {
            name: self.driver.name().into(),
            vendor: device.vendor_id().unwrap_or_default(),
            group_items: device.max_work_group_size().map_or(1, |items| items as u32),
            local_bytes: device.local_mem_size().unwrap_or_default(),
            buffer_bytes: device.max_mem_alloc_size().unwrap_or_default(),
            has_wide_atomics: device
                .extensions()
                .is_ok_and(|all| all.contains("cl_khr_int64_extended_atomics")),
        }
    }

    fn submit<'a>(&'a mut self, command: Command<'a>) -> Pending<'a, ()> {
        ready(self.perform(command))
    }

    fn read<'a>(&'a mut self, from: Position, into: &'a mut [u8]) -> Pending<'a, ()> {
        ready(self.memories.read(&self.driver, from, into))
    }

    fn flush(&mut self) -> Pending<'_, ()> {
        ready(self.driver.queue.flush().map_err(fault::cannot("start its work")))
    }

    fn finish(&mut self) -> Pending<'_, Vec<Ended>> {
        let waited = self.wait();
        self.queued.clear();
        let ended = std::mem::take(&mut self.launches);
        ready(waited.map(|()| ended))
    }
}

impl EngineDevice for DriverDevice {
    fn load(&mut self, program: usize, code: &Loaded) {
        self.add(program, Rc::clone(&code.units));
    }
}
