//! End-to-end tests: the real binary on real drivers. Each job under `tests/cases` and `kernels/`
//! is a test on every engine; each module below adds tests of its own.

/// Makes a test of each function, named after its module.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(crate::support::trial(module_path!(), stringify!($test), $test)),*]
    };
}

mod build;
#[cfg(target_os = "linux")]
mod capture;
mod cases;
mod commands;
mod docs;
mod engines;
#[cfg(target_os = "linux")]
mod exec;
#[cfg(target_os = "linux")]
mod exhaustion;
mod faults;
mod files;
mod forms;
mod generated;
mod inspect;
#[cfg(target_os = "linux")]
mod limits;
mod links;
mod overrides;
mod own_device;
mod programs;
mod refused;
mod rust_modules;

mod serve;
mod support;
mod translate;
mod verdicts;

fn main() {
    let arguments = libtest_mimic::Arguments::from_args();
    let tests = [
        cases::tests(&arguments),
        build::tests(),
        #[cfg(target_os = "linux")]
        capture::tests(),
        commands::tests(),
        docs::tests(),
        engines::tests(),
        #[cfg(target_os = "linux")]
        exec::tests(),
        #[cfg(target_os = "linux")]
        exhaustion::tests(),
        faults::tests(),
        files::tests(),
        forms::tests(),
        generated::tests(),
        inspect::tests(),
        #[cfg(target_os = "linux")]
        limits::tests(),
        links::tests(),
        overrides::tests(),
        own_device::tests(),
        programs::tests(),
        refused::tests(),
        rust_modules::tests(),
        serve::tests(),
        translate::tests(),
        verdicts::tests(),
    ];
    libtest_mimic::run(&arguments, tests.into_iter().flatten().collect()).exit()
}
