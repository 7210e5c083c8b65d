//! Ctrl-C and SIGTERM end the command with a word, but never in the middle of writing its files.

use std::sync::atomic::AtomicUsize;
#[cfg(unix)]
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// The signal that is to end the command, or 0.
#[cfg_attr(not(unix), expect(dead_code))]
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static STATE: Mutex<State> = Mutex::new(State { holds: 0, program: None });

struct State {
    /// How many calls of [`deferred`] are under way.
    holds: u32,
    /// The process that gets signals in our place.
    #[cfg_attr(not(unix), expect(dead_code))]
    program: Option<u32>,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where no thread starts, signals keep their usual effect.
#[cfg(unix)]
pub fn install() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::{SignalsInfo, exfiltrator::WithOrigin};
    let (registering, registered) = std::sync::mpsc::channel::<()>();
    let listen = move || -> std::io::Result<()> {
        let endings =
            Vec::from_iter([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&it| !is_ignored(it)));
        let mut signals = SignalsInfo::<WithOrigin>::new([0; 0])?;
        for signal in endings {
            signal_hook::flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize)?;
            signals.add_signal(signal)?;
        }
        // The write that meets the limit on a file's size then fails, and is reported as any other.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        drop(registering);
        signals.forever().for_each(|origin| receive(&origin));
        Ok(())
    };
    drop(std::thread::Builder::new().stack_size(64 << 10).spawn(listen));
    _ = registered.recv();
}

#[cfg(not(unix))]
pub fn install() {}

/// A signal that we were started to ignore, as by `nohup`, stays ignored.
#[cfg(unix)]
#[expect(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(unix)]
#[expect(unsafe_code)]
fn receive(origin: &signal_hook::iterator::exfiltrator::origin::Origin) {
    let program = state().program;
    match program {
        None => end_if_received(),
        // The terminal's Ctrl-C has reached the program already.
        Some(_) if origin.signal == libc::SIGINT && origin.process.is_none() => {}
        // SAFETY: it takes only numbers.
        Some(program) => drop(unsafe { libc::kill(program as i32, origin.signal) }),
    }
}

/// By the signal itself, so that a shell's loop stops too.
#[cfg(unix)]
pub fn end_if_received() {
    let (state, signal) = (state(), RECEIVED.load(SeqCst));
    if signal != 0 && state.holds == 0 {
        // Nothing else is said after the word.
        let _stderr = std::io::stderr().lock();
        crate::output::remark("\nclport: interrupted\n");
        drop(signal_hook::low_level::emulate_default_handler(signal as i32));
    }
}

#[cfg(not(unix))]
pub fn end_if_received() {}

/// A signal that comes during `work` takes effect after it.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    struct Hold;
    impl Drop for Hold {
        fn drop(&mut self) {
            state().holds -= 1;
            end_if_received();
        }
    }
    state().holds += 1;
    let _hold = Hold;
    work()
}

/// Waits for `program`, which gets our signals meanwhile. They are how many programs are meant to
/// end, and what it launched until then is wanted.
#[cfg(target_os = "linux")]
pub fn wait_for(mut program: std::process::Child) -> std::io::Result<std::process::ExitStatus> {
    let earlier = RECEIVED.load(SeqCst);
    state().program = Some(program.id());
    if earlier != 0 {
        drop(program.kill());
    }
    let status = program.wait();
    RECEIVED.store(earlier, SeqCst);
    state().program = None;
    status
}
