//! End-to-end tests: the real binary on real drivers. Each job under `tests/cases` and `kernels/`
//! is a test on every engine; each module below adds tests of its own.

/// Makes a test of each function, named after its module.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(crate::support::trial(module_path!(), stringify!($test), $test)),*]
    };
}

mod cases;
mod commands;
mod docs;
mod faults;
mod inspect;
mod links;
mod support;
mod translate;

fn main() {
    let arguments = libtest_mimic::Arguments::from_args();
    let tests = [
        cases::tests(&arguments),
        commands::tests(),
        docs::tests(),
        faults::tests(),
        inspect::tests(),
        links::tests(),
        translate::tests(),
    ];
    libtest_mimic::run(&arguments, tests.into_iter().flatten().collect()).exit()
}
