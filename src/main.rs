fn main() -> std::process::ExitCode {
    gainsay::main()
}
