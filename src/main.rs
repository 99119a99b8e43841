fn main() -> std::process::ExitCode {
    camlab::run()
}
