fn main() -> std::process::ExitCode {
    robotgate::cli::run()
}
