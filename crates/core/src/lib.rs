//! Translate OpenCL C to WGSL, run it through wgpu, and check it.
//!
//! Nothing here prints or touches the disk: files come through [`Files`], which any closure from a
//! path to its bytes implements. All of it builds for `wasm32`.
//!
//! # Translate a source
//!
//! ```
//! use clport_core::{NoFiles, TranslateOptions, translate};
//!
//! let source = "kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }";
//! let shaders = translate("twice.cl", source, &NoFiles, &TranslateOptions::default()).into_result()?;
//! assert!(shaders[0].wgsl.contains("fn twice("));
//! assert_eq!(shaders[0].manifest.bindings[0].name, "x");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `examples/build_script.rs` does that in a `build.rs`.
//!
//! # Run a job
//!
//! ```
//! use clport_core::{Engine, InProcess, NoFiles, Options, Prepared, Request, run};
//!
//! let job = r#"
//!     code = "kernel void twice(global uchar *x) { x[get_global_id(0)] *= 2; }"
//!     buffers.x = { values = [1, 2, 3] }
//!     launch = [{ global = [3], args = ["x"] }]
//! "#;
//! let prepared = Prepared::new("twice.toml", job, &NoFiles, &Options::default())?;
//! let request = Request { engines: vec![Engine::Sim], ..Request::default() };
//! let report = pollster::block_on(run(&prepared, &mut InProcess::default(), &request));
//! assert_eq!(report.buffer("x"), Some(&[2, 4, 6][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`check`] runs it on every engine and compares them.
//!
//! # Run on your own device and buffers
//!
//! [`compile`] a source, wrap your device with [`gpu::Gpu::with_device`], and [`gpu::Gpu::bind`] a
//! launch to put in your own command encoders. `examples/own_device.rs` is a whole program.

mod bare;
mod compiled;
mod engines;
mod export;
mod host;
mod outline;
mod parallel;
mod prepared;
mod programs;
mod translate;

pub use bare::{compile, infer};
pub use compiled::Compiled;
pub use engines::{Request, check, run};
pub use export::{ExportedFile, export};
pub use host::{Host, InProcess, simulate};
pub use outline::{bundle, signatures};
pub use prepared::{Options, Overlook, Prepared};
pub use translate::{Kernels, TranslateOptions, Translation, translate};

pub use clport_job::{Bundle, Engine, Files, Inference, NoFiles, Report, Reported, Settings};
pub use {clport_gpu as gpu, clport_job as job, clport_wgsl as wgsl};
