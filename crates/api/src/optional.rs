//! What OpenCL leaves optional and the device lacks. Each call fails as the specification asks.

use crate::fault::{Fault, Result};
use crate::{Call, Handle, cl};

macro_rules! lacking {
    ($($method:ident $code:ident $what:literal;)*) => {
        impl Call<'_> {$(
            pub(crate) async fn $method<const WORDS: usize>(&mut self, _: [u64; WORDS]) -> Result<Handle> {
                Err(Fault::new(cl::$code, concat!("clport has no ", $what)))
            }
        )*}
    };
}

lacking! {
    no_sub_devices INVALID_VALUE "sub-devices";
    no_built_in_kernels INVALID_VALUE "built-in kernels";
    no_native_kernels INVALID_OPERATION "native kernels";
    no_shared_memory INVALID_OPERATION "shared virtual memory";
    no_pipes INVALID_OPERATION "pipes";
    no_pipe INVALID_MEM_OBJECT "pipes";
    no_device_queues INVALID_OPERATION "queues on the device";
    no_timers INVALID_OPERATION "timers that the host can read";
    no_intermediate_language INVALID_OPERATION "intermediate language, so give it the source";
    no_destructors INVALID_OPERATION "destructors for the variables of a program";
    no_graphics INVALID_CONTEXT "objects shared with OpenGL";
}
