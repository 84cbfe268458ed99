//! Batch systems limit a process's address space, and count even what it only reserves.

/// The bytes that `ulimit -v` allows, if it is set.
fn limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
}

/// The allocator reserves a gigabyte at its first use, which comes before `main` or the start of the Python module.
/// Under `ulimit -v`, that could leave no room for the threads' stacks.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static RESERVE_LESS_UNDER_A_LIMIT: extern "C" fn() = {
    extern "C" fn reserve_less() {
        const KIBIBYTES: std::ffi::c_long = 64 << 10;
        if limit().is_some() {
            // SAFETY: mimalloc asks only that no other thread sets an option at the same time, and none uses it yet.
            unsafe { libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_arena_reserve, KIBIBYTES) }
        }
    }
    reserve_less
};

/// As many threads as take up half the limit. Each has a stack, and the C library may reserve as much again for it.
pub fn most_threads() -> Option<usize> {
    const FOR_EACH: u64 = 128 << 20;
    const MORE_FOR_THE_FIRST: u64 = 192 << 20;
    Some(((limit()? / 2).saturating_sub(MORE_FOR_THE_FIRST) / FOR_EACH).max(1) as usize)
}
