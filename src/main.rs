/// With the system's allocator, threads that free each other's timelines wait on its locks.
#[cfg(not(feature = "python"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The allocator reserves a gigabyte at its first use, which comes before `main`. Under `ulimit -v`, that could leave
/// no room for the threads' stacks.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static RESERVE_LESS_UNDER_A_LIMIT: extern "C" fn() = {
    extern "C" fn reserve_less() {
        const KIBIBYTES: std::ffi::c_long = 64 << 10;
        if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
            // SAFETY: mimalloc asks only that no other thread sets an option at the same time, and there is none yet.
            unsafe { libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_arena_reserve, KIBIBYTES) }
        }
    }
    reserve_less
};

fn main() -> std::process::ExitCode {
    availab::main()
}
