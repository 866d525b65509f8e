fn main() -> std::process::ExitCode {
    thirdbutton::cli::main()
}
