fn main() -> std::process::ExitCode {
    availab::main()
}
