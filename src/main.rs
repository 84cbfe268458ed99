/// The system's allocator loses a gigabyte to fragments on a trace of full size, and its threads wait on each other.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    availab::main()
}
