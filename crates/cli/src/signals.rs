//! Ctrl-C and SIGTERM end the command with a word, but never in the middle of writing its files.

use libc::c_int;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

/// How many calls of [`deferred`] are under way.
static HOLDS: AtomicI32 = AtomicI32::new(0);
/// The signal that is to end the command, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);
/// The process that gets signals in our place, or 0.
static PROGRAM: AtomicI32 = AtomicI32::new(0);

/// A signal that we were started to ignore, as by `nohup`, stays ignored.
#[cfg(unix)]
#[expect(unsafe_code)]
pub fn install() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGXFSZ] {
        // SAFETY: zeros are a valid `sigaction`, and `handle` makes only calls that a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = handle as *const () as usize;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    }
}

#[cfg(not(unix))]
pub fn install() {}

#[cfg(unix)]
#[expect(unsafe_code)]
extern "C" fn handle(signal: c_int, sender: &libc::siginfo_t, _: *mut libc::c_void) {
    match PROGRAM.load(SeqCst) {
        // The write that met the limit on a file's size now fails, and is reported as any other.
        _ if signal == libc::SIGXFSZ => {}
        0 => {
            PENDING.store(signal, SeqCst);
            end_unless_held();
        }
        // The terminal's Ctrl-C has reached the program already.
        _ if signal == libc::SIGINT && sender.si_code > 0 => {}
        // SAFETY: it takes only numbers.
        program => drop(unsafe { libc::kill(program, signal) }),
    }
}

/// By the signal itself, so that a shell's loop stops too.
#[expect(unsafe_code)]
fn end_unless_held() {
    const WORD: &str = "\nclport: interrupted\n";
    let signal: c_int = PENDING.load(SeqCst);
    if signal != 0 && HOLDS.load(SeqCst) == 0 {
        // SAFETY: `WORD` has that length, and all three calls may be made in a handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::write(2, WORD.as_ptr().cast(), WORD.len() as _);
            libc::raise(signal);
        }
    }
}

/// A signal that comes during `work` takes effect after it.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    struct Hold;
    impl Drop for Hold {
        fn drop(&mut self) {
            HOLDS.fetch_sub(1, SeqCst);
            end_unless_held();
        }
    }
    HOLDS.fetch_add(1, SeqCst);
    let _hold = Hold;
    work()
}

/// Waits for `program`, which gets our signals meanwhile. They are how many programs are meant to
/// end, and what it launched until then is wanted.
#[cfg(target_os = "linux")]
pub fn wait_for(mut program: std::process::Child) -> std::io::Result<std::process::ExitStatus> {
    PROGRAM.store(program.id() as i32, SeqCst);
    if PENDING.load(SeqCst) != 0 {
        drop(program.kill());
    }
    let status = program.wait();
    PROGRAM.store(0, SeqCst);
    status
}
