//! The [`Device`] that runs WGSL. Its memory stays on the device, and its commands go there in batches.

mod batch;
mod clock;
mod launches;
mod memory;
mod spread;

pub use launches::Translate;

use crate::Gpu;
use crate::fault::{self, Watch};
use batch::Batches;
use clport_runtime::{
    Abilities, Command, Device, Ended, EngineDevice, Loaded, Pending, Position, Settings,
};
use clport_source::Diagnostic;
use clport_wgsl::Translator;
use launches::Launcher;
use memory::Memories;
use std::rc::Rc;

pub struct GpuDevice {
    gpu: Rc<Gpu>,
    memories: Memories,
    launcher: Launcher,
    batches: Batches,
}

impl GpuDevice {
    /// Code that is `untrusted` keeps every check of wgpu's.
    pub async fn new(gpu: &Gpu, settings: &Settings, untrusted: bool) -> Result<Self, Diagnostic> {
        Ok(GpuDevice {
            gpu: gpu.clone().into(),
            memories: Memories::default(),
            launcher: Launcher::new(GpuDevice::translator(gpu, settings), untrusted),
            batches: watched(gpu, async { Ok(Batches::new(gpu)) }).await?,
        })
    }

    pub(crate) fn translator(gpu: &Gpu, settings: &Settings) -> Translator {
        Translator {
            target: gpu.target(settings.portable),
            optimize: settings.optimize,
            bound_loops: cfg!(target_arch = "wasm32"),
        }
    }

    /// For a caller that keeps translations.
    pub fn translate_with(&mut self, translate: Translate) {
        self.launcher.translate = translate;
    }

    async fn perform(&mut self, command: Command<'_>) -> Result<(), Diagnostic> {
        let GpuDevice { memories, launcher, batches, .. } = self;
        match command {
            Command::Create { memory, bytes, image, .. } => {
                memories.create(batches, memory, bytes, image).await?
            }
            Command::Release { memory } => {
                memories.release(memory);
                launcher.forget_memory(memory);
            }
            Command::Unload { program } => launcher.unload(program),
            Command::Write { to, bytes } => memories.write(batches, to, &bytes).await?,
            Command::Copy { from, to, bytes } => memories.copy(batches, from, to, bytes).await?,
            Command::Fill { to, bytes, pattern } => {
                memories.fill(batches, to, bytes, &pattern).await?
            }
            Command::TimeEach => batches.times_each = true,
            Command::Launch(launch) => launcher.launch(batches, memories, &launch).await?,
        }
        Ok(())
    }
}

/// Catches the device's errors during `work`. Any failure on a lost device follows from the loss.
async fn watched<T>(
    gpu: &Gpu,
    work: impl Future<Output = Result<T, Diagnostic>>,
) -> Result<T, Diagnostic> {
    let watch = Watch::start(&gpu.device);
    let result = watch.finish(work.await).await;
    result.map_err(|error| gpu.lost.get().map_or(error, |reason| fault::lost(reason)))
}

impl Device for GpuDevice {
    fn abilities(&self) -> Abilities {
        let (target, (largest, _)) = (self.gpu.target(false), fault::size_limit(&self.gpu.device));
        Abilities {
            name: self.gpu.name(),
            vendor: self.gpu.device.adapter_info().vendor,
            group_items: target.max_group_items,
            local_bytes: target.max_local_bytes.into(),
            buffer_bytes: largest.min(u32::MAX.into()) & !15,
            has_wide_atomics: self.launcher.translator.target.int64_atomics,
        }
    }

    fn submit<'a>(&'a mut self, command: Command<'a>) -> Pending<'a, ()> {
        Box::pin(async { watched(&Rc::clone(&self.gpu), self.perform(command)).await })
    }

    fn read<'a>(&'a mut self, from: Position, into: &'a mut [u8]) -> Pending<'a, ()> {
        Box::pin(watched(&self.gpu, self.memories.read(&mut self.batches, from, into)))
    }

    fn flush(&mut self) -> Pending<'_, ()> {
        Box::pin(watched(&self.gpu, self.batches.send()))
    }

    fn finish(&mut self) -> Pending<'_, Vec<Ended>> {
        Box::pin(async {
            let waited = watched(&self.gpu, self.batches.wait()).await;
            let ended = std::mem::take(&mut self.batches.launches);
            waited.map(|()| ended)
        })
    }
}

impl EngineDevice for GpuDevice {
    fn load(&mut self, program: usize, code: &Loaded) {
        self.launcher.load(program, code);
    }
}
