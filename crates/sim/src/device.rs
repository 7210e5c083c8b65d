//! The [`Device`] that checks every access. What is unset stays so from one launch to the next.

use crate::Options;
use crate::memory::Contents;
use crate::session::{DEVICE, Session};
use clport_ir::Scalar;
use clport_runtime::{
    Abilities, Buffer, Command, Device, Element, Ended, EngineDevice, Image, Launch, Loaded,
    Pending, Plan, Position, ready,
};
use clport_source::{Code, Diagnostic};
use std::collections::HashMap;
use std::ops::Range;
use web_time::Instant;

pub struct SimDevice {
    options: Options,
    programs: HashMap<usize, Loaded>,
    memories: HashMap<usize, (Contents<'static>, Option<Image>)>,
    /// By program, once it has run.
    variables: HashMap<usize, Vec<Contents<'static>>>,
    launches: Vec<Ended>,
}

impl SimDevice {
    pub fn new(options: Options) -> SimDevice {
        let (programs, memories, variables, launches) = Default::default();
        SimDevice { options, programs, memories, variables, launches }
    }

    /// The memory at `at`, and where `bytes` of it lie.
    fn locate(
        &mut self,
        at: Position,
        bytes: u64,
    ) -> Result<(&mut Contents<'static>, Range<usize>), Diagnostic> {
        let (contents, _) = self.memories.get_mut(&at.memory).ok_or_else(no_room)?;
        let start = contents.header + at.offset as usize;
        Ok((contents, start..start + bytes as usize))
    }

    fn set(&mut self, to: Position, bytes: u64, pattern: &[u8]) -> Result<(), Diagnostic> {
        let (contents, range) = self.locate(to, bytes)?;
        let places = contents.bytes.to_mut()[range.clone()].chunks_exact_mut(pattern.len().max(1));
        places.for_each(|place| place.copy_from_slice(pattern));
        contents.mark(range, true);
        Ok(())
    }

    fn perform(&mut self, command: Command) -> Result<(), Diagnostic> {
        match command {
            Command::Create { memory, bytes, image, .. } => {
                let header = image.map(|image| image.header()).unwrap_or_default();
                let contents = Contents::unset(&header, bytes as usize).ok_or_else(no_room)?;
                self.memories.insert(memory, (contents, image));
            }
            Command::Release { memory } => drop(self.memories.remove(&memory)),
            Command::Unload { program } => {
                self.programs.remove(&program);
                self.variables.remove(&program);
            }
            Command::Write { to, bytes } => self.set(to, bytes.len() as u64, &bytes)?,
            Command::Fill { to, bytes, pattern } => self.set(to, bytes, &pattern)?,
            Command::Copy { from, to, bytes } => {
                let (source, range) = self.locate(from, bytes)?;
                let (copy, gaps) =
                    (source.bytes[range.clone()].to_vec(), source.gaps(range.clone()));
                self.set(to, bytes, &copy)?;
                let (target, Range { start, .. }) = self.locate(to, bytes)?;
                let moved = |at: usize| start + at - range.start;
                gaps.iter().for_each(|gap| target.mark(moved(gap.start)..moved(gap.end), false));
            }
            Command::TimeEach => {}
            Command::Launch(launch) => self.launch(&launch)?,
        }
        Ok(())
    }

    /// Runs it as a plan of its own, which borrows the memory that it takes.
    fn launch(&mut self, launch: &Launch) -> Result<(), Diagnostic> {
        let not_built = || Diagnostic::error(Code::Engine, "the kernel's program was not built");
        let code = self.programs.get(&launch.program).ok_or_else(not_built)?;
        let (alone, taken) = launch.alone();
        taken.iter().try_for_each(|id| self.memories.get(id).map(drop).ok_or_else(no_room))?;
        let (mut contents, images): (Vec<_>, Vec<_>) =
            taken.iter().filter_map(|id| self.memories.remove(id)).unzip();
        contents.iter_mut().for_each(Contents::settle);
        let describe = |(contents, image): (&Contents, &Option<Image>)| Buffer {
            image: *image,
            ..Buffer::without_bytes(
                "",
                Element::scalar(Scalar::U8),
                contents.bytes.len() - contents.header,
            )
        };
        let buffers = contents.iter().zip(&images).map(describe).collect();
        contents.extend(self.variables.remove(&launch.program).into_iter().flatten());
        // A host program's barriers often lack a flag, and no native driver minds.
        let plan =
            Plan { buffers, launches: vec![alone], forgives_fences: true, ..Plan::default() };
        let (started, modules) = (Instant::now(), std::slice::from_ref(&*code.module));
        let session = Session::over(contents, &plan, modules, &code.sources, &self.options);
        let (simulation, contents) = session.run_in_place(&mut |_| true);
        let mut contents: Vec<_> = contents.into_iter().map(Contents::into_owned).collect();
        self.variables.insert(launch.program, contents.split_off(taken.len()));
        self.memories.extend(taken.into_iter().zip(contents.into_iter().zip(images)));
        self.launches.push(Ended {
            ms: started.elapsed().as_secs_f64() * 1e3,
            is_cut_short: simulation.outcome.buffers.is_none(),
            printed: simulation.outcome.printf,
            diagnostics: simulation.outcome.diagnostics,
        });
        Ok(())
    }
}

fn no_room() -> Diagnostic {
    Diagnostic::error(Code::Limit, "`sim` had no room for a buffer")
}

impl Device for SimDevice {
    /// It takes far more, but hosts size their work by these, and should do so as for a GPU.
    fn abilities(&self) -> Abilities {
        Abilities {
            name: DEVICE.into(),
            vendor: 0,
            group_items: 256,
            local_bytes: 32 << 10,
            buffer_bytes: 1 << 30,
            has_wide_atomics: true,
        }
    }

    fn submit<'a>(&'a mut self, command: Command<'a>) -> Pending<'a, ()> {
        ready(self.perform(command))
    }

    fn read<'a>(&'a mut self, from: Position, into: &'a mut [u8]) -> Pending<'a, ()> {
        let located = self.locate(from, into.len() as u64);
        ready(located.map(|(contents, range)| into.copy_from_slice(&contents.bytes[range])))
    }

    fn finish(&mut self) -> Pending<'_, Vec<Ended>> {
        ready(Ok(std::mem::take(&mut self.launches)))
    }
}

impl EngineDevice for SimDevice {
    fn load(&mut self, program: usize, code: &Loaded) {
        self.programs.insert(program, code.clone());
    }

    fn unset(&self, memory: usize) -> Vec<Range<u64>> {
        let Some((contents, _)) = self.memories.get(&memory) else { return Vec::new() };
        let own = |at: usize| (at - contents.header) as u64;
        let gaps = contents.gaps(contents.header..contents.bytes.len());
        gaps.into_iter().map(|gap| own(gap.start)..own(gap.end)).collect()
    }
}
