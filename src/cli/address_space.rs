//! Batch systems limit a process's address space, and count even what it only reserves.

/// The bytes that `ulimit -v` allows, if it is set.
fn limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
}

/// As many threads as take up half the limit. Each has a stack, and the C library may reserve as much again for it.
pub fn most_threads() -> Option<usize> {
    const FOR_EACH: u64 = 128 << 20;
    const MORE_FOR_THE_FIRST: u64 = 192 << 20;
    Some(((limit()? / 2).saturating_sub(MORE_FOR_THE_FIRST) / FOR_EACH).max(1) as usize)
}
