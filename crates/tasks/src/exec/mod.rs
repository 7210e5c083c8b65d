//! What stands behind a running program's calls: it builds, launches on one engine or on several, and
//! tells what it finds.

mod build;
mod compare;
mod inspect;
mod snapshot;
mod told;

pub use told::{Keep, Launched, Observer, Verdict};

use build::Code;
use clport_api::{Backend, Build, Built};
use clport_job::Files;
use clport_runtime::{
    Abilities, Command, Device, Ended, Engine, EngineDevice, Image, Launch, Pending, Permission,
    Position, Settings, Signature, ready,
};
use clport_source::Diagnostic;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use told::Teller;

/// Programs have as little as `char name[40]` for it.
const NAME_BYTES: usize = 39;

pub struct Session {
    /// Each is given every command. The program sees the first's results.
    engines: Vec<(Engine, Box<dyn EngineDevice>)>,
    settings: Settings,
    files: Box<dyn Files>,
    teller: Teller,
    builds: usize,
    programs: HashMap<usize, Rc<Code>>,
    memories: HashMap<usize, Allocation>,
    evidence: inspect::Evidence,
    /// On the first engine, which has yet to say how they ended.
    running: Vec<(Rc<Code>, String)>,
    ended: Vec<Ended>,
    /// The kernels that have had an error. Their later launches are not weighed or kept.
    faulty: HashSet<(usize, String)>,
}

#[derive(Clone, Copy)]
struct Allocation {
    bytes: u64,
    image: Option<Image>,
    permission: Permission,
}

impl Session {
    /// There is at least one engine. `files` has what sources include.
    pub fn new(
        engines: Vec<(Engine, Box<dyn EngineDevice>)>,
        settings: Settings,
        files: Box<dyn Files>,
        observer: Box<dyn Observer>,
    ) -> Session {
        let (programs, memories, evidence, running, ended, faulty) = Default::default();
        let teller = Teller::new(observer);
        Session {
            engines,
            settings,
            files,
            teller,
            builds: 0,
            programs,
            memories,
            evidence,
            running,
            ended,
            faulty,
        }
    }

    async fn perform(&mut self, command: Command<'_>) -> Result<(), Diagnostic> {
        self.evidence.note(&command);
        match command {
            Command::Launch(launch) => return self.launch(&launch).await,
            Command::Create { memory, bytes, image, permission } => {
                self.memories.insert(memory, Allocation { bytes, image, permission });
            }
            Command::Release { memory } => drop(self.memories.remove(&memory)),
            Command::Unload { program } => drop(self.programs.remove(&program)),
            _ => {}
        }
        for (engine, device) in &mut self.engines {
            let submitted = device.submit(command.clone()).await;
            self.teller.if_failed(*engine, submitted)?;
        }
        Ok(())
    }

    async fn launch(&mut self, launch: &Launch) -> Result<(), Diagnostic> {
        let code = Rc::clone(self.programs.get(&launch.program).ok_or_else(build::not_built)?);
        self.inspect(&code, launch);
        self.teller.observer.starts(&launch.kernel);
        if self.engines.len() > 1 || self.teller.observer.keeps() != Keep::None {
            return self.launch_with_care(&code, launch).await;
        }
        let (engine, device) = &mut self.engines[0];
        // `sim` has ended when it answers, and its findings should not wait for a program that may crash.
        let is_over = *engine == Engine::Sim;
        match device.submit(Command::Launch(std::borrow::Cow::Borrowed(launch))).await {
            Ok(()) => self.running.push((code, launch.kernel.clone())),
            Err(refusal) => {
                self.collect().await?;
                self.conclude(&code, &launch.kernel, refused(refusal));
            }
        }
        if is_over { self.collect().await } else { Ok(()) }
    }

    /// Waits for the launches that are running.
    async fn collect(&mut self) -> Result<(), Diagnostic> {
        let (engine, device) = &mut self.engines[0];
        let finished = self.teller.if_failed(*engine, device.finish().await);
        let mut all = finished.clone().unwrap_or_default().into_iter();
        for (code, kernel) in std::mem::take(&mut self.running) {
            let lost = || finished.as_ref().err().cloned().map(refused).unwrap_or_default();
            self.conclude(&code, &kernel, all.next().unwrap_or_else(lost));
        }
        finished.map(drop)
    }

    fn conclude(&mut self, code: &Code, kernel: &str, mut ended: Ended) {
        let found = code.placed(kernel, self.engines[0].0, std::mem::take(&mut ended.diagnostics));
        let verdict = self.teller.tell_all(found);
        self.teller.observer.launched(Launched { kernel, ms: ended.ms, verdict, job: None });
        self.ended.push(ended);
    }
}

fn refused(refusal: Diagnostic) -> Ended {
    Ended { diagnostics: vec![refusal], is_cut_short: true, ..Ended::default() }
}

impl Device for Session {
    /// What all its engines can do.
    fn abilities(&self) -> Abilities {
        let least = |first: Abilities, other: Abilities| Abilities {
            group_items: first.group_items.min(other.group_items),
            local_bytes: first.local_bytes.min(other.local_bytes),
            buffer_bytes: first.buffer_bytes.min(other.buffer_bytes),
            has_wide_atomics: first.has_wide_atomics && other.has_wide_atomics,
            ..first
        };
        let all = self
            .engines
            .iter()
            .map(|(_, device)| device.abilities())
            .reduce(least)
            .unwrap_or_default();
        // Programs keep binaries by a device's name, and those of its native driver are not ours.
        let mut name = format!("clport on {}", all.name.split(" (").next().unwrap_or_default());
        name.truncate(name.floor_char_boundary(NAME_BYTES));
        Abilities { name, ..all }
    }

    fn submit<'a>(&'a mut self, command: Command<'a>) -> Pending<'a, ()> {
        Box::pin(self.perform(command))
    }

    fn read<'a>(&'a mut self, from: Position, into: &'a mut [u8]) -> Pending<'a, ()> {
        let (engine, device) = &mut self.engines[0];
        let teller = &mut self.teller;
        Box::pin(async move { teller.if_failed(*engine, device.read(from, into).await) })
    }

    fn flush(&mut self) -> Pending<'_, ()> {
        let (engine, device) = &mut self.engines[0];
        let teller = &mut self.teller;
        Box::pin(async move { teller.if_failed(*engine, device.flush().await) })
    }

    fn finish(&mut self) -> Pending<'_, Vec<Ended>> {
        Box::pin(async {
            let collected = self.collect().await;
            let ended = std::mem::take(&mut self.ended);
            collected.map(|()| ended)
        })
    }
}

impl Backend for Session {
    fn open(&mut self) -> Pending<'_, ()> {
        ready(Ok(()))
    }

    fn build(&mut self, build: Build) -> Pending<'_, Built> {
        ready(Ok(self.compile(build)))
    }

    fn tell(&mut self, program: Option<usize>, diagnostic: Diagnostic) -> Pending<'_, ()> {
        let code = program.and_then(|program| self.programs.get(&program));
        let is_at = |kernel: &&Signature| {
            kernel.parameters.iter().any(|it| Some(it.span) == diagnostic.span())
        };
        if let Some(kernel) = code.and_then(|code| code.kernels.iter().find(is_at)) {
            self.teller
                .observer
                .blames(&kernel.name, Verdict::of(diagnostic.severity, diagnostic.code));
        }
        self.teller.tell_by_words(match code {
            Some(code) => code.place(&diagnostic),
            None => clport_job::Reported::unplaced(&diagnostic),
        });
        ready(Ok(()))
    }
}
