//! Every function of the API, with the method that does its work.

use crate::context::Context;
use crate::event::Event;
use crate::fault::Result;
use crate::kernel::Kernel;
use crate::memory::Memory;
use crate::parameters::{
    Area, Areas, Events, List, Listing, NdRange, Notify, Parameter, Pitches, Question,
};
use crate::program::Program;
use crate::queue::Queue;
use crate::sampler::Sampler;
use crate::{Address, Call, Handle};
use std::pin::Pin;

type Run =
    for<'a> fn(&'a mut Call<'_>, &'a [u64]) -> Pin<Box<dyn Future<Output = Result<u64>> + 'a>>;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// How many parameters it has.
    pub words: usize,
    pub gives: Gives,
    pub(crate) run: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// A `cl_int`.
    Status,
    /// A handle or a pointer, and its status through its last parameter.
    Object,
    /// A pointer, which is null after a failure.
    Pointer,
}

impl Function {
    pub fn named(name: &str) -> Option<&'static Function> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }
}

/// What a method gives.
trait Word {
    fn word(self) -> u64;
}

impl Word for u64 {
    fn word(self) -> u64 {
        self
    }
}

impl Word for () {
    fn word(self) -> u64 {
        0
    }
}

macro_rules! functions {
    ($($name:ident $gives:ident $method:ident $(::<$kind:ty>)? ($($parameter:ty),*);)*) => {
        pub const FUNCTIONS: &[Function] = &[$(Function {
            name: stringify!($name),
            words: matches!(Gives::$gives, Gives::Object) as usize $(+ <$parameter>::WORDS)*,
            gives: Gives::$gives,
            run: |call, words| Box::pin(async {
                let mut words = words.iter().copied();
                let _next = &mut || words.next().unwrap_or(0);
                call.$method$(::<$kind>)?($(<$parameter>::take(_next)),*).await.map(Word::word)
            }),
        }),*];
    };
}

functions! {
    clGetPlatformIDs Status get_platforms(Listing);
    clIcdGetPlatformIDsKHR Status get_platforms(Listing);
    clGetPlatformInfo Status platform_info(Handle, Question);
    clGetDeviceIDs Status get_devices(Handle, u64, Listing);
    clGetDeviceInfo Status device_info(Handle, Question);
    clRetainDevice Status check_device(Handle);
    clReleaseDevice Status check_device(Handle);
    clUnloadCompiler Status unload_compiler();
    clUnloadPlatformCompiler Status check_platform(Handle);
    clGetExtensionFunctionAddress Pointer extension_function(Address);
    clGetExtensionFunctionAddressForPlatform Pointer platform_function(Handle, Address);

    clCreateContext Object create_context(Address, List, Notify);
    clCreateContextFromType Object create_context_from_type(Address, u64, Notify);
    clRetainContext Status retain::<Context>(Handle);
    clReleaseContext Status release::<Context>(Handle);
    clGetContextInfo Status context_info(Handle, Question);
    clSetContextDestructorCallback Status set_destructor::<Context>(Handle, Notify);

    clCreateCommandQueue Object create_queue(Handle, Handle, u64);
    clCreateCommandQueueWithProperties Object create_queue_with_properties(Handle, Handle, Address);
    clRetainCommandQueue Status retain::<Queue>(Handle);
    clReleaseCommandQueue Status release_queue(Handle);
    clGetCommandQueueInfo Status queue_info(Handle, Question);
    clSetCommandQueueProperty Status set_queue_property(Handle, u64, bool, Address);
    clFlush Status flush(Handle);
    clFinish Status finish(Handle);
    clEnqueueMarker Status enqueue_plain_marker(Handle, Address);
    clEnqueueBarrier Status enqueue_plain_barrier(Handle);
    clEnqueueWaitForEvents Status enqueue_wait(Handle, List);
    clEnqueueMarkerWithWaitList Status enqueue_marker(Handle, Events);
    clEnqueueBarrierWithWaitList Status enqueue_barrier(Handle, Events);

    clCreateBuffer Object create_buffer(Handle, u64, u64, Address);
    clCreateBufferWithProperties Object create_buffer_with_properties(Handle, Address, [u64; 3]);
    clCreateSubBuffer Object create_sub_buffer(Handle, u64, u32, Address);
    clCreateImage Object create_image(Handle, [u64; 4]);
    clCreateImageWithProperties Object create_image_with_properties(Handle, Address, [u64; 4]);
    clCreateImage2D Object create_image_2d(Handle, [u64; 5], Address);
    clCreateImage3D Object create_image_3d(Handle, [u64; 2], [u64; 3], Pitches, Address);
    clRetainMemObject Status retain::<Memory>(Handle);
    clReleaseMemObject Status release_memory(Handle);
    clGetMemObjectInfo Status memory_info(Handle, Question);
    clGetImageInfo Status image_info(Handle, Question);
    clGetSupportedImageFormats Status supported_formats(Handle, u64, u32, Listing);
    clSetMemObjectDestructorCallback Status set_destructor::<Memory>(Handle, Notify);

    clEnqueueReadBuffer Status read_buffer([Handle; 2], bool, [u64; 2], Address, Events);
    clEnqueueWriteBuffer Status write_buffer([Handle; 2], bool, [u64; 2], Address, Events);
    clEnqueueCopyBuffer Status copy_buffer(Handle, [Handle; 2], [u64; 3], Events);
    clEnqueueReadBufferRect Status read_rectangle([Handle; 2], bool, Areas, [Pitches; 2], Address, Events);
    clEnqueueWriteBufferRect Status write_rectangle([Handle; 2], bool, Areas, [Pitches; 2], Address, Events);
    clEnqueueCopyBufferRect Status copy_rectangle(Handle, [Handle; 2], Areas, [Pitches; 2], Events);
    clEnqueueFillBuffer Status fill_buffer([Handle; 2], Address, [u64; 3], Events);
    clEnqueueReadImage Status read_image([Handle; 2], bool, Area, Pitches, Address, Events);
    clEnqueueWriteImage Status write_image([Handle; 2], bool, Area, Pitches, Address, Events);
    clEnqueueFillImage Status fill_image([Handle; 2], Address, Area, Events);
    clEnqueueCopyImage Status copy_image(Handle, [Handle; 2], Areas, Events);
    clEnqueueCopyImageToBuffer Status copy_image_to_buffer([Handle; 3], Area, u64, Events);
    clEnqueueCopyBufferToImage Status copy_buffer_to_image([Handle; 3], u64, Area, Events);
    clEnqueueMapBuffer Object map_buffer([Handle; 2], bool, [u64; 3], Events);
    clEnqueueMapImage Object map_image([Handle; 2], bool, u64, Area, [Address; 2], Events);
    clEnqueueUnmapMemObject Status unmap([Handle; 2], Address, Events);
    clEnqueueMigrateMemObjects Status migrate(Handle, List, u64, Events);

    clCreateSampler Object create_sampler(Handle, bool, u32, u32);
    clCreateSamplerWithProperties Object create_sampler_with_properties(Handle, Address);
    clRetainSampler Status retain::<Sampler>(Handle);
    clReleaseSampler Status release::<Sampler>(Handle);
    clGetSamplerInfo Status sampler_info(Handle, Question);

    clCreateProgramWithSource Object create_program(Handle, List, Address);
    clCreateProgramWithBinary Object create_program_from_binary(Handle, List, [Address; 3]);
    clRetainProgram Status retain::<Program>(Handle);
    clReleaseProgram Status release::<Program>(Handle);
    clBuildProgram Status build_program(Handle, List, Address, Notify);
    clCompileProgram Status compile_program(Handle, List, Address, List, Address, Notify);
    clLinkProgram Object link_program(Handle, List, Address, List, Notify);
    clGetProgramInfo Status program_info(Handle, Question);
    clGetProgramBuildInfo Status build_info([Handle; 2], Question);

    clCreateKernel Object create_kernel(Handle, Address);
    clCreateKernelsInProgram Status create_kernels(Handle, Listing);
    clCloneKernel Object clone_kernel(Handle);
    clRetainKernel Status retain::<Kernel>(Handle);
    clReleaseKernel Status release::<Kernel>(Handle);
    clSetKernelArg Status set_argument(Handle, u32, u64, Address);
    clGetKernelInfo Status kernel_info(Handle, Question);
    clGetKernelWorkGroupInfo Status group_info([Handle; 2], Question);
    clGetKernelSubGroupInfo Status sub_group_info([Handle; 2], [u64; 3], [u64; 3]);
    clGetKernelSubGroupInfoKHR Status sub_group_info([Handle; 2], [u64; 3], [u64; 3]);
    clGetKernelArgInfo Status argument_info(Handle, u32, Question);
    clEnqueueNDRangeKernel Status enqueue_kernel([Handle; 2], NdRange, Events);
    clEnqueueTask Status enqueue_task([Handle; 2], Events);

    clCreateUserEvent Object create_user_event(Handle);
    clSetUserEventStatus Status set_user_event(Handle, i32);
    clSetEventCallback Status set_event_callback(Handle, i32, Notify);
    clWaitForEvents Status wait_for_events(List);
    clRetainEvent Status retain::<Event>(Handle);
    clReleaseEvent Status release::<Event>(Handle);
    clGetEventInfo Status event_info(Handle, Question);
    clGetEventProfilingInfo Status profiling_info(Handle, Question);

    clCreateSubDevices Status no_sub_devices([u64; 5]);
    clCreateProgramWithBuiltInKernels Object no_built_in_kernels([u64; 4]);
    clEnqueueNativeKernel Status no_native_kernels([u64; 10]);
    clSVMAlloc Pointer no_shared_memory([u64; 4]);
    clSVMFree Pointer no_shared_memory([u64; 2]);
    clEnqueueSVMFree Status no_shared_memory([u64; 8]);
    clEnqueueSVMMemcpy Status no_shared_memory([u64; 8]);
    clEnqueueSVMMemFill Status no_shared_memory([u64; 8]);
    clEnqueueSVMMap Status no_shared_memory([u64; 8]);
    clEnqueueSVMUnmap Status no_shared_memory([u64; 5]);
    clEnqueueSVMMigrateMem Status no_shared_memory([u64; 8]);
    clSetKernelArgSVMPointer Status no_shared_memory([u64; 3]);
    clSetKernelExecInfo Status no_shared_memory([u64; 4]);
    clCreatePipe Object no_pipes([u64; 5]);
    clGetPipeInfo Status no_pipe([u64; 5]);
    clSetDefaultDeviceCommandQueue Status no_device_queues([u64; 3]);
    clGetDeviceAndHostTimer Status no_timers([u64; 3]);
    clGetHostTimer Status no_timers([u64; 2]);
    clCreateProgramWithIL Object no_intermediate_language([u64; 3]);
    clSetProgramSpecializationConstant Status no_intermediate_language([u64; 4]);
    clSetProgramReleaseCallback Status no_destructors([u64; 3]);
    clCreateFromGLBuffer Object no_graphics([u64; 3]);
    clCreateFromGLTexture Object no_graphics([u64; 5]);
    clCreateFromGLTexture2D Object no_graphics([u64; 5]);
    clCreateFromGLTexture3D Object no_graphics([u64; 5]);
    clCreateFromGLRenderbuffer Object no_graphics([u64; 3]);
    clCreateEventFromGLsyncKHR Object no_graphics([u64; 2]);
    clGetGLObjectInfo Status no_graphics([u64; 3]);
    clGetGLTextureInfo Status no_graphics([u64; 5]);
    clGetGLContextInfoKHR Status no_graphics([u64; 5]);
    clEnqueueAcquireGLObjects Status no_graphics([u64; 6]);
    clEnqueueReleaseGLObjects Status no_graphics([u64; 6]);
}
